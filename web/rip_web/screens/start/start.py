"""The start screen: a welcome on the first visit, and later the stored games."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from rip_core import campaign as campaigns
from rip_core.damage import MODELS
from rip_core.fight import new_encounter, samples
from rip_core.fight.commands import Restart
from rip_core.rules import Refusal, Rules, default_rules
from rip_core.rules.lists import relisted
from rip_core.rules.terms import Label, ModelId, Name
from rip_core.saves.library import Party
from rip_core.work import Work, finish
from rip_web.app import navigation
from rip_web.app.registry import View, action, dialog, do, screen
from rip_web.app.routes import Do, Route
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog
from rip_web.forms.form import Choices
from rip_web.rolls import play
from rip_web.storage import Game, Unreadable
from rip_web.ui.long_lists import Search

SHOWN = 30
FEW = 4  # with no more games than this, there is no search box
MODEL_CHOICES = [(key, model.name) for key, model in MODELS.items()]
UNNAMED = "New campaign"


class NewEncounter(NamedTuple):
    name: Name = "New encounter"
    model: ModelId = "rip"


class NewCampaign(NamedTuple):
    name: Label = ""
    world: Literal["fantasy", "modern"] = "fantasy"
    model: ModelId = "rip"
    party: Label = ""  # the id of a party in the library


@screen()
def start_screen(session: Session) -> View:
    form = session.forms.open("find encounter", Search())
    listing = session.repository.listing()
    search = Search(form["text"])
    found = [summary for summary in listing if search.finds(f"{summary.name} {summary.names}")]
    context = {
        "form": form,
        "total": len(listing),
        "searchable": len(listing) > FEW or bool(search.text),
        "encounters": found[:SHOWN],
        "more": max(0, len(found) - SHOWN),
        "models": MODELS,
        "overdue": session.repository.backup_overdue(),
        "deleted": session.repository.deleted(),
    }
    return View("RIP Table", "screens/start/start.html", context)


@action
def sample(session: Session, model: ModelId = "rip") -> None:
    session.play(session.repository.add(samples.sample(model, session.repository.new_game_rules())))


def _campaign_rules(session: Session, *, fantasy: bool) -> Rules:
    return session.repository.new_game_rules()._replace(fantasy=fantasy)


@action
def sample_campaign(session: Session, model: ModelId = "rip") -> None:
    repository = session.repository
    campaign = campaigns.sample_campaign(
        repository.store.new_id(), model, _campaign_rules(session, fantasy=True)
    )
    session.play(repository.add_campaign(campaign))


@dialog
def samples_dialog(_session: Session) -> View:
    buttons = [Button(m.name, do(sample, model=key), m.summary) for key, m in MODELS.items()]
    return choice_dialog("Sample fights", {"": buttons})


def _new_game_dialog(
    session: Session, title: str, record: object, sends: Do, parties: Choices = ()
) -> View:
    context = {
        "form": session.dialog_form(record),
        "sends": sends,
        "is_campaign": isinstance(record, NewCampaign),
        "models": MODELS,
        "model_choices": MODEL_CHOICES,
        "parties": parties,
    }
    return View(title, "screens/start/new.html", context)


@dialog
def new_dialog(session: Session) -> View:
    return _new_game_dialog(session, "New encounter", NewEncounter(), do(create))


@action
def create(session: Session) -> None:
    name, model = session.forms.submitted.read()
    encounter = new_encounter(name, model, session.repository.new_game_rules())
    session.play(session.repository.add(encounter._replace(name_shown=False)))
    session.forms.forget(session.forms.submitted.name)


def _stored_parties(session: Session) -> dict[str, Party]:
    """The library's parties by id. Only 1.0, which had no campaigns, saved them."""
    entries = session.repository.entries().items()
    return {entry: item for entry, item in entries if isinstance(item, Party)}


@dialog
def new_campaign_dialog(session: Session) -> View:
    parties = [(entry, party.name) for entry, party in _stored_parties(session).items()]
    choices = parties and [("", "I will add the heroes"), *parties]
    return _new_game_dialog(session, UNNAMED, NewCampaign(), do(create_campaign), parties=choices)


@action
def create_campaign(session: Session) -> None:
    name, world, model, entry = session.forms.submitted.read()
    repository, party = session.repository, _stored_parties(session).get(entry)
    if entry and party is None:
        raise Refusal("That party is no longer in the library.")
    name, rules = name.strip() or UNNAMED, _campaign_rules(session, fantasy=world == "fantasy")
    heroes = (relisted(sheet, default_rules(), rules) for sheet in (party.sheets if party else ()))
    campaign = campaigns.new_campaign(repository.store.new_id(), name, model, rules, heroes)
    session.play(repository.add_campaign(campaign))
    session.forms.forget(session.forms.submitted.name)


@action
def make_campaign(session: Session, game: str) -> None:
    if session.in_campaign or not _open(session, game):
        return
    pending = session.game.pending
    session.play(session.repository.make_campaign(game))
    session.game.set_pending(pending and (None if pending.changing else pending))
    navigation.keep_tv_on(session, game, session.game.id)
    session.say("This is now a campaign. Its party goes on from fight to fight.")


def _reading(
    session: Session, game: str, work: Work[Game], then: Callable[[Game], object]
) -> Work[bool]:
    """Pass the game that `work` reads to `then`. A damaged one is shown instead, giving False."""
    try:
        then((yield from work))
    except Unreadable:
        session.route = Route("damaged", topic=game)
        return False
    return True


def _open(session: Session, game: str) -> bool:
    return finish(_reading(session, game, session.repository.opening(game), session.play))


@action
def open_encounter(session: Session, game: str, then: str = "") -> None:
    def show(opened: Game) -> None:
        session.play(opened)
        session.show(then or session.route.dialog)

    opening = session.repository.opening(game)
    session.long_work.run("Opening", _reading(session, game, opening, show))


@dialog
def encounter_dialog(session: Session, game: str) -> View:
    summary = {summary.id: summary for summary in session.repository.listing()}.get(game)
    if summary is None:
        raise Refusal("That encounter is gone.")
    rename = "rename-campaign" if summary.campaign else "rename"
    one_off = (
        Button("Restart", do(restart, game), "everyone unhurt, round 1"),
        Button("Make it a campaign", do(make_campaign, game), "its party goes on to more fights"),
    )
    buttons = [
        Button("Rename", do(open_encounter, game, then=rename)),
        Button("Make a copy", do(copy_encounter, game)),
        *(() if summary.campaign else one_off),
        Button("Share", do(open_encounter, game, then="share"), "link, QR code or file"),
        Button("Delete", do(delete_encounter, game)),
    ]
    return choice_dialog(summary.name, {"": buttons})


@action
def copy_encounter(session: Session, game: str) -> None:
    def tell(made: Game) -> None:
        session.say(f"Made “{made.state.name}”.")
        session.show("")

    copying = session.repository.copying(game)
    session.long_work.run("Making a copy", _reading(session, game, copying, tell))


@action
def restart(session: Session, game: str) -> None:
    if _open(session, game):
        play.start(session, Restart())


@action
def delete_encounter(session: Session, game: str) -> None:
    session.repository.delete(game)
    session.message.announcement = "Deleted."
    session.go("start")


@action
def undelete(session: Session, game: str) -> None:
    session.repository.undelete(game)
    session.message.announcement = "It is back."
