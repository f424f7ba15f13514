"""The Write screen: new scenes, one scene or all of them as Markdown, with a live preview."""

from importlib.util import find_spec
from typing import NamedTuple

from rip_core.campaign import Campaign, new_campaign
from rip_core.campaign.commands import AddScenes, RewriteScenes
from rip_core.campaign.commands.adventures import MAX_SCENES
from rip_core.rules import Refusal
from rip_core.saves import Adventure, file_name, from_markdown
from rip_core.saves.markdown.editing import ScenesAsText
from rip_core.saves.markdown.reading import check_size
from rip_core.saves.text import text_of_file
from rip_core.text.editing import mended
from rip_web.app.registry import View, action, actions, do, screen, screens
from rip_web.app.session import Download, Session
from rip_web.app.templating import render
from rip_web.forms.dialogs import run_form
from rip_web.forms.form import Form
from rip_web.screens.writing import preview
from rip_web.ui.underlining import mark_at, underlined

ALL = "all"  # as a topic, in place of a scene's id
UNDERLINED = 1_500, 30  # the most characters and lines of a box that grows with its text


class Written(NamedTuple):
    text: str = ""


def _campaign(session: Session) -> Campaign:
    """The open campaign or, with none, what a new one would be."""
    if session.in_campaign:
        return session.campaign
    rules = session.repository.new_game_rules()
    return session.cache.get(
        "no campaign", (rules,), lambda: new_campaign("new", "New", rules=rules)
    )


def _as_text(session: Session) -> ScenesAsText | None:
    """The stored scenes that are being edited, or None if new ones are being written."""
    if not (topic := session.route.topic):
        return None
    campaign, library = session.campaign, session.repository.entries()
    old = campaign.scenes if topic == ALL else (campaign.scene(topic),)
    if not old:
        raise Refusal("This campaign has no scenes yet.")
    given = topic, campaign.scenes, campaign.table.rules, campaign.table.model, library
    return session.cache.get(
        "as text", given, lambda: ScenesAsText(campaign, old, library.values())
    )


def _form(session: Session, text: str = "") -> Form[Written]:
    return session.forms.open(f"write {session.route.game} {session.route.topic}", Written(text))


def _adventure(session: Session, text: str) -> Adventure:
    table, library = _campaign(session).table, session.repository.entries()
    return session.cache.get(
        "adventure",
        (text, library, table.rules, table.model),
        lambda: from_markdown(text, library.values(), table.rules, table.model),
    )


@screen()
def write_screen(session: Session, topic: str = "") -> View:
    is_one = topic not in ("", ALL)
    title = "Edit as text" if topic else "Write an adventure"
    back = (
        do(actions.open_scene, topic)
        if is_one
        else do(screens.party)
        if session.in_campaign
        else None
    )
    # In the page, the library is fetched when this screen first asks for it.
    if not find_spec("markdown_it"):
        return View(title, "screens/writing/loading.html", {}, back=back)
    scenes = _campaign(session).scenes
    try:
        editing = _as_text(session)
    except Refusal as refusal:
        if is_one:
            raise
        return View(
            title, "screens/writing/refused.html", {"reason": refusal.in_words()}, back=back
        )
    form = _form(session, editing.text if editing else "")
    try:
        adventure, problem = _adventure(session, form["text"]), ""
    except Refusal as refusal:
        adventure, problem = Adventure("", ()), refusal.in_words()
    ways = (("New scenes", ""), ("All my scenes", ALL))
    context = {
        "form": form,
        "problem": problem,
        "is_new": not topic,
        "ways": [(label, do(write_screen, way), way == topic) for label, way in ways]
        * (0 < len(scenes) <= MAX_SCENES and not is_one),
        "underlined": underlined(form["text"], adventure.marks, *UNDERLINED),
        "preview": preview.of(session, _campaign(session), adventure, editing),
    }
    tools = render("screens/writing/tools.html", {})
    subtitle = "Type or paste. A heading starts a scene."
    return View(title, "screens/writing/writing.html", context, subtitle, back=back, tools=tools)


@action
def save_scenes(session: Session, *, anyway: bool = False) -> None:
    adventure, editing = _adventure(session, session.forms.submitted["text"]), _as_text(session)
    if not adventure.scenes:
        raise Refusal("Write a scene first. A heading starts one.")
    topic = session.route.topic
    if editing:
        scenes = tuple(each.scene for each in editing.rewrites(adventure))
        run_form(session, RewriteScenes(tuple(old.id for old in editing.old), scenes))
    else:
        if not session.in_campaign:
            repository = session.repository
            new = new_campaign(
                repository.store.new_id(), "New campaign", rules=repository.new_game_rules()
            )
            session.play(repository.add_campaign(new))
        run_form(session, AddScenes(adventure.scenes, anyway))
    is_kept = any(scene.id == topic for scene in session.campaign.scenes)
    session.long_work.afterwards(
        lambda: actions.open_scene(session, topic) if is_kept else session.go("party")
    )


@action
def mend_text(session: Session, at: int, words: str, *, skip: bool = False) -> None:
    """Replace the marked `words` at offset `at` with the suggestion, or delete them."""
    form = session.forms.submitted
    if mark := mark_at(_adventure(session, form["text"]).marks, at, words):
        form["text"] = mended(form["text"], mark, "" if skip else mark.suggestion)
        session.forms.store(form)


@action
def open_markdown(session: Session) -> None:
    """Put a file's text in the box for new scenes. What was typed there can be brought back."""
    text = text_of_file(session.message.upload)
    check_size(text)
    session.go("write")
    form = _form(session)
    form.left = form.changes() or form.left
    form["text"] = "\n".join(text.splitlines())
    session.forms.store(form)


@action
def save_markdown(session: Session) -> None:
    text = session.forms.submitted["text"]
    try:
        name = _adventure(session, text).name
    except Refusal:
        name = ""
    session.message.download = Download(file_name(name or "adventure", ".md"), text)


@action
def markdown_missing(_session: Session) -> None:
    raise Refusal("Writing could not be loaded. Check the connection, and try again.")
