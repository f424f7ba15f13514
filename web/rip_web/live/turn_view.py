"""The part of a hero's view that plays: its turn, its reactions, and the dice asked of it."""

from markupsafe import Markup

from rip_core.fight.commands import Counterspell
from rip_core.rules import Refusal
from rip_core.views.log import lines
from rip_core.views.records import Line
from rip_web.app.table_session import TableSession
from rip_web.app.templating import render
from rip_web.live import asking, reactions
from rip_web.live.acting import Acting, Choose, still_stands
from rip_web.live.docks import Button, Dock
from rip_web.live.offers import Offers
from rip_web.live.views import CommonPart, TurnPart
from rip_web.rolls.apparent import apparent
from rip_web.rolls.choice import Choice, SeatState
from rip_web.rolls.owner import asked_of_players, has_begun, is_waiting_for_others
from rip_web.rolls.trial import current, is_played_by_app
from rip_web.storage.channels import new_secret

LATEST = 3  # lines shown of what has just happened


def still_offered(session: TableSession, common: CommonPart, who: int, choice: Choice) -> bool:
    """Whether the hero's phone could make this choice now."""
    if isinstance(choice.command, Counterspell):
        counters = reactions.counters(session, common.projection.encounter, who)
        return any((choice.turn, choice.command) == (each.turn, each.command) for each in counters)
    return still_stands(common, who, choice)


def draw(
    session: TableSession, common: CommonPart, who: int, seat: SeatState, choice: Choice | None
) -> TurnPart:
    """Draw it, and give `seat` new tokens if the game has moved on."""
    table, view = common.projection.encounter, common.projection.view
    question = asked_of_players(session).get(who)
    asked = apparent(session, question) if question else None
    counters = reactions.counters(session, table, who)
    countering = choice if choice in counters else None
    # Only this hero's own situation counts, so no other's tap and no secret changes its tokens.
    situation = asking.situation(asked) if asked else countering or (table.round, table.acting)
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
    elif is_waiting_for_others(session, who):
        dock = Dock("Your die is in", "The result comes once the test is over.", "Your test")
    elif countering:
        dock = reactions.countering(table, countering, offers)
    elif has_turn:
        acting = Acting(common, who, choice, offers)
        dock = acting.dock(reactions.counter_chips(counters, offers))
    elif _is_being_hit(session, common, who):
        dock = Dock("The blow lands", "Waiting to hear what it does to you.", "Your wound")
    else:
        dock = reactions.on_offer(table, who, counters, offers)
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


def _is_being_hit(session: TableSession, common: CommonPart, who: int) -> bool:
    """Whether an attacker in sight has got past the hero's defence, and its dice are still due."""
    try:
        roll, _, question = current(session)
    except Refusal:
        return False
    in_sight = question.involved[1:] == (who,) and common.rows.keys() >= {*question.involved}
    return in_sight and not roll.changing and question.topic.id in ("place", "wound", "damage")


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
