"""Draws each seat's view, from the players' projection and the open question."""

from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

from markupsafe import Markup

from rip_core.views.records import Row
from rip_core.views.table import Projection, own_view
from rip_web.live.offers import Choose, Leave, Offer, Roll, Sit
from rip_web.registry import Context
from rip_web.rolls.defence import Defence
from rip_web.rolls.trial import current
from rip_web.screens.rolling import prompts
from rip_web.screens.rolling.meanings import meanings
from rip_web.screens.sharing import players
from rip_web.screens.sharing.players import Seen
from rip_web.session import Session
from rip_web.storage.channels import WATCHING, Channel
from rip_web.templating import render

UNSEATED = ""  # the seat of a phone that has picked none


class Drawn(NamedTuple):
    html: str
    offers: dict[str, Offer]


class Shared(NamedTuple):
    """What all the views have in common."""

    projection: Projection
    rows: dict[int, Row]
    party: dict[int, Seen]
    context: Context


def shared(session: Session) -> Shared:
    def afresh() -> Shared:
        projection = players.projection_of(session)
        context = players.page(projection.view, "live").context
        rows = dict(zip(projection.ids, projection.view.rows, strict=True))
        heroes = (who for who, row in rows.items() if row.side == "party")
        return Shared(projection, rows, dict(zip(heroes, context["party"], strict=True)), context)

    return session.recall("live", (session.game.encounter, session.game.last_events), afresh)


def _offering(offers: dict[str, Offer], secret: str) -> Callable[[str, Offer], str]:
    """Tokens are opaque, since a gap in the ids would betray a hidden creature."""

    def offer(name: str, what: Offer) -> str:
        token = sha256(f"{secret} {name}".encode()).hexdigest()[:20]
        offers[token] = what
        return token

    return offer


def for_newcomers(common: Shared, channel: Channel) -> Drawn:
    offers: dict[str, Offer] = {}
    offer = _offering(offers, channel.seed)
    heroes = [
        (seen, None if channel.holder(who) else offer(f"sit {who}", Sit(who)))
        for who, seen in sorted(common.party.items())
    ]
    context = {"heroes": heroes, "watch": offer("watch", Sit(WATCHING))}
    return Drawn(render("live/table.html", common.context | context), offers)


def for_watchers(common: Shared, channel: Channel) -> Drawn:
    offers: dict[str, Offer] = {}
    context = {"heroes": None, "leave": _offering(offers, channel.seed)("leave", Leave())}
    return Drawn(render("live/table.html", common.context | context), offers)


def for_hero(
    session: Session, common: Shared, channel: Channel, who: int, asked: Defence | None, moment: str
) -> Drawn:
    """`moment` is a secret that changes with the game, so that old answers name nothing."""
    offers: dict[str, Offer] = {}
    question = Markup()
    if asked and asked.hero == who:
        question = _question(session, common, asked, _offering(offers, f"{moment} {asked.key}"))
    context = {
        "me": common.party[who],
        "own": own_view(common.projection, who),
        "leave": _offering(offers, channel.seed)("leave", Leave()),
        "question": question,
    }
    return Drawn(render("live/hero.html", common.context | context), offers)


def _question(
    session: Session, common: Shared, asked: Defence, offer: Callable[[str, Offer], str]
) -> Markup:
    roll, trial, _ = current(session)
    key, dice, rules = asked.key, asked.dice[asked.chosen], common.projection.encounter.rules
    totals = range(dice.lowest, dice.highest + 1)
    costs = {"dodge": f" Under {rules.dodge_keeps_on} costs your action."}
    context = {
        "attacker": common.rows[asked.attacker].name,
        "die": asked.attack_die,
        "choices": [
            (
                kind.title(),
                prompts.how_to_roll(way) + costs.get(kind, "") * (rules.dodge_keeps_on > 1),
                offer(kind, Choose(key, kind)),
                kind == asked.chosen,
            )
            for kind, way in asked.dice.items()
        ],
        "totals": {n: offer(str(n), Roll(key, n)) for n in totals},
        "meanings": meanings(session.game.encounter, roll.command, trial, asked.die, totals),
        "roll": offer("roll", Roll(key)),
        "take": offer("none", Choose(key, "none")),
    }
    return render("live/question.html", context)
