"""The status and the shown signs of a body in RIP wounds."""

from collections.abc import Sequence
from functools import lru_cache

from rip_core.damage.board import Modifier
from rip_core.damage.model import Hurt, Signs, Status, Tag
from rip_core.damage.timers import Timer, earliest
from rip_core.damage.wounds.afflictions import BLOOD_LOSS, blood_rating, weakness
from rip_core.damage.wounds.body import MAIMING, Affliction, Wounds
from rip_core.rules import Rules, Sheet
from rip_core.rules.bodies import ARMS, LEGS, WINGS
from rip_core.rules.terms import RANK, Place
from rip_core.rules.wording import rounded_span, sentence

_ARMS, _LEGS = frozenset(ARMS), frozenset(LEGS)


def _for_players(affliction: Affliction) -> str:
    return "" if affliction.diagnosed else "Unwell"


def status(body: Wounds, sheet: Sheet, rules: Rules, stress: bool) -> Status:
    state = "down" if body.faint else "standing"
    running: list[Timer | None] = [body.faint, body.new_blood]
    maimed, worst = body.lost, -1
    for wound in body.wounds:
        running += wound.drip, wound.dying, wound.healing, wound.infection
        if (rank := RANK[wound.severity]) > worst:
            worst = rank
        if wound.effect in MAIMING:
            maimed += (wound.place,)
        if wound.down and state != "dying":
            state = "dying" if wound.dying else "down"
    if state == "standing" and maimed and maimed != body.lost and sheet.plan.lamed_by(maimed):
        state = "down"
    name, rating, for_players = BLOOD_LOSS, body.blood and blood_rating(body, sheet, rules), ""
    for affliction in body.afflictions:
        running += (affliction.growth, affliction.shedding, affliction.next_try)
        if affliction.rating > rating:
            name, rating, for_players = affliction.name, affliction.rating, _for_players(affliction)

    penalties: tuple[Modifier, ...] = ()
    warning = ""
    if rating and (row := weakness(rules, rating)):
        if row.dice_lost and (stress or row.effect != "under stress"):
            penalties = _weakened(name, row.dice_lost, for_players)
        if row.effect == "feeble":
            warning = "too feeble for exertion"
        elif row.effect in ("unconscious", "fatal") and state != "dying":
            state = "unconscious"
    wounded = rules.wounded_dice if worst >= RANK[rules.wounded_from] else 0
    hurt = bool(body.wounds or body.afflictions or body.blood)
    due, upkeep = earliest(running), 1 + len(running) // 16
    slow = _limps(body, maimed) or (sheet.traits.flying and _flies_slowly(body, maimed))
    might = sheet.strength
    return _status(state, penalties, wounded, warning, maimed, might, slow, hurt, due, upkeep)


def _limps(body: Wounds, maimed: Sequence[Place]) -> bool:
    for wound in body.wounds:
        if wound.effect == "slowed":
            return True
    return not _LEGS.isdisjoint(maimed)


def _flies_slowly(body: Wounds, maimed: Sequence[Place]) -> bool:
    for wound in body.wounds:
        if wound.place in WINGS and wound.severity == "crippled":
            return not any(wing in maimed for wing in WINGS)
    return False


@lru_cache(maxsize=1_024)  # many bodies come to the same status
def _status(
    state: str,
    penalties: tuple[Modifier, ...],
    wounded: int,
    warning: str,
    maimed: tuple[Place, ...],
    might: int,
    half_speed: bool,
    hurt: bool,
    due: int,
    upkeep: int,
) -> Status:
    return Status(
        state,
        able=state == "standing",
        penalties=penalties,
        attack_penalties=(Modifier("wounded", "Wounded", -wounded, "wounded"),) if wounded else (),
        warning=warning,
        arms=len(_ARMS.difference(maimed)),
        useless=maimed,
        might=might,
        half_speed=half_speed,
        hurt=hurt,
        due=due,
        upkeep=upkeep,
    )


@lru_cache(maxsize=256)
def _weakened(cause: str, dice: int, for_players: str) -> tuple[Modifier, ...]:
    return (Modifier("weakness", sentence(cause), -dice, "weakness-dice", for_players),)


def hurts(body: Wounds, _sheet: Sheet, _rules: Rules) -> tuple[Hurt, ...]:
    return (
        *(Hurt(str(w.id), w.severity, RANK[w.severity], w.place) for w in body.wounds),
        *(Hurt(str(a.id), affliction=a.name) for a in body.afflictions),
        *[Hurt("blood", amount=body.blood, affliction=BLOOD_LOSS)] * bool(body.blood),
    )


def signs(body: Wounds, sheet: Sheet, rules: Rules, now: int) -> Signs:
    wounds = sorted(body.wounds, key=lambda wound: -RANK[wound.severity])
    lost = [*body.lost, *(wound.place for wound in wounds if wound.effect == "lost and down")]
    maimed = [*lost, *(wound.place for wound in wounds if wound.effect == "useless")]
    limping = _limps(body, maimed)
    seen = [(wound.name, str(wound.severity)) for wound in wounds]
    seen += [(f"No {place}", "blasted") for place in dict.fromkeys(lost)]
    seen += [(sentence(f"{w.place} useless"), "disabled") for w in wounds if w.effect == "useless"]
    if limping:
        seen.append(("Half speed", "crippled"))
    if sheet.traits.flying and any(wing in maimed for wing in WINGS):
        seen.append(("Cannot fly", "disabled"))
    elif sheet.traits.flying and _flies_slowly(body, maimed):
        seen.append(("Flies at half speed", "crippled"))
    if bleeding := sum(wound.bleeding for wound in wounds):
        seen.append((f"Bleeding {bleeding}", "blood"))
    if rating := blood_rating(body, sheet, rules):
        seen.append((f"Blood loss {rating}", "blood"))
    tags = [Tag(text, tone) for text, tone in seen]
    dead_in = None
    if dying := [wound.dying for wound in wounds if wound.dying and not body.doom]:
        dead_in = max(0, earliest(dying) - now)
        tags.insert(0, Tag(f"Dead in {rounded_span(dead_in)}", "blood", state="dying"))
    for affliction in body.afflictions:
        text = f"{sentence(affliction.name)} {affliction.rating}"
        tags.append(Tag(text, "poison", _for_players(affliction)))

    figure: dict[Place, str] = {wound.place: wound.severity for wound in reversed(wounds)}
    figure.update(dict.fromkeys(lost, "lost"))
    looks = (
        ["badly hurt" if RANK[wounds[0].severity] > RANK["damaged"] else "hurt"] if wounds else []
    )
    looks += ["limping"] * limping + ["bleeding"] * bool(bleeding)
    return Signs(tuple(tags), tuple(figure.items()), ", ".join(looks) or "unhurt", dead_in)
