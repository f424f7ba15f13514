"""Links and files on their way in: pasted, scanned or opened, then previewed, then taken."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, NamedTuple

from rip_core.campaign import Campaign, Scene, new_campaign
from rip_core.campaign.commands.adventures import AddScenes, arrivals, rules_for
from rip_core.campaign.travelling import AddHero, Traveller
from rip_core.damage import MODELS
from rip_core.dice import Answers
from rip_core.fight import Encounter
from rip_core.heroes import cautions, points, ratings
from rip_core.rules import Refusal
from rip_core.rules.house.reference import is_changed, settings
from rip_core.rules.records import Length
from rip_core.rules.terms import ModelId
from rip_core.rules.things import shown
from rip_core.saves import (
    Adventure,
    LinkPart,
    PlayerView,
    SharedCampaign,
    join_link,
    missing_parts,
    read_link,
)
from rip_core.saves.envelope import seal, unseal
from rip_core.saves.link_parts import MAX_LINK_PARTS
from rip_core.saves.links import reading_link
from rip_core.work import Work, finish, followed_by
from rip_web.app.registry import Context, View, action, actions, dialog, do, screen
from rip_web.app.session import Session
from rip_web.forms.dialogs import form_dialog
from rip_web.rolls import play
from rip_web.screens.sharing import merging, players
from rip_web.storage import Game, incoming
from rip_web.storage.delivery import Delivery, delivery_of, reading_any_file
from rip_web.ui.campaign.arriving import FATES, anyway_for, arriving_row, verb_for
from rip_web.ui.heroes.ready import gear_names
from rip_web.ui.looks import look_of, looks
from rip_web.ui.zones.table import still_strip

PREVIEWED = 60  # creatures
NEW = "new"  # in place of a game's id: a new campaign
READING = "Reading the link"
_MARKDOWN = re.compile(rb"(?s)(?:\xef\xbb\xbf)?+\s*+(?![{[<])(?:[^\0]{0,4000}?\n)?(?:#++ |===)")
SCANNED = "scanned parts"  # a setting, since a phone opens each code in a new tab


class Pasted(NamedTuple):
    text: Annotated[str, Length(10_000_000, 1)] = ""


class Incomplete(NamedTuple):
    """A link of which some QR codes are still to be scanned."""

    missing: list[int]
    of: int


@dialog
def paste_dialog(session: Session) -> View:
    labels = {"text": "Link, as it came"}
    return form_dialog(session, "Paste a link", Pasted(), labels, verb="Preview", sends=do(paste))


@action
def paste(session: Session) -> None:
    form = session.forms.submitted
    payload = seal(*unseal(form.read().text))

    def preview() -> None:
        session.cache.result(READING)  # a bad link is refused here, in the dialog
        session.go("link", payload)
        session.forms.forget(form.name)

    reading = session.cache.filling(READING, (payload,), lambda: reading_link(payload))
    session.long_work.run(READING, reading)
    session.long_work.afterwards(preview)


@action
def restore(session: Session) -> None:
    """Open a file. One that only adds encounters and library entries needs no preview."""
    if _MARKDOWN.match(session.message.upload):
        actions.open_markdown(session)
    else:
        session.long_work.run("Reading the file", _restoring(session, session.message.upload))


def _restoring(session: Session, file: bytes) -> Work[None]:
    try:
        sent = yield from reading_any_file(file)
    except Refusal as refusal:
        raise Refusal(f"That file cannot be opened. {refusal.in_words()}") from None
    if isinstance(sent, Encounter):
        session.say(incoming.add_as_sent(session.repository, sent))
        session.go("start")
    elif isinstance(sent, Delivery) and merging.only_adds(session, sent):
        yield from merging.delivering(session, sent)
    else:
        session.screen_state(merging.Received).opened_file = sent
        session.go("file", session.repository.store.new_id())


_read_part = lru_cache(maxsize=MAX_LINK_PARTS)(read_link)


def _scanned(session: Session, own: LinkPart) -> dict[str, LinkPart]:
    """The parts of this link that any tab has seen, by their payloads."""
    found = {}
    for payload in session.repository.setting(SCANNED, []):
        with suppress(Refusal):
            part = _read_part(str(payload))
            if isinstance(part, LinkPart) and part.link == own.link and part.number != own.number:
                found[payload] = part
    return found | {session.route.topic: own}


def _arrived(
    session: Session,
) -> Encounter | PlayerView | Delivery | Scene | Adventure | Traveller | Incomplete:
    """What the link in the address, or the opened file, holds."""
    if session.route.screen == "file" and (
        opened := session.screen_state(merging.Received).opened_file
    ):
        return opened
    payload = session.route.topic if session.route.screen == "link" else ""
    found = session.cache.wait_for(READING, (payload,), lambda: reading_link(payload))
    if isinstance(found, LinkPart):
        parts = _scanned(session, found)
        # Once in each tab, or tabs with parts of two links would keep overwriting each other.
        given = (session.route.topic,)
        session.cache.get(SCANNED, given, lambda: session.repository.set_setting(SCANNED, [*parts]))
        if missing := missing_parts(parts.values()):
            return Incomplete(missing, found.of)
        whole = tuple(parts.values())
        found = session.cache.wait_for(
            "Reading the codes", whole, lambda: reading_link(join_link(whole))
        )
    if isinstance(found, LinkPart):
        raise Refusal("These parts do not make a whole link.")
    return delivery_of(found) if isinstance(found, SharedCampaign) else found


@screen()
def link_screen(session: Session) -> View:
    try:
        return _preview(session)
    except Refusal as refusal:
        context = {"reason": refusal.in_words()}
        return View("Cannot open the link", "screens/sharing/bad-link.html", context)


@screen()
def file_screen(session: Session) -> View:
    return _preview(session)


def _preview(session: Session) -> View:
    found = _arrived(session)
    if isinstance(found, PlayerView):
        return players.page(found, "link")
    if isinstance(found, Incomplete):
        return View("Scan the other codes", "screens/sharing/parts.html", found._asdict())
    if isinstance(found, Delivery):
        return merging.preview(session, found)
    if isinstance(found, Scene | Adventure):
        return _preview_scenes(session, found)
    if isinstance(found, Traveller):
        return _preview_hero(session, found)
    same, played_on = incoming.find(session.repository, found)
    context = _creatures(found) | {
        "house_rules": [s.label for s in settings().values() if is_changed(found.rules, s.name)],
        "known": bool(same or played_on),
        "played_on": played_on not in (None, same),
    }
    subtitle = "Someone shared this encounter"
    return View(found.name, "screens/sharing/preview.html", context, subtitle)


def _destinations(session: Session) -> Context:
    """The stored campaigns, and the one that is picked. With none picked, a new one is made."""
    campaigns = {s.id: s for s in session.repository.listing() if s.campaign}
    into = campaigns.get(session.answers().get("into") or next(iter(campaigns), NEW))
    return {"campaigns": campaigns.values(), "into": into}


def _preview_hero(session: Session, hero: Traveller) -> View:
    sheet, rules = hero.sheet._replace(side="party"), session.repository.new_game_rules()
    context = _destinations(session) | {
        "look": look_of(sheet),
        "cost": points(sheet, rules),
        "ratings": ratings(sheet, rules),
        "cautions": cautions(sheet, rules),
        "carried": [
            *sheet.spells,
            *gear_names(sheet),
            *(thing.counted for thing in shown(sheet.counters)),
        ],
        "brings": [row.name for rows in (hero.spells, hero.conditions) for row in rows],
    }
    return View(sheet.name, "screens/sharing/lone-hero.html", context, sheet.calling or "A hero")


def _preview_scenes(session: Session, sent: Scene | Adventure) -> View:
    kind = "A scene" if isinstance(sent, Scene) else "An adventure"
    if "is GM" not in session.answers():
        return View(kind, "screens/sharing/sealed.html", {}, "Someone shared this")
    scenes, context = _scenes_of(sent), _destinations(session)
    model, repository = scenes[0].foes.model, session.repository
    if into := context["into"]:
        game = session.cache.wait_for("Opening", (into,), lambda: repository.opening(into.id))
        game.refresh()
    campaign = game.state if into else new_campaign(NEW, NEW, model, repository.new_game_rules())
    assert isinstance(campaign, Campaign)
    plan = arrivals(campaign, scenes)
    rules, needed = campaign.table.rules, rules_for(plan, campaign.table.rules)
    brought = needed.spells[len(rules.spells) :], needed.condition_list[len(rules.condition_list) :]
    introduction = (text for kind, text in scenes[0].preface if kind != "unread")
    context |= {
        "other_model": MODELS[model].name * (model != campaign.table.model),
        "opening": "\n\n".join(introduction) or scenes[0].notes * (len(scenes) == 1),
        "rows": [arriving_row(arrival.scene, FATES[arrival.fate]) for arrival in plan],
        "brings": [row.name for rows in brought for row in rows],
        "verb": verb_for(plan),
        "anyway": anyway_for(plan),
    }
    return View(sent.name, "screens/sharing/adventure.html", context, kind)


def _scenes_of(sent: Scene | Adventure) -> tuple[Scene, ...]:
    return (sent,) if isinstance(sent, Scene) else sent.scenes


@action
def show_secrets(session: Session) -> None:
    session.answers()["is GM"] = "yes"


@action
def pick_campaign(session: Session, game: str = NEW) -> None:
    session.answers()["into"] = game


def _creatures(encounter: Encounter) -> Context:
    return {
        "encounter": encounter,
        "model": MODELS[encounter.model],
        "shown": [(c, encounter.status(c.id)) for c in encounter.creatures[:PREVIEWED]],
        "more": len(encounter.creatures[PREVIEWED:]),
        "looks": looks(encounter.creatures),
        "zones": still_strip(encounter),
    }


@action
def receive(
    session: Session, *, as_sent: bool = False, into: str = "", anyway: bool = False
) -> None:
    """Take what is previewed. Scenes or a hero go `into` a game, or else a new campaign."""
    if session.route.screen not in ("link", "file"):  # a second tap
        return
    found = _arrived(session)
    if isinstance(found, Encounter):
        session.play(incoming.receive(session.repository, found, as_sent=as_sent)[0])
    elif isinstance(found, Delivery):
        session.long_work.run("Bringing it in", merging.delivering(session, found))
    elif isinstance(found, Scene | Adventure):
        add = AddScenes(_scenes_of(found), anyway)
        model = add.scenes[0].foes.model
        _bring_in(session, add, into, model)
    elif isinstance(found, Traveller):
        _bring_in(session, AddHero(found), into)


def _bring_in(
    session: Session, add: AddScenes | AddHero, into: str, model: ModelId = "rip"
) -> None:
    """Add to the game `into` or, if that is empty, to a new campaign with this damage model."""
    repository = session.repository
    if into:
        work = followed_by(repository.opening(into), lambda game: _add_to(session, game, add))
        session.long_work.run("Bringing it in", work)
    else:
        rules = repository.new_game_rules()
        new = new_campaign(repository.store.new_id(), "New campaign", model, rules)
        _add_to(session, repository.add_campaign(new), add)


def _add_to(session: Session, game: Game, add: AddScenes | AddHero) -> None:
    game.refresh()
    _, events = finish(game.running(add, Answers()))
    session.screen_state(merging.Received).opened_file = None
    session.play(game)
    if events:
        play.start(session, add)
        session.long_work.afterwards(lambda: session.say(events[0].text))
    elif isinstance(add, AddScenes):
        session.say("Nothing has changed: this campaign has all of that already.")
