"""The preview of a campaign or a backup, the GM's choices, and the merge."""

from dataclasses import dataclass

from rip_core.campaign.commands import DiscardTable, DiscardVersion, SwapTable, SwapVersion, subject
from rip_core.campaign.parts import PLAY, SET_ASIDE, taken_apart
from rip_core.campaign.records import Scene, Written
from rip_core.saves import Adventure
from rip_core.work import Work
from rip_web.app.registry import View, action, actions, dialog, do
from rip_web.app.routes import Route
from rip_web.app.session import Session
from rip_web.rolls import play
from rip_web.screens.sharing import changes
from rip_web.screens.sharing.differences import differences
from rip_web.storage import incoming
from rip_web.storage.delivery import Delivery, campaigns_in
from rip_web.storage.incoming import LIBRARY, OUR_TABLE

CHOSEN, LEFT_OUT = "chosen", "left out"


@dataclass
class Received:
    """What a tab remembers of the last file or link that it was given."""

    opened_file: Delivery | Scene | Adventure | None = None  # while it is previewed
    library_delta: str = ""  # the undo delta of a change to the library alone


def _as_chosen(session: Session, delivery: Delivery) -> tuple[Delivery, list[tuple[str, str]]]:
    """The delivery less any library that the GM left out, and the GM's choices in conflicts."""
    answers = session.answers()
    taken = (key.partition("/") for key, answer in answers.items() if answer == CHOSEN)
    if answers.get(LIBRARY) == LEFT_OUT:
        delivery = delivery._replace(library=None)
    return delivery, [(of, part) for of, _, part in taken]


def only_adds(session: Session, delivery: Delivery) -> bool:
    """Whether it has no campaign, and would change no library entry that is here."""
    if campaigns_in(delivery):
        return False
    merged = incoming.merge_library(session.repository, delivery)
    before = session.repository.entries()
    return not merged or (not merged.conflicts and before.items() <= merged.copy.parts.items())


def preview(session: Session, delivery: Delivery) -> View:
    chosen, choices = _as_chosen(session, delivery)
    repository = session.repository
    found = session.cache.wait_for(
        "Comparing it with what is here",
        (delivery, choices, incoming.basis(repository, delivery)),
        lambda: incoming.comparing(repository, delivery, choices),
    )
    sent = {campaign.id: campaign for campaign, _ in campaigns_in(delivery)}
    sections = [changes.section(d, sent.get(d.of), choices, session.rules) for d in found]
    merges = any(d.before for d in found if d.of != LIBRARY)
    context = {
        "sections": [s for s in sections if s.of != LIBRARY or s.changes or s.clashes],
        "library": LIBRARY,
        "with_library": chosen.library is not None,
        "one_offs": len(delivery.games) - len(campaigns_in(delivery)),
        "merges": merges,
        "faults": delivery.faults,
        "verb": "Merge" if merges else "Bring it in" if delivery.is_backup else "Open campaign",
    }
    title = "A backup" if delivery.is_backup else sections[0].title
    return View(title, "screens/sharing/merge.html", context, "Nothing has changed yet")


@action
def choose_version(session: Session, of: str, part: str, *, theirs: bool = False) -> None:
    session.answers()[f"{of}/{part}"] = CHOSEN if theirs else ""
    if part == PLAY:
        session.answers()[f"{of}/{OUR_TABLE}"] = "" if theirs else CHOSEN


@action
def choose_library(session: Session, *, wanted: bool = False) -> None:
    session.answers()[LIBRARY] = "" if wanted else LEFT_OUT


def delivering(session: Session, delivery: Delivery) -> Work[None]:
    """Take in a delivery as the GM has chosen, and say what it did."""
    repository, work = session.repository, session.long_work
    work.stage("Checking the backup" if delivery.is_backup else "Bringing it in")
    plan = yield from incoming.planning(repository, *_as_chosen(session, delivery))
    work.stage("Restoring" if delivery.is_backup else "Bringing it in", can_cancel=False)
    aside = {each.id for game, _ in plan.merges.values() for each in game.campaign.set_aside}
    rolling = [game for game, _ in plan.merges.values() if game.pending]
    said, game, merged = yield from incoming.delivering(repository, plan)
    if any(not each.pending for each in rolling):
        said += " The roll that was half done is dropped."
    received = session.screen_state(Received)
    received.opened_file, received.library_delta = None, plan.library_delta
    if game and (merged or not delivery.is_backup):
        session.play(game)
        if merged and not game.encounter.over:
            session.go("fight")
    else:
        session.route = Route()
    if game and merged and any(each.id not in aside for each in game.campaign.set_aside):
        session.say(f"{said} A table is set aside.", "See it", do(set_aside_dialog))
    elif merged:
        session.say(said, "Take it back", do(actions.undo))
    elif plan.library_delta:
        session.say(said, "Put the library back", do(put_library_back))
    else:
        session.say(said)


@action
def put_library_back(session: Session) -> None:
    received = session.screen_state(Received)
    if received.library_delta:
        session.repository.library_store.retrace(received.library_delta, back=True)
        session.say("The library is as it was.")
    received.library_delta = ""


@dialog
def set_aside_dialog(session: Session) -> View:
    campaign = session.campaign
    parts = taken_apart(campaign)
    context = {
        "now": changes.table_in_words(campaign.play),
        "tables": [
            (
                each.id,
                changes.table_in_words(each.play),
                differences(parts[PLAY], parts[SET_ASIDE + each.id])[1],
            )
            for each in campaign.set_aside
        ],
        "versions": [
            (other.id, subject(other), _compared(parts.get(other.part), other))
            for other in campaign.other_versions
        ],
    }
    return View("Set aside", "screens/sharing/set-aside.html", context)


def _compared(in_use: Written | None, other: Written) -> tuple[str, str]:
    return differences(in_use, other) if in_use else ("None", "No longer in the campaign")


@action
def swap_table(session: Session, table: str) -> None:
    session.game.set_pending(None)  # its dice are of the other table
    play.start(session, SwapTable(table))
    session.play(session.game)


@action
def discard_table(session: Session, table: str) -> None:
    play.start(session, DiscardTable(table))


@action
def swap_version(session: Session, version: str) -> None:
    play.start(session, SwapVersion(version))
    session.show("set-aside")


@action
def discard_version(session: Session, version: str) -> None:
    play.start(session, DiscardVersion(version))
