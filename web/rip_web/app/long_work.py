"""Runs work that the GM waits for in slices, so that the page can paint between them."""

from collections import deque
from collections.abc import Callable
from math import isfinite
from time import perf_counter

from rip_core.work import LONG_STEP, Work, finish, for_each

# With the longest step that cannot pause, or with a redraw, it stays under 200 ms on a slow phone.
SLICE_SECONDS = 0.04


class NotReady(Exception):
    """The page needs the result of long work, and must be drawn again once that is done."""


class LongWork:
    """A queue of work, run a slice at a time under a cover that shows its progress.

    Work must change nothing until its last step, or else first say that it cannot be cancelled.
    """

    def __init__(self, slice_seconds: float) -> None:
        self.title, self.share, self.can_cancel = "", 0.0, True
        self.in_steps = False  # it has come to a place where it could pause
        self.has_paused = False  # so another tab may have written since it began
        self.cover_now = False  # a long step is next, so the cover must not wait to show
        self._slice, self._deadline = slice_seconds, 0.0
        self._queue: deque[Work[object]] = deque()
        self._running = False

    @property
    def unfinished(self) -> bool:
        return bool(self._queue)

    @property
    def time_is_up(self) -> bool:
        return perf_counter() >= self._deadline

    @property
    def needs_a_break(self) -> bool:
        """Whether there is more to do, or too little of this slice left to draw the page in."""
        return self.unfinished or (self.in_steps and self.time_is_up)

    def begin_slice(self) -> None:
        self._deadline = perf_counter() + self._slice
        self.in_steps &= self.unfinished

    def run(self, title: str, work: Work[object]) -> None:
        """Do it now, as far as the slice allows. What must follow it goes in `afterwards`."""
        if self._running:
            finish(work)
            return
        self._queue.append(work)
        if len(self._queue) == 1:
            self.stage(title)
            self.in_steps = self.has_paused = self.cover_now = False
            self.go_on()

    def afterwards(self, then: Callable[[], object]) -> None:
        """Call it now or, if work is unfinished, once that has ended well."""
        if self.unfinished and not self._running:
            self._queue.append(for_each([then], lambda call: call()))
        else:
            then()

    def stage(self, title: str, *, can_cancel: bool = True) -> None:
        """Say what is being done from here on. The bar starts again."""
        self.title, self.share, self.can_cancel = title, 0.0, can_cancel

    def go_on(self) -> None:
        """Run the queue until it is empty or the slice ends. If work raises, all is dropped."""
        self._running = True
        try:
            while self._queue:
                for share in self._queue[0]:
                    self.in_steps, self.share = True, max(self.share, share)
                    if share == LONG_STEP and not self.cover_now:
                        self.cover_now = True
                        if isfinite(self._slice):  # stop here, so that the cover is painted first
                            self._deadline = 0.0
                    if self.time_is_up:
                        self.has_paused = True
                        return
                self._queue.popleft()
            self.share = 1.0
        except BaseException:
            self.drop()
            raise
        finally:
            self._running = False

    def drop(self) -> None:
        """Abandon all unfinished work."""
        self._queue.clear()
        self.in_steps = False
