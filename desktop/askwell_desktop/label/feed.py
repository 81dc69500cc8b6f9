"""The questions on their way to the workbench, and those already seen there."""

import gc
from collections.abc import Callable
from dataclasses import replace

from askwell.errors import AskwellError
from askwell.labels import Label, Task
from askwell_desktop.session.jobs import Job
from askwell_desktop.session.session import Session

AHEAD = 12
"""Questions are read ahead in the background, so a key press never waits for a model."""
LOW = 8


class Feed:
    def __init__(self, session: Session, changed: Callable[[], object]) -> None:
        """`changed` is called when a question comes to an empty screen, or when it is clear that none will."""
        self.session, self.changed = session, changed
        self.mode = "learn"
        self.upcoming: list[Task] = []
        self.problem = ""
        self.is_loading = False
        self._trail: list[Task] = []
        self._place = 0
        self._passed: set[str] = set()
        self._again = self._is_warm = False
        self._job: Job | None = None
        session.jobs.changed.connect(self._notice_stop)

    @property
    def current(self) -> Task | None:
        return self._trail[self._place] if self._place < len(self._trail) else None

    def restart(self, mode: str, first: Callable[[], Task | None], kept: Task | None) -> None:
        """Forget what was read ahead. `first` runs in the background, and may give a question to begin with.

        The present question, if it is `kept`, stays on the screen meanwhile; and for good, if `first` gives it.
        """
        if mode != self.mode:
            self._trail, self._passed, self._place = [], set(), 0
        self.mode, self.upcoming, self.is_loading = mode, [], True
        del self._trail[self._place + bool(kept) :]

        def begin(task: Task | None) -> None:
            self.is_loading, is_new = False, kept is None or task is not kept
            if is_new:
                self._trail[self._place :] = [task] if task else []
            self.refill()
            if is_new:
                self.changed()

        self._job = None
        self.session.run(lambda _: first(), begin, key="queue", lane="queue", failed=self._fail)

    def advance(self, label: Label | None, *, passed: bool = False) -> None:
        """Leave the present question, which now has this label. One that is `passed` over is not offered again."""
        task = self._trail[self._place]
        self._trail[self._place] = replace(task, label=label)
        self._passed |= {task.question} if passed else set()
        self._place += 1
        self._draw()
        if len(self.upcoming) < LOW:
            self.refill()

    def back(self) -> bool:
        moved = self._place > 0
        self._place -= moved
        return moved

    def refill(self) -> None:
        if self.is_loading:
            self._again = True
            return
        self.is_loading, self._again, self.problem = True, False, ""
        mode, since = self.mode, self._place
        without = self._passed | {task.question for task in self._trail[since:]}

        def arrived(tasks: list[Task]) -> None:
            seen, was_empty = {task.question for task in self._trail[since:]}, self.current is None
            self.upcoming, self.is_loading = [task for task in tasks if task.question not in seen], False
            if tasks and not self._is_warm:
                self._is_warm = True
                gc.freeze()  # Or every full collection would walk the models' objects while a key waits.
            self._draw()
            if self._again:
                self.refill()
            if was_empty:
                self.changed()

        self._job = self.session.run(
            lambda progress: self.session.project.queue.next(mode, AHEAD, without, progress),
            arrived,
            title="Choosing questions" if self.current is None else "",
            key="queue",
            lane="queue",
            failed=self._fail,
        )

    def _draw(self) -> None:
        if self.current is None and self.upcoming:
            self._trail.append(self.upcoming.pop(0))

    def _notice_stop(self) -> None:
        if self._job and self._job.cancelled:
            self._job = None
            self._fail(AskwellError("It was stopped. Choose the queue again to go on."))

    def _fail(self, error: AskwellError) -> None:
        self.is_loading, self.problem = False, str(error)
        if self.current is None:
            self.changed()
