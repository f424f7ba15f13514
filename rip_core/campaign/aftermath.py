"""“Look after the party”: one command for first aid, healing spells and daily care, and its plan.

The plan is read from a trial run of the command itself, so the two cannot disagree.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Annotated, NamedTuple

from rip_core.analysis import aid_odds
from rip_core.campaign.records import Ids
from rip_core.damage import MESSAGES
from rip_core.damage.board import BaseBoard
from rip_core.damage.model import Need
from rip_core.damage.timers import NEVER
from rip_core.dice import Answer, Answers, Dice, Throw, Topic
from rip_core.fight import Care, Creature, Encounter, Job
from rip_core.fight.commands import Aid, Cast, outcome, perform
from rip_core.fight.commands.care import set_care
from rip_core.fight.health import aid
from rip_core.fight.magic.book import caster_level, known_spells
from rip_core.fight.magic.healing import curable
from rip_core.fight.magic.mana import can_afford, cost_of
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import MAX_JOBS
from rip_core.fight.turns import clock
from rip_core.fight.turns.lookahead import Call, CalmDice, Coming, ahead, peril, triage, urgency
from rip_core.fight.turns.turns import settle_turn
from rip_core.messages import worded
from rip_core.rules import MINUTE, Spell
from rip_core.rules.events import Event
from rip_core.rules.records import BaseCommand, Length, checked
from rip_core.work import Work, at_once, finish

RETRIES = 9
MAX_CASTS = 20
URGENT = ("bind", "stabilise", "recover")
GRAVE = ("down", "blasted", "dead")  # tones of events, mildest first
WORSENING = ("blood", "poison", *GRAVE)


class LookAfter(BaseCommand):
    """Do the jobs, cast the spells, start the care, and dress the wounds of all in care."""

    jobs: Annotated[tuple[Job, ...], Length(MAX_JOBS)] = ()
    patients: Ids = ()
    care: Care = Care()
    casts: Annotated[tuple[Cast, ...], Length(MAX_CASTS)] = ()
    better_carers: Ids = ()  # down for now; the best of them who comes round takes over the care


class Visit(NamedTuple):
    """One job of first aid."""

    healer: Creature
    call: Call
    done_at: int  # if every first try works


class Casting(NamedTuple):
    """One spell that mends or treats."""

    caster: Creature
    spell: Spell
    patient: Creature
    mana: int

    @property
    def command(self) -> Cast:
        return Cast(self.spell.name, who=self.caster.id, targets=(self.patient.id,))


class Nursing(NamedTuple):
    """One carer's patients who start that care or have a wound dressed, and the herbs used."""

    carer: Creature | None  # None is someone outside the encounter
    patients: tuple[Creature, ...]
    herbs: int


class Danger(NamedTuple):
    """A death or a turn for the worse that the plan does not prevent."""

    patient: Creature
    coming: Coming
    need: Need | None = None  # the aid that could still prevent it


class CarePlan(NamedTuple):
    """What `command` will do if every first try works, and what will go wrong all the same."""

    command: LookAfter | None  # None if there is nothing to do, or nobody to do it
    visits: tuple[Visit, ...] = ()  # the worst first
    carer: Creature | None = None  # the best healer
    nursing: tuple[Nursing, ...] = ()
    warnings: tuple[Event, ...] = ()  # what the care will lack, such as skill or herbs
    dangers: tuple[Danger, ...] = ()  # the worst first
    castings: tuple[Casting, ...] = ()

    @property
    def patients(self) -> tuple[Creature, ...]:
        return tuple(patient for each in self.nursing for patient in each.patients)

    @property
    def herbs(self) -> int:
        return sum(each.herbs for each in self.nursing)


def looking_after(
    encounter: Encounter, command: LookAfter, dice: Dice
) -> Work[tuple[Encounter, tuple[Event, ...]]]:
    """Run a plan's command, on a campaign's table or in a one-off encounter."""
    board, command = Board(encounter, dice), checked(command)
    if command.jobs:
        healers = {job.healer for job in command.jobs if job.healer}
        yield from _waiting_for(board, Aid(command.jobs), healers)
    for cast in command.casts:
        # The dice since the plan may have made it a bad idea.
        spell = cast.spell_of(board)
        if all(_is_worth_casting(board, cast.who, spell, patient) for patient in cast.targets):
            yield from _waiting_for(board, cast, {cast.who})
    _nurse(board, command)
    return outcome(board, encounter)


look_after = at_once(looking_after)


def _waiting_for(board: Board, command: Aid | Cast, healers: set[int]) -> Work[None]:
    """Run a command and wait until its healers are done, whatever news comes meanwhile."""
    start = board.now
    perform(board, command)
    while due := aid.next_job_done(board, healers):
        yield from clock.skipping(board, due)
    clock.report_time(board, start)


def _is_worth_casting(board: Board, who: int, spell: Spell, patient: int) -> bool:
    """Whether the caster can, the patient would gain, and no hero would be lost meanwhile."""
    caster, ends = board[who], board.now + spell.ritual_minutes * MINUTE
    can = who in board.able and not caster.work and can_afford(caster, spell, board.rules)
    if not (can and spell.cure and curable(board[patient], board.model, board.now, spell.cure)):
        return False
    encounter = board.encounter()
    perils = (peril(encounter, hero) for hero in _party(board))
    return not any(coming and coming.at <= ends for coming in perils)


def _nurse(board: Board, command: LookAfter) -> None:
    """Start the daily care and spend herbs, allowing for anyone who has since died or fallen."""
    care, able = command.care, [healer.id for healer in _healers(board)]
    if not able:
        return
    if better := [who for who in able if who in command.better_carers]:
        care = care._replace(healer=better[0])
    elif care.healer not in (0, *able):
        care = care._replace(healer=able[0])
    for who in dict.fromkeys(command.patients):
        if not board[who].death:
            set_care(board, who, _with_present_supplies(care, board[who]))
    aid.spend_herbs(board, [hero.id for hero in _party(board) if not hero.death])
    settle_turn(board)


def _with_present_supplies(care: Care, patient: Creature) -> Care:
    """The new care with the patient's current supplies, since a new carer brings no food."""
    return care._replace(supplies=patient.body.care.supplies) if patient.body.care else care


def _party(board: Board) -> list[Creature]:
    return [board[who] for who in board.order if board[who].sheet.side == "party"]


def _healers(board: Board) -> list[Creature]:
    """The heroes who can help, the best first."""
    able = [hero for hero in _party(board) if board.statuses[hero.id].able]
    return sorted(able, key=lambda hero: _rank(board, hero))


def _rank(board: Board, healer: Creature) -> tuple[int, int]:
    """A sort key: the most skilled first, and of those the least hampered."""
    penalties = board.statuses[healer.id].penalties
    return -healer.sheet.skill("healing"), -sum(penalty.dice for penalty in penalties)


class _FirstTriesWork(CalmDice):
    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        if "pass" in topic.words and not topic.follows:
            return "pass"
        return super().roll(topic, who, throw, need, about)


def care_plan(
    encounter: Encounter,
    method: str = "",
    companions: Collection[int] = (),
    allies: Collection[int] = (),
    *,
    magic: bool = False,
) -> CarePlan:
    """Plan the party's care. `method` is the medical skill, in progressive damage.

    `companions`, such as prisoners, get no care from it, but their dangers are listed too.
    `allies` give and get first aid but no daily care, since they will not stay with the party.
    With `magic`, those who know a spell that mends or treats cast it while their mana lasts.
    A spell that fails is not cast again, so the plan's herbs and dangers count on none.
    """
    before = Board(encounter, Answers())
    visits, jobs, trial = _first_aid(before, method)
    castings = tuple(islice(_castings(trial, allies), MAX_CASTS)) if magic and before.over else ()

    # One who only comes round by a lucky roll is not counted on.
    healers = [h for h in _healers(trial) if before.statuses[h.id].able and h.id not in allies]
    carer, command = next(iter(healers), None), LookAfter(jobs)
    if carer:
        care = Care(carer.id, carer.sheet.skill("healing"), method=method)
        living = (hero.id for hero in _party(trial) if not (hero.death or hero.id in allies))
        gaining = (w for w in living if _would_gain(before, w, care) or _would_gain(trial, w, care))
        command = LookAfter(jobs, tuple(gaining), care)
    command = command._replace(casts=tuple(casting.command for casting in castings))
    _nurse(trial, command)
    if carer:
        down = (h for h in _party(before) if h.id not in before.able and h.id not in allies)
        better = (hero.id for hero in down if hero.sheet.skill("healing") > care.skill)
        command = command._replace(better_carers=tuple(better))

    watched = {hero.id for hero in _party(before)} | set(companions)
    nursing = _nursing(trial, command)
    warnings = {e.text: e for e in trial.events if e.tone == "warning" and e.who[0] in watched}
    dangers = sorted(_dangers(trial, watched), key=lambda danger: urgency(danger.coming))
    return CarePlan(
        command if visits or castings or nursing else None,
        visits,
        carer,
        nursing,
        tuple(warnings.values()),
        tuple(dangers),
        castings,
    )


def _job(healer: Creature, call: Call, method: str) -> Job:
    need = call.need
    return Job(call.patient.id, need.task, need.item, healer.id, method=method, retries=RETRIES)


def _first_aid(before: Board, method: str) -> tuple[tuple[Visit, ...], tuple[Job, ...], Board]:
    """The visits to make, their jobs, and the board after a trial of them.

    A job whose healer would fall before doing it is given to another, and the trial is run again.
    """
    ruled_out: set[Job] = set()
    while True:
        visits = _visits(before, method, ruled_out)
        jobs = tuple(_job(healer, call, method) for healer, call, _ in visits)
        trial = Board(before.encounter(), _FirstTriesWork())
        if jobs:
            finish(_waiting_for(trial, Aid(jobs), {job.healer for job in jobs}))
        dropped = {job for job in jobs if aid.is_needed(trial, job) and not trial[job.healer].work}
        if not dropped:
            return visits, jobs, trial
        ruled_out |= dropped


def _visits(board: Board, method: str, ruled_out: set[Job]) -> tuple[Visit, ...]:
    """Each job goes to the best healer who would be in time, or else to the first one free.

    A healer who has no chance at a job is not given it.
    """
    encounter, healers = board.encounter(), _healers(board)
    takes = board.model.aid_minutes(board.rules) * MINUTE
    done = {healer.id: board.now + takes for healer in healers}

    def fitness(healer: Creature, call: Call) -> tuple[object, ...]:
        late = bool(call.peril and call.peril.at < done[healer.id])
        return late, () if late else _rank(board, healer), done[healer.id]

    visits: list[Visit] = []
    for call in triage(encounter._replace(creatures=tuple(_party(board)))):
        if call.need.task in URGENT and len(visits) < MAX_JOBS:
            for healer in sorted(healers, key=lambda healer: fitness(healer, call)):
                job = _job(healer, call, method)
                if job not in ruled_out and aid_odds(encounter, job):
                    visits.append(Visit(healer, call, done[healer.id]))
                    done[healer.id] += takes
                    break
    return tuple(visits)


def _castings(aided: Board, allies: Collection[int]) -> Iterator[Casting]:
    """Try the party's healing spells on a copy, for as long as any is worth casting."""
    trial = Board(aided.encounter(), _FirstTriesWork())
    while casting := next(_possible_castings(trial, allies), None):
        finish(_waiting_for(trial, casting.command, {casting.caster.id}))
        yield casting


def _possible_castings(board: Board, allies: Collection[int]) -> Iterator[Casting]:
    """Treating comes before mending, and the fallen and the slowest to heal before the rest."""
    known = [
        (spell, caster)
        for caster in _party(board)
        for spell in known_spells(caster.sheet, board.rules)
        if spell.cure and caster_level(caster.sheet, spell) >= spell.level
    ]
    known.sort(key=lambda pair: (pair[0].cure != "treat", -caster_level(pair[1].sheet, pair[0])))
    patients = [hero for hero in _party(board) if known and hero.id not in allies]
    patients.sort(key=lambda hero: (hero.id in board.able, -_time_to_heal(board, hero.body)))
    for spell, caster in known:
        for patient in patients:
            if _is_worth_casting(board, caster.id, spell, patient.id):
                yield Casting(caster, spell, patient, cost_of(spell, board.rules))


def _time_to_heal(board: Board, body: object) -> int:
    healing = board.model.healing(body, board.rules, board.now)
    return max((seconds for _, seconds in healing), default=NEVER)


def _would_gain(board: Board, who: int, care: Care) -> bool:
    """Whether this care would heal a patient sooner, or as soon and in better hands."""
    patient = board[who]
    if patient.death or not board.statuses[who].hurt:
        return False
    if not (present := patient.body.care):
        return True
    unlogged = BaseBoard(board.rules, board.now, Answers(), logging=False)
    moved = board.model.tend(unlogged, patient, patient.body, _with_present_supplies(care, patient))
    was, would_be = _time_to_heal(board, patient.body), _time_to_heal(board, moved)
    return (would_be, -care.skill) < (was, -present.skill)


def _nursing(trial: Board, command: LookAfter) -> tuple[Nursing, ...]:
    herbs: Counter[int] = Counter()
    for event in trial.events:
        if (event.kind, event.outcome) == ("care", "dressed"):
            herbs[event.who[0]] += event.facts.amount
    by_carer: dict[int, list[Creature]] = {}
    for hero in _party(trial):
        if hero.body.care and (hero.id in command.patients or hero.id in herbs):
            by_carer.setdefault(hero.body.care.healer, []).append(hero)
    return tuple(
        Nursing(trial.creatures.get(carer), tuple(patients), sum(herbs[p.id] for p in patients))
        for carer, patients in by_carer.items()
    )


def _dangers(trial: Board, watched: set[int]) -> Iterator[Danger]:
    """What goes wrong while the jobs are done, and what is still coming after them."""
    everyone = trial.encounter()
    after = everyone._replace(creatures=tuple(c for c in everyone.creatures if c.id in watched))
    calls = [call for call in triage(after) if call.need.task != "diagnose"]
    for patient in after.creatures:
        lost = [e for e in trial.events if e.tone in GRAVE and e.who[0] == patient.id]
        yield from (Danger(patient, _as_coming(event)) for event in lost)
        own = [call for call in calls if call.patient.id == patient.id]
        grave = {call.peril: call.need for call in reversed(own) if call.peril}
        yield from (Danger(patient, peril, need) for peril, need in grave.items())
        worsening = [item for item in ahead(after, patient) if item.tone in WORSENING]
        if worsening and not grave:
            worst = max(worsening, key=lambda item: (WORSENING.index(item.tone), item.at))
            yield Danger(patient, worst, own[0].need if own else None)


def _as_coming(event: Event) -> Coming:
    if event.kind == "death":
        event = worded(event._replace(outcome="foreseen", stress=()), MESSAGES)
    return Coming(event.at, event.who[0], event.text.removesuffix("."), event.tone)
