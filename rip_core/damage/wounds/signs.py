"""What a RIP body's record means now: its status for the rules, and its signs for people."""

from functools import lru_cache

from rip_core.damage.model import Hurt, Signs, Status, Tag
from rip_core.damage.scene import Modifier
from rip_core.damage.timers import NEVER, Timer, earliest
from rip_core.damage.wounds.afflictions import BLOOD_LOSS, blood_rating, weakness
from rip_core.damage.wounds.body import MAIMING, Affliction, Wounds
from rip_core.rules import Rules, Sheet
from rip_core.rules.bodies import ARMS, LEGS, WINGS
from rip_core.rules.terms import RANK, Place
from rip_core.rules.wording import sentence, span

_ARMS = frozenset(ARMS)


def _for_players(affliction: Affliction) -> str:
    return "" if affliction.diagnosed else "Unwell"


def status(body: Wounds, sheet: Sheet, rules: Rules, stress: bool) -> Status:
    # Every wound comes through here after every blow, and unpacking beats reading by name.
    wounds, afflictions, blood, new_blood, faint, lost = body[:6]
    state = "down" if faint else "standing"
    running: list[Timer | None] = [faint, new_blood]
    maimed, worst = lost, -1
    for wound in wounds:
        place, severity, _, _, effect, down, _, _, drip, dying, _, healing, infection = wound[1:14]
        running += drip, dying, healing, infection
        if RANK[severity] > worst:
            worst = RANK[severity]
        if effect in MAIMING:
            maimed += (place,)
        if down and state != "dying":
            state = "dying" if dying else "down"
    if state == "standing" and maimed != lost and sheet.plan.lamed_by(maimed):
        state = "down"
    name, rating, for_players = BLOOD_LOSS, blood and blood_rating(body, sheet, rules), ""
    for affliction in afflictions:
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
    able, halved, hurt = state == "standing", False, bool(wounds or afflictions or blood)
    on_attacks = _wounded(rules.wounded_dice) if worst >= RANK[rules.wounded_from] else ()
    arms = len(_ARMS.difference(maimed) if maimed else _ARMS)
    # By position and without its constructor, which takes a third of the time.
    return tuple.__new__(Status, (
        state, able, penalties, on_attacks, halved, warning, arms, maimed, sheet.strength, hurt,
        earliest(running), -NEVER, 1 + len(running) // 16,
    ))  # fmt: skip


@lru_cache(maxsize=256)
def _weakened(cause: str, dice: int, for_players: str) -> tuple[Modifier, ...]:
    return (Modifier("weakness", sentence(cause), -dice, "weakness-dice", for_players),)


@lru_cache
def _wounded(dice: int) -> tuple[Modifier, ...]:
    return (Modifier("wounded", "Wounded", -dice, "wounded"),) if dice else ()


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
    limping = any(w.effect == "slowed" for w in wounds) or any(leg in maimed for leg in LEGS)
    seen = [(wound.name, str(wound.severity)) for wound in wounds]
    seen += [(f"No {place}", "blasted") for place in dict.fromkeys(lost)]
    seen += [(sentence(f"{w.place} useless"), "disabled") for w in wounds if w.effect == "useless"]
    if limping:
        seen.append(("Half speed", "crippled"))
    if sheet.traits.flying and any(wing in maimed for wing in WINGS):
        seen.append(("Cannot fly", "disabled"))
    elif sheet.traits.flying and any(w.place in WINGS and w.severity == "crippled" for w in wounds):
        seen.append(("Flies at half speed", "crippled"))
    if bleeding := sum(wound.bleeding for wound in wounds):
        seen.append((f"Bleeding {bleeding}", "blood"))
    if rating := blood_rating(body, sheet, rules):
        seen.append((f"Blood loss {rating}", "blood"))
    tags = [Tag(text, tone) for text, tone in seen]
    dead_in = None
    if dying := [wound.dying for wound in wounds if wound.dying and not body.doom]:
        dead_in = max(0, earliest(dying) - now)
        tags.insert(0, Tag(f"Dead in {span(dead_in)}", "blood", state="dying"))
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
