"""Share: a link, its QR codes and a file, of whatever the GM picks."""

import re
from functools import lru_cache
from typing import NamedTuple

from rip_core.campaign import PreparedFight
from rip_core.dice import Answers
from rip_core.fight import Encounter, apply
from rip_core.fight.commands import Restart
from rip_core.rules import Refusal
from rip_core.saves import file_name
from rip_core.saves.compression import TooBigForLink
from rip_core.saves.files import writing_file
from rip_core.saves.link_parts import PART_SIZE, splitting_link
from rip_core.saves.links import writing_link, writing_players_link
from rip_core.work import Work, portion
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.routes import Route
from rip_web.app.session import Download, Session
from rip_web.screens.sharing import players
from rip_web.storage import CampaignGame
from rip_web.storage.outgoing import making_parcel, writing_campaign_file

CHAT_LIMIT = 2_000  # characters in one Discord message
FEW_CODES = 4  # past this, a file is less trouble
SENDS_LIBRARY = "send library"  # a setting
ON_THE_TABLE = {"now": "As it stands", "setup": "As set up"}


class Code(NamedTuple):
    size: int
    path: str


@lru_cache(maxsize=3)
def qr_code(link: str) -> Code:
    import segno

    # Trying all eight masks takes most of the time, and any of them scans.
    rows = segno.make(link, error="l", mask=0, micro=False, boost_error=False).matrix
    runs = (
        f"M{run.start()} {y}h{len(run[0])}"
        for y, row in enumerate(rows)
        for run in re.finditer(b"\x01+", row)
    )
    return Code(len(rows), "".join(runs))


def _drawing_code(session: Session, link: str) -> Work[Code]:
    if len(link) > PART_SIZE // 2:  # the library cannot pause
        session.long_work.end_slice()
    yield 0
    return qr_code(link)


def _splitting(address: str, payload: str) -> Work[list[str]]:
    """The link as addresses that each fit one QR code, or none if they would be too many."""
    try:
        parts = yield from splitting_link(
            payload, max(PART_SIZE // 2, PART_SIZE - len(address) - 1)
        )
    except Refusal:
        return []
    return [f"{address}#{part}" for part in parts if part]


def _sends_library(session: Session) -> bool:
    return session.repository.setting(SENDS_LIBRARY, True) is True


@action
def send_library(session: Session, *, wanted: bool = False) -> None:
    session.repository.set_setting(SENDS_LIBRARY, wanted)


def _fight(session: Session, kind: str, fight: str) -> Encounter | PreparedFight:
    game = session.game
    if kind == "fight" and isinstance(game, CampaignGame):
        return game.campaign.fight(fight)
    if kind == "setup":
        return apply(game.encounter, Restart(as_set_up=True), Answers())[0]
    return game.encounter


def _writing_payload(session: Session, kind: str, fight: str) -> Work[str]:
    game = session.game
    if kind == "players":
        return (yield from writing_players_link(players.view_of(session)))
    if kind == "campaign" and isinstance(game, CampaignGame):
        parcel = yield from portion(
            making_parcel(session.repository, game, with_library=_sends_library(session)), 0, 0.2
        )
        return (yield from portion(writing_link(parcel), 0.2, 1))
    return (yield from writing_link(_fight(session, kind, fight)))


def _link(session: Session, kind: str, fight: str) -> tuple[str, list[str]]:
    """Whole, and in parts for QR codes. Both are empty for what is too big for a link."""

    def making() -> Work[tuple[str, list[str]]]:
        try:
            payload = yield from portion(_writing_payload(session, kind, fight), 0, 0.9)
        except TooBigForLink:
            return "", []
        parts = yield from portion(_splitting(session.address, payload), 0.9, 1)
        return f"{session.address}#{payload}", parts

    game = session.game
    library = (
        session.repository.entries() if kind == "campaign" and _sends_library(session) else None
    )
    return session.cache.wait_for(
        "Making the link", (kind, fight, game.id, game.revision, library), making
    )


def _fights(game: CampaignGame) -> dict[tuple[str, str], str]:
    """Each fight that can be sent alone, by its kind and id."""
    on = ON_THE_TABLE if game.campaign.in_fight else {}
    table = {(kind, ""): f"On the table, {label.lower()}" for kind, label in on.items()}
    return table | {("fight", fight.id): fight.name for fight in game.campaign.fights}


@dialog
def share_dialog(session: Session, kind: str = "", fight: str = "", part: int = 0) -> View:
    game = session.game
    fights = _fights(game) if isinstance(game, CampaignGame) else {}
    if isinstance(game, CampaignGame):
        ways = {("campaign", ""): "Campaign"}
        if fights:
            likely = (kind, fight), ("fight", session.route.fight), *fights
            ways[next(way for way in likely if way in fights)] = "One fight"
    else:
        ways = {(key, ""): label for key, label in ON_THE_TABLE.items()}
    ways["players", ""] = "For players"
    kind, fight = sent = (kind, fight) if (kind, fight) in ways else next(iter(ways))
    link, parts = _link(session, kind, fight)
    part = min(len(parts), max(part, 1 if len(parts) <= FEW_CODES else 0))
    code = None
    if part:
        shown = parts[part - 1]
        code = session.cache.wait_for(
            "Drawing the QR code", (shown,), lambda: _drawing_code(session, shown)
        )
    context = {
        "kinds": [(label, do(share_dialog, *way), way == sent) for way, label in ways.items()],
        "fights": [(name, do(share_dialog, *way), way == sent) for way, name in fights.items()]
        * (sent in fights),
        "kind": kind,
        "fight": fight,
        "for_players": kind == "players",
        "tv": session.address + Route("tv", game.id).fragment,
        "link": link,
        "code": code,
        "part": part,
        "parts": len(parts),
        "too_long": len(link) > CHAT_LIMIT,
        "file_leads": kind != "players" and not 0 < len(parts) <= FEW_CODES,
        "with_library": _sends_library(session),
        "set_aside": len((*game.campaign.set_aside, *game.campaign.other_versions))
        if isinstance(game, CampaignGame)
        else 0,
    }
    return View("Share", "screens/sharing/share.html", context)


@action
def export(session: Session, kind: str = "", fight: str = "") -> None:
    session.long_work.run("Making the file", _exporting(session, kind, fight))


def _exporting(session: Session, kind: str, fight: str) -> Work[None]:
    game = session.game
    if kind in ("", "campaign") and isinstance(game, CampaignGame):
        name = game.campaign.name
        text = yield from writing_campaign_file(
            session.repository, game, with_library=_sends_library(session)
        )
    else:
        sent = _fight(session, kind, fight)
        name, text = sent.name, (yield from writing_file(sent))
    session.message.download = Download(file_name(name, ".json"), text)
