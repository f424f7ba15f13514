"""Controls can lead only to what exists, with the arguments that it takes."""

import ast
import re
from pathlib import Path

import pytest
from jinja2 import Undefined

import rip_web
from rip_core.fight.commands import Hold, Move, SetFlag
from rip_web import screens
from rip_web.app import registry
from rip_web.app.registry import do
from rip_web.app.templating import environment
from tests.web.tab import Tab

screens.load()
ROOT = Path(rip_web.__path__[0])
TEMPLATES = {path: path.read_text("utf-8") for path in ROOT.rglob("*.html")}
MODULES = {path: path.read_text("utf-8") for path in ROOT.rglob("*.py")}


def test_a_name_cannot_be_registered_twice():
    def undo(session):
        pass

    with pytest.raises(ValueError, match="'undo' is already registered by rip_web"):
        registry.action(undo)


@pytest.mark.parametrize("arguments", [{}, {"key": "attack:1", "numbre": 3}])
def test_a_missing_or_misspelt_argument_is_an_error(arguments):
    with pytest.raises(TypeError, match=r"key|numbre"):
        do(registry.ACTIONS["answer"], **arguments)


def test_commands_that_are_alike_as_tuples_stay_apart():
    assert do(Move()) != do(Hold())


def test_arguments_arrive_with_their_types():
    tab = Tab()
    tab.send("sample")
    tab.send(do(SetFlag(1, "hidden", True)))
    assert tab.session.encounter.creature(1).hidden
    tab.send("prefer?name=hide_odds&on=1")
    assert tab.session.prefers("hide_odds")
    tab.send("prefer?name=nonsense")
    assert "not one of RIP Table" in tab.page.text


def test_templates_name_only_what_is_registered():
    jinja = environment()
    pattern = r"\b(actions|dialogs|screens|commands)\.(\w+)"
    used = {found for text in TEMPLATES.values() for found in re.findall(pattern, text)}
    assert len(used) > 50
    found = {(kind, name): jinja.getattr(jinja.globals[kind], name) for kind, name in used}
    assert [names for names, value in found.items() if isinstance(value, Undefined)] == []


def links_by_name(source):
    """Each `dialogs.x`, `screens.x` and `actions.x` in a module that has them from the registry."""
    nodes = list(ast.walk(ast.parse(source)))
    kinds = {"actions", "dialogs", "screens"} & {
        alias.name
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module == registry.__name__
        for alias in node.names
    }
    return {
        (node.value.id, node.attr)
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in kinds
    }


def test_modules_name_only_what_is_registered():
    used = {link for text in MODULES.values() for link in links_by_name(text)}
    assert len(used) > 20
    assert [(kind, name) for kind, name in used if not hasattr(getattr(registry, kind), name)] == []


def test_a_screens_templates_are_used_only_in_its_own_folder():
    borrowed = [
        (path.name, folder)
        for path, text in (TEMPLATES | MODULES).items()
        for folder in re.findall(r'"(screens/\w+)/', text)
        if path.parent not in (ROOT / folder, ROOT / "live")
    ]
    assert borrowed == []


def test_no_template_writes_an_action_by_hand():
    pattern = r'data-(?:do|change|submit|hold|drag)="(?!\{\{)[^"]*'
    assert [found for text in TEMPLATES.values() for found in re.findall(pattern, text)] == []
