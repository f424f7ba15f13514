"""Previews a prepared fight that was shared by itself, and adds it to a campaign."""

from rip_core.campaign import PreparedFight, new_campaign
from rip_core.campaign.commands import AddFight
from rip_core.dice import Answers
from rip_core.work import Work, finish
from rip_web.app.registry import Context, action
from rip_web.app.session import Session
from rip_web.rolls import play
from rip_web.screens.sharing.received import Received

NEW = "new"


def preview(session: Session, fight: PreparedFight) -> Context:
    campaigns = {s.id: s for s in session.repository.listing() if s.campaign}
    picked = session.answers().get("into") or next(iter(campaigns), NEW)
    into = campaigns.get(picked)
    return {
        "fight": fight,
        "campaigns": campaigns.values(),
        "into": into,
        "other_model": bool(into and into.model != fight.foes.model),
    }


@action
def pick_campaign(session: Session, game: str = NEW) -> None:
    session.answers()["into"] = game


def adding(session: Session, fight: PreparedFight, into: str) -> Work[None]:
    """Add the fight to the game `into` or, if that is empty, to a new campaign."""
    repository = session.repository
    if into:
        game = yield from repository.opening(into)
        game.refresh()
    else:
        model, rules = fight.foes.model, repository.house_rules()
        new = new_campaign(repository.store.new_id(), "New campaign", model, rules)
        game = repository.add_campaign(new)
    _, events = finish(game.running(AddFight(fight), Answers()))
    session.screen_state(Received).opened_file = None
    session.play(game)
    if events:
        play.start(session, AddFight(fight))
    session.say(events[0].text if events else f"“{fight.name}” is already in this campaign.")
