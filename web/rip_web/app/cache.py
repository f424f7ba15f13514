"""Keeps what screens work out, so that a redraw need not work it out again."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from rip_core.rules import Refusal
from rip_core.work import Work, finish
from rip_web.app.long_work import LongWork, NotReady

R = TypeVar("R")
Inputs = tuple[object, ...]


class Cache:
    """Holds one result for each name, and the inputs that it was made from.

    Unchanged records keep their identity, so comparing inputs costs next to nothing.
    """

    def __init__(self, long_work: LongWork) -> None:
        self.page_can_wait = False  # the page is being drawn, and can be drawn again later
        self._long_work = long_work
        self._results: dict[str, tuple[Inputs, Any]] = {}

    def get(self, name: str, inputs: Inputs, make: Callable[[], R]) -> R:
        """The result of `make`, which is called again only when `inputs` change."""
        if not self._holds(name, inputs):
            self._results[name] = inputs, make()
        return cast("R", self.result(name))

    def filling(self, name: str, inputs: Inputs, begin: Callable[[], Work[object]]) -> Work[None]:
        """Do long work, unless its result is cached. A refusal is cached in place of a result."""
        if not self._holds(name, inputs):
            try:
                self._results[name] = inputs, (yield from begin())
            except Refusal as refusal:
                self._results[name] = inputs, refusal

    def wait_for(self, title: str, inputs: Inputs, begin: Callable[[], Work[R]]) -> R:
        """The result of long work that a page needs, cached under the progress bar's title.

        Raises `NotReady` if the work outlasts this slice. The page is then drawn again at its end.
        """
        if self.page_can_wait and not self._holds(title, inputs):
            self._long_work.run(title, self.filling(title, inputs, begin))
            if self._long_work.needs_a_break:
                raise NotReady
        finish(self.filling(title, inputs, begin))
        return cast("R", self.result(title))

    def _holds(self, name: str, inputs: Inputs) -> bool:
        return name in self._results and self._results[name][0] == inputs

    def result(self, name: str) -> object:
        """What is cached under a name. If that is a refusal, it is raised."""
        _, result = self._results[name]
        if isinstance(result, Refusal):
            raise result
        return result
