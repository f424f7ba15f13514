"""Inviting players: picking relays, the players' link, and who is connected."""

from typing import Annotated, NamedTuple

from rip_core.rules import Refusal
from rip_core.rules.records import Length
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.screens.sharing import relays
from rip_web.screens.sharing.sharing import qr_code_once_painted
from rip_web.storage import channels
from rip_web.storage.channels import Channel, new_secret
from rip_web.ui.looks import looks

STATES = {
    "connecting": "Connecting to {relay}…",
    "live": "Live through {relay}",
    "unreachable": "Cannot reach {relay}. Play on: the app keeps trying, and the phones catch up.",
    "unloaded": "A part of the app that this needs did not arrive. Check your connection.",
    "elsewhere": "Live from another tab",
}
MAY_SLEEP = (
    "This browser will not keep the screen awake, and the phones lose the game when it locks. "
    "Turn off auto-lock while you play."
)


class RelayFields(NamedTuple):
    relay: Annotated[str, Length(relays.LONGEST)] = ""


def _stored(session: Session) -> Channel | None:
    return channels.of_game(session.repository.store, session.game.id)


def _save(session: Session, channel: Channel) -> None:
    channels.save(session.repository.store, channel)


def _channel(session: Session) -> Channel:
    if channel := _stored(session):
        return channel
    raise Refusal("Invite players first.")


@dialog
def relay_dialog(session: Session) -> View:
    last = _stored(session) or next(iter(channels.every(session.repository.store)), None)
    public = session.public_relays or relays.PUBLIC
    home = relays.on_this_network(session.address, session.relay_port)
    own = last.relay if last and last.relay not in (public, home) else ""
    context = {
        "form": session.dialog_form(RelayFields(own)),
        "public": public,
        "hosts": [relays.host_of(address) for address in public.split()],
        "home": home,
        "changing": bool(last and last.game == session.game.id),
    }
    subtitle = "Each plays their hero on their own phone"
    return View("Invite players", "screens/sharing/relay.html", context, subtitle)


@dialog
def live_dialog(session: Session) -> View:
    channel, live = _channel(session), session.live
    if not channel.on:
        raise Refusal("Invite players first.")
    # Players look at this dialog to scan its code, so it lists no hero that they have never had.
    party = [
        hero
        for hero in sorted(session.game.encounter.creatures, key=lambda creature: creature.id)
        if hero.sheet.side == "party" and (channel.holder(hero.id) or not hero.hidden)
    ]
    folder = session.address.partition("?")[0].rpartition("/")[0]
    link = f"{folder}/live.html#{channel.fragment}" if channel.fragment else ""
    drawn = looks(party)
    context = {
        "state": STATES[live.state or "connecting"].format(relay=relays.named(channel.relay)),
        "live": live,
        "link": link,
        "code": qr_code_once_painted(session, link) if link else None,
        "local": relays.is_this_device(session.address)
        or all(map(relays.is_this_device, channel.relay.split())),
        "heroes": [(hero.id, hero.name, drawn[hero.id], channel.holder(hero.id)) for hero in party],
        "watching": len(live.phones - {*channel.joining, *(channel.holder(c.id) for c in party)}),
        "may_sleep": MAY_SLEEP if live.may_sleep else "",
        "allow_each": session.prefers("allow_each_action"),
        "revoke": do(revoke_link, channel.fragment[-8:]),
    }
    return View("Invite players", "screens/sharing/live.html", context)


@action
def go_live(session: Session) -> None:
    if channel := _stored(session):
        _save(session, channel._replace(on=True))
    session.show("live" if channel else "relay")


@action
def use_relay(session: Session, address: str = "") -> None:
    form = session.forms.submitted
    try:
        relay = relays.understood(address or form.read().relay, session.address)
    except Refusal as refusal:
        raise form.refuse("relay", refusal.reason) from None
    old = _stored(session)
    if old and old.relay == relay:
        channel = old._replace(on=True)
    else:
        channel = old.replaced(relay) if old else Channel(session.game.id, new_secret(), relay)
    _save(session, channel)
    session.forms.forget(form.name)
    session.show("live")


@action
def stop_live(session: Session) -> None:
    _save(session, _channel(session)._replace(on=False))
    session.show("")
    session.say("No longer live. The same link works when you invite players again.")


@action
def revoke_link(session: Session, ending: str = "") -> None:
    """`ending` names the link, so that a double tap does not revoke the next one too."""
    old = _channel(session)
    if old.fragment and old.fragment.endswith(ending):
        _save(session, old.replaced(old.relay))
        session.say("The old link is revoked. Have the players scan this one.")


@action
def free_hero(session: Session, who: int) -> None:
    channel = _channel(session)
    _save(session, channel.without(channel.holder(who)))
