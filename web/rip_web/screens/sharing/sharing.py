"""Share: a link, its QR codes and a file, of whatever the GM picks."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rip_core.campaign import Scene
from rip_core.campaign.commands.adventures import MAX_SCENES
from rip_core.campaign.travelling import traveller
from rip_core.dice import Answers
from rip_core.fight import Encounter, apply
from rip_core.fight.commands import Restart
from rip_core.rules import Refusal
from rip_core.saves import Adventure, file_name, split_link, to_file, to_link, to_players_link
from rip_core.saves.adventures import adventure_of
from rip_core.saves.compression import TooBigForLink
from rip_core.saves.link_parts import PART_SIZE
from rip_core.work import Work, before_step, followed_by
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.routes import Route
from rip_web.app.session import Download, Session
from rip_web.screens.sharing import players
from rip_web.storage import CampaignGame
from rip_web.storage.game import rough_size
from rip_web.storage.outgoing import campaign_file, shared_campaign

CHAT_LIMIT = 2_000  # characters in one Discord message
FEW_CODES = 4  # past this, a file is less trouble
SENDS_LIBRARY = "send library"  # a setting
ON_THE_TABLE = {"now": "As it stands", "setup": "As set up"}


class Code(NamedTuple):
    """A QR code: its width in modules, and the SVG path of the dark ones."""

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


def qr_code_once_painted(session: Session, link: str) -> Code | None:
    """None at first, so that the dialog is painted at once. Idle work then adds the code."""
    made: list[Code] = session.cache.get("QR code", (link,), list)

    def make_and_redraw() -> Iterator[bool]:
        made.append(qr_code(link))
        yield True

    if not made:
        session.background = make_and_redraw()
    return made[0] if made else None


def _sends_library(session: Session) -> bool:
    return session.repository.setting(SENDS_LIBRARY, True) is True


@action
def send_library(session: Session, *, wanted: bool = False) -> None:
    session.repository.set_setting(SENDS_LIBRARY, wanted)


def _fight(session: Session, kind: str, fight: str) -> Encounter | Scene | Adventure:
    game = session.game
    if kind == "adventure" and isinstance(game, CampaignGame):
        scenes = [scene for scene in game.campaign.scenes if fight in ("", scene.adventure)]
        return adventure_of(game.campaign, scenes)
    if kind == "fight" and isinstance(game, CampaignGame):
        return game.campaign.scene(fight)
    if kind == "setup":
        return apply(game.encounter, Restart(as_set_up=True), Answers())[0]
    return game.encounter


def _payload(session: Session, kind: str, fight: str) -> str:
    game = session.game
    if kind == "players":
        return to_players_link(players.view_of(session))
    if kind == "campaign" and isinstance(game, CampaignGame):
        with_library = _sends_library(session)
        return to_link(shared_campaign(session.repository, game, with_library=with_library))
    return to_link(_fight(session, kind, fight))


def _readying(session: Session, *, campaign: bool) -> Work[None]:
    """Pause ahead of writing a link or a file. A campaign is stamped in a step of its own."""
    game = session.game
    yield before_step(rough_size(game.state if campaign else game.encounter))
    if campaign and isinstance(game, CampaignGame):
        game.for_sharing()
        yield 0.5


def _addresses(session: Session, payload: str) -> tuple[str, list[str]]:
    """A payload's whole link, and a link for each of its QR codes, unless those are too many."""
    link, room = f"{session.address}#{payload}", PART_SIZE - len(session.address) - 1
    try:
        parts = split_link(payload, max(PART_SIZE // 2, room))
    except Refusal:
        return link, []
    return link, [f"{session.address}#{part}" for part in parts]


def _link(session: Session, kind: str, fight: str) -> tuple[str, list[str]]:
    """The link, and its parts for QR codes. Both are empty for what is too big for a link."""

    def make(_ready: None) -> tuple[str, list[str]]:
        try:
            return _addresses(session, _payload(session, kind, fight))
        except TooBigForLink:
            return "", []

    game = session.game
    library = (
        session.repository.entries() if kind == "campaign" and _sends_library(session) else None
    )
    return session.cache.wait_for(
        "Making the link",
        (kind, fight, game.id, game.revision, library),
        lambda: followed_by(_readying(session, campaign=kind == "campaign"), make),
    )


def _fights(game: CampaignGame, first: str) -> dict[tuple[str, str], str]:
    """Each fight that can be sent alone, by its kind and id. The scene `first` leads the rest."""
    on = ON_THE_TABLE if game.campaign.in_fight else {}
    table = {(kind, ""): f"On the table, {label.lower()}" for kind, label in on.items()}
    scenes = sorted(game.campaign.scenes, key=lambda scene: scene.id != first)
    return table | {("fight", scene.id): scene.name for scene in scenes}


def _adventures(game: CampaignGame) -> dict[tuple[str, str], str]:
    """All the scenes, and those of each adventure if there are others beside, by kind and name."""
    sizes = Counter(scene.adventure for scene in game.campaign.scenes)
    names = [name for name in sizes if name and len(sizes) > 1]
    sizes[""] = sizes.total()
    small = (name for name in ("", *names) if 0 < sizes[name] <= MAX_SCENES)
    return {("adventure", name): name or "All scenes" for name in small}


@dialog
def share_dialog(session: Session, kind: str = "", fight: str = "", part: int = 0) -> View:
    game = session.game
    groups: dict[str, dict[tuple[str, str], str]] = {}
    if isinstance(game, CampaignGame):
        ways = {("campaign", ""): "Campaign"}
        groups = {"Adventure": _adventures(game), "Scene": _fights(game, session.route.scene)}
        for label, group in groups.items():
            likely = (kind, fight), ("fight", session.route.scene), *group
            if way := next((way for way in likely if way in group), None):
                ways[way] = label
    else:
        ways = {(key, ""): label for key, label in ON_THE_TABLE.items()}
    ways["players", ""] = "For players"
    if session.route.scene and not kind:  # a scene's own page shares that scene
        kind, fight = "fight", session.route.scene
    kind, fight = sent = (kind, fight) if (kind, fight) in ways else next(iter(ways))
    fights = groups.get(ways[sent], {})
    link, parts = _link(session, kind, fight)
    part = min(len(parts), max(part, 1 if len(parts) <= FEW_CODES else 0))
    context = {
        "kinds": [(label, do(share_dialog, *way), way == sent) for way, label in ways.items()],
        "fights": [(name, do(share_dialog, *way), way == sent) for way, name in fights.items()]
        * (len(fights) > 1 or kind != "adventure"),
        "kind": kind,
        "fight": fight,
        "for_players": kind == "players",
        "tv": session.address + Route("tv", game.id).fragment,
        "link": link,
        "code": qr_code_once_painted(session, parts[part - 1]) if part else None,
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


@dialog
def send_hero_dialog(session: Session, who: int, part: int = 1) -> View:
    hero = traveller(session.encounter.creature(who), session.rules)
    link, parts = _addresses(session, to_link(hero))
    part = min(len(parts), max(1, part))
    code = qr_code_once_painted(session, parts[part - 1]) if parts else None
    context = {"who": who, "link": link, "code": code, "part": part, "parts": len(parts)}
    return View(f"Send {hero.sheet.name}", "screens/sharing/send-hero.html", context)


@action
def export(session: Session, kind: str = "", fight: str = "") -> None:
    campaign = kind in ("", "campaign")
    session.long_work.run("Making the file", _readying(session, campaign=campaign))
    session.long_work.afterwards(lambda: _download(session, kind, fight, campaign=campaign))


def _download(session: Session, kind: str, fight: str, *, campaign: bool) -> None:
    game = session.game
    if campaign and isinstance(game, CampaignGame):
        name = game.campaign.name
        text = campaign_file(session.repository, game, with_library=_sends_library(session))
    else:
        sent = _fight(session, kind, fight)
        name, text = sent.name, to_file(sent)
    session.message.download = Download(file_name(name, ".json"), text)
