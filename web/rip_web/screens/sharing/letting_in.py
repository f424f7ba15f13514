"""Phones that ask for a hero or for the GM's word, and the GM's answer."""

from markupsafe import Markup

from rip_core.fight.commands import AddCreatures
from rip_core.fight.state.numbering import labels, taken_names
from rip_core.heroes import cautions, ready_hero
from rip_core.rules import Sheet
from rip_web.app.registry import action, actions, do, screens
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.rolls import play, seats
from rip_web.rolls.choice import Choice
from rip_web.storage import channels
from rip_web.storage.channels import Channel, Newcomer, Seat
from rip_web.ui.heroes.ready import summary


def _channel(session: Session) -> Channel | None:
    return channels.of_game(session.repository.store, session.game.id)


def first_request(session: Session) -> Markup:
    """The notice for the phone that has waited longest. It stays on every screen until answered."""
    if not (channel := session.live.state and session.open_game and _channel(session)):
        return Markup()
    returning = [seat for seat in channel.requests if seat.hero not in session.live.heroes]
    chosen = _not_in_the_dock(session)
    others = len(chosen) + len(returning) + len(channel.waiting) - 1
    if chosen:
        hero, choice = chosen[0]
        text, note = f"{seats.described(session, hero, choice)}.", " ".join(choice.warnings)
        agree = ("Allow", do(actions.allow, hero)) if choice.command else ("See", do(screens.fight))
        return _notice(text, note, agree, do(actions.hand_back, hero), others)
    if returning:
        phone, name = returning[0].phone, returning[0].name
        text = f"A new phone asks for {name}, whose own phone is away."
        return _notice(text, "", ("Hand over", do(hand_over, phone)), do(turn_away, phone), others)
    if sheet := channel.waiting and channel.waiting[0].sheet:
        phone, inputs = channel.waiting[0].phone, (sheet, session.table)
        note = session.cache.get("newcomer", inputs, lambda: _about(session, sheet))
        text = f"{sheet.name} the {sheet.calling.lower()} asks to join."
        agree = "Let in", do(let_in, phone, sheet.name)
        return _notice(text, note, agree, do(turn_away, phone), others)
    return Markup()


def _not_in_the_dock(session: Session) -> list[tuple[int, Choice]]:
    """The heroes' choices that wait for the GM's word, unless the fight's dock is showing them."""
    route = session.route
    if route.screen == "fight" and not (route.dialog or route.scene or session.table.over):
        return []
    return [(hero, choice) for hero, choice in seats.choices(session).items() if choice.waiting]


def _notice(text: str, note: str, agree: tuple[str, Do], refuse: Do, others: int) -> Markup:
    context = {"text": text, "note": note, "agree": agree, "others": others}
    return render("screens/sharing/request.html", context | {"refuse": refuse})


def _about(session: Session, sheet: Sheet) -> str:
    """What the GM should know of a new hero. Players may be looking on, so it names no secret."""
    rules = session.table.rules
    is_changed = sheet._replace(name=sheet.calling) != ready_hero(sheet.calling, rules)
    return " ".join([f"Changed: {summary(sheet, rules)}."] * is_changed + cautions(sheet, rules))


@action
def let_in(session: Session, phone: str, name: str) -> None:
    """Add a phone's new hero to the party, and seat the phone there."""
    channel = _channel(session)
    waiting = [each.sheet for each in channel.waiting if each.phone == phone] if channel else []
    if not (channel and (sheet := waiting and waiting[0]) and sheet.name == name):
        return
    table = session.table
    seat = Seat(phone, table.last_id + 1, labels(taken_names(table), name, 1)[0])
    play.start_aside(session, AddCreatures(sheet, as_given=True))

    def seat_it() -> None:
        channels.save(session.repository.store, (_channel(session) or channel).seated(seat))
        session.message.announcement = f"{seat.name} has joined."

    session.long_work.afterwards(seat_it)


@action
def hand_over(session: Session, phone: str) -> None:
    """Give a phone the hero that it has asked for."""
    channel = _channel(session)
    if channel and (request := next((s for s in channel.requests if s.phone == phone), None)):
        seat = request._replace(whispers=channel.whispers(request.hero))
        channels.save(session.repository.store, channel.seated(seat))
        session.say(f"The new phone has {request.name}.")


@action
def turn_away(session: Session, phone: str) -> None:
    """Say no to a phone. It keeps the hero that it has made, to change and offer again."""
    if (channel := _channel(session)) and phone in channel.joining:
        newcomer = channel.newcomer(phone) or Newcomer(phone)
        refused = channel.without(phone).with_newcomer(newcomer._replace(stage="refused"))
        channels.save(session.repository.store, refused)
