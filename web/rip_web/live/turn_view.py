"""The part of a hero's view that plays: its turn, its reactions, and the dice asked of it."""

from typing import cast

from markupsafe import Markup

from rip_core.dice import Question
from rip_core.fight import Encounter
from rip_core.fight.commands import Counterspell, StepIn
from rip_core.fight.magic.casting import counterers
from rip_core.rules import Refusal
from rip_core.views.log import lines
from rip_core.views.records import Line
from rip_web.app.table_session import TableSession
from rip_web.app.templating import render
from rip_web.live import asking
from rip_web.live.acting import Act, Acting, Choose, with_first_die
from rip_web.live.docks import Button, Dock
from rip_web.live.offers import Offers
from rip_web.live.views import CommonPart, TurnPart
from rip_web.rolls.apparent import apparent, unopposed
from rip_web.rolls.choice import Choice, SeatState
from rip_web.rolls.owner import asked_of_players, has_begun
from rip_web.rolls.trial import current, first_question, is_played_by_app
from rip_web.storage.channels import new_secret

LATEST = 3  # lines shown of what has just happened
_BEGINS_A_SPELL = (("work", "started"), ("spell", "ready"))


def draw(
    session: TableSession, common: CommonPart, who: int, seat: SeatState, choice: Choice | None
) -> TurnPart:
    """Draw it, and give `seat` new tokens if the game has moved on."""
    table, view = common.projection.encounter, common.projection.view
    question = asked_of_players(session).get(who)
    asked = apparent(session, question) if question else None
    # Only this hero's own situation counts, so no other's tap and no secret changes its tokens.
    situation = asking.situation(asked) if asked else (table.round, table.acting)
    if situation != seat.situation:
        seat.situation, seat.secret = situation, new_secret()
    offers, acting = Offers(seat.secret), None
    has_turn = table.acting == who and not table.over
    dock: Dock | None
    if asked:
        dock = asking.dock(session, common, asked, offers)
    elif choice and choice.waiting:
        note = "Tell the GM what you do." if choice.command is None else "Waiting for the GM."
        dock = Dock(choice.words, note, second=Button("Back", offers.token(Choose(None))))
    elif _is_under_way(session, common, who):
        dock = Dock("Your action is under way", "Waiting for the rest of the table.")
    elif has_turn:
        acting = Acting(common, who, choice, offers)
        dock = acting.dock()
    elif _is_being_hit(session, common, who):
        dock = Dock("The blow lands", "Waiting to hear what it does to you.", "Your wound")
    else:
        dock = _reactions(session, common, who, choice, offers)
    own_turn = common.context | {"acting": acting, "latest": view.log[:LATEST]}
    main = render("live/targets.html", own_turn) if has_turn else Markup()
    so_far = _so_far(session, common, who)
    news = common.context["parts"]["news"] if dock and not (dock.main or dock.second) else ""
    context = {"dock": dock, "so_far": so_far, "look": common.party[who].look, "news": news}
    cue = f"turn {view.round}" if has_turn else dock and dock.cue
    said = [line.text for line in (so_far or view.log * (not asked))[:1]]
    said += [f"{dock.title}."] if dock and asked else ["It is your turn."] * has_turn
    return TurnPart(
        f"Your turn, {common.rows[who].name}" * has_turn,
        main,
        render("live/dock.html", context | {"cue": cue}) if dock or so_far else Markup(),
        " ".join(said),
        offers.by_token,
    )


def _is_under_way(session: TableSession, common: CommonPart, who: int) -> bool:
    """Whether the hero's own action, with everyone in it in sight, waits for someone else."""
    try:
        roll, _, question = current(session)
    except Refusal:
        return False
    in_sight = question.involved[:1] == (who,) and common.rows.keys() >= {*question.involved}
    return has_begun(roll, who) or (in_sight and not roll.changing)


def _has_tried_to_counter(session: TableSession, who: int, caster: int) -> bool:
    """Whether the log has a failed try of this hero's since the caster last began a spell."""
    for entry in filter(None, session.game.search(who=caster)):
        for event in reversed(entry):
            if event.outcome == "not countered" and event.who == (who, caster):
                return True
            if (event.kind, event.outcome) in _BEGINS_A_SPELL and event.who[:1] == (caster,):
                return False
    return False


def _is_being_hit(session: TableSession, common: CommonPart, who: int) -> bool:
    """Whether an attacker in sight has got past the hero's defence, and its dice are still due."""
    try:
        roll, _, question = current(session)
    except Refusal:
        return False
    in_sight = question.involved[1:] == (who,) and common.rows.keys() >= {*question.involved}
    return in_sight and not roll.changing and question.topic.id in ("place", "wound", "damage")


def _countering(table: Encounter, choice: Choice, offers: Offers) -> Dock:
    """It is no roll until its die is given, so that it holds nobody else up."""
    command = cast("Counterspell", choice.command)
    question = unopposed(table, command, cast("Question", first_question(table, command)))
    back = Button("Back", offers.token(Choose(None)))
    dock = Dock(choice.words, region="Your reactions", second=back)
    dock = with_first_die(dock, choice, question, offers)
    return dock._replace(note=dock.note + asking.OPPOSED)


def _reactions(
    session: TableSession, common: CommonPart, who: int, chosen: Choice | None, offers: Offers
) -> Dock | None:
    """What a hero may do out of turn: counter a spell, once, or take the turn that it holds."""
    table = common.projection.encounter
    hero, turn = table.creature(who), (table.round, table.acting)
    choices = [
        Choice(turn, Counterspell(who, caster.id), f"Counter {caster.name}")
        for caster in table.creatures
        if table.is_casting(caster) and hero in counterers(table, caster.id)
        if not _has_tried_to_counter(session, who, caster.id)
    ]
    if chosen and chosen in choices:
        return _countering(table, chosen, offers)
    dock = Dock("You are holding your turn", region="Your reactions")
    if choices:
        note, cue = "You get one try at stopping the spell.", choices[-1].words
        dock = dock._replace(title="A foe is casting", note=note, cue=cue)
    chips = [Button(choice.words, offers.token(Choose(choice))) for choice in choices]
    if hero.holding and table.can_act(hero):
        chips.append(Button("Step in", offers.token(Act(Choice(turn, StepIn(who), "Step in")))))
    return dock._replace(chips=chips) if chips and not table.over else None


def _so_far(session: TableSession, common: CommonPart, who: int) -> tuple[Line, ...]:
    """What has happened to or by this hero in an unfinished roll, which the log lacks as yet."""
    try:
        roll, trial, question = current(session)
    except Refusal:
        return ()
    if roll.changing or not (is_played_by_app(roll.command) or roll.seat or question.who == who):
        return ()
    names = {creature: row.name for creature, row in common.rows.items()}
    # What a condition does is not yet marked secret, and involves nobody.
    own = [event for event in trial.so_far if who in event.who and event.involved]
    return lines(own, set(names), names, mobs={}, viewer=who)[:LATEST]
