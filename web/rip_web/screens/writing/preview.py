"""The preview of an adventure's text: a row for each scene, and the words to check."""

from typing import NamedTuple

from markupsafe import Markup

from rip_core.campaign import Campaign, Scene
from rip_core.campaign.commands.adventures import arrivals
from rip_core.rules.wording import plural
from rip_core.saves import Adventure
from rip_core.saves.markdown.editing import Rewrite, ScenesAsText
from rip_core.text.marks import LEFT_OUT
from rip_web.app.session import Session
from rip_web.ui.campaign.arriving import FATES, anyway_for, arriving_row, verb_for
from rip_web.ui.campaign.difficulties import estimates
from rip_web.ui.underlining import Problem, problem_of

SCENES_SHOWN = 30
MARKS_SHOWN = 5  # the next appear as these are fixed


class Preview(NamedTuple):
    rows: list[Markup]
    problems: list[Problem]
    unshown: str
    removed: list[str]
    verb: str  # of the button that saves it; empty if that would change nothing
    anyway: str  # likewise for the one that takes older and deleted scenes too


def _what_changes(rewrite: Rewrite) -> str:
    return "New" if rewrite.old is None else "Changed" * (rewrite.scene != rewrite.old)


def of(
    session: Session, campaign: Campaign, adventure: Adventure, editing: ScenesAsText | None
) -> Preview:
    scenes: list[Scene]
    removed, anyway = [], ""
    if editing and adventure.scenes:
        rewrites = editing.rewrites(adventure)
        scenes, notes = [each.scene for each in rewrites], list(map(_what_changes, rewrites))
        kept = {scene.id for scene in scenes}
        removed = [old.name for old in editing.old if old.id not in kept]
        verb = ("Save scene" if len(scenes) == 1 else "Save scenes") * (scenes != list(editing.old))
    else:
        plan = arrivals(campaign, adventure.scenes)
        scenes, notes = list(adventure.scenes), [FATES[arrival.fate] for arrival in plan]
        verb, anyway = verb_for(plan), anyway_for(plan)
    # If not all fit, those with something to say are kept.
    shown = sorted(sorted(range(len(scenes)), key=lambda at: not notes[at])[:SCENES_SHOWN])
    fights = [at for at in shown if scenes[at].has_foes and session.in_campaign]
    graded = dict(zip(fights, estimates(session, [scenes[at] for at in fights]), strict=True))
    marks = adventure.marks
    more = {"more scene": len(scenes) - len(shown), "more mark": len(marks[MARKS_SHOWN:])}
    return Preview(
        [arriving_row(scenes[at], notes[at], graded.get(at)) for at in shown],
        [problem_of(mark, can_skip=mark.reason in LEFT_OUT) for mark in marks[:MARKS_SHOWN]],
        " and ".join(plural(count, noun) for noun, count in more.items() if count),
        removed,
        verb,
        anyway,
    )
