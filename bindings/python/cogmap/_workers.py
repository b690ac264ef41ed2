"""Long calls that answer Ctrl-C.

Python runs signal handlers only on the main thread, and only between bytecodes. So that thread
hands a long call to a helper and waits. If a handler raises, it cancels the helper's call alone.
"""

import os
import threading
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from . import _raw as raw

Value = TypeVar("Value")

POLL_SECONDS = 0.1  # a signal that lands on another thread does not end a wait


def on_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident


class Job(Generic[Value]):
    """One call, made by a helper. The work of its callbacks goes to the thread that waits."""

    def __init__(self, context: raw.cogmap_context, call: Callable[[], Value]) -> None:
        self.context, self.calls = context, [call]
        self.values: list[Value] = []
        self.errors: list[BaseException] = []
        self.requests: SimpleQueue[Callable[[], None] | None] = SimpleQueue()  # None at the end
        self.replies: SimpleQueue[bool] = SimpleQueue()
        self.guard = threading.Lock()  # of the next three
        self.abandoned = self.cancelled = False
        self.calling_thread = 0

    def run(self) -> None:
        with self.guard:
            if self.abandoned:
                return
            self.calling_thread = raw.cogmap_current_thread()
        try:
            self.values.append(self.calls.pop()())
        except BaseException as error:
            self.errors.append(error)
        with self.guard:
            self.calling_thread = 0
            if self.cancelled:
                raw.cogmap_context_cancel_thread(self.context, 0)

    def next_request(self) -> Callable[[], None] | None:
        while True:
            try:
                return self.requests.get(timeout=POLL_SECONDS)
            except Empty:
                continue

    def abandon(self) -> None:
        with self.guard:
            self.abandoned, thread = True, self.calling_thread
            if thread and on_main_thread():
                self.cancelled = True
                raw.cogmap_context_cancel_thread(self.context, thread)
        self.replies.put(False)
        while thread and self.next_request():
            pass
        self.errors.clear()

    def outcome(self) -> Value:
        try:
            Helper.engage(self)
            while work := self.next_request():
                work()
                self.replies.put(True)
        except BaseException:
            self.abandon()
            raise
        if self.errors:
            raise self.errors.pop()
        return self.values.pop()


class Helper(threading.Thread):
    """Kept from one job to the next, since starting a thread takes longer than a small call."""

    def __init__(self) -> None:
        super().__init__(name="cogmap", daemon=True)
        self.inbox: SimpleQueue[Job[Any]] = SimpleQueue()
        self.start()

    @classmethod
    def engage(cls, job: Job[Any]) -> None:
        try:
            helper = idle_helpers.pop()
        except IndexError:
            helper = cls()
        helper.inbox.put(job)

    def run(self) -> None:
        while True:
            self.job = self.inbox.get()
            self.job.run()
            requests = self.job.requests
            del self.job
            idle_helpers.append(self)
            requests.put(None)


idle_helpers: list[Helper] = []
os.register_at_fork(after_in_child=idle_helpers.clear)


class Workers:
    """A context, as the handles made on it hold it."""

    def __init__(self, context: raw.cogmap_context) -> None:
        self.context = context
        self.cancelled = False  # for the loops that run in Python

    def call(self, function: Callable[..., Value], *arguments: Any) -> Value:
        """Make a call that may take long."""
        return self.call_aside(function, *arguments) if on_main_thread() else function(*arguments)

    def call_aside(self, function: Callable[..., Value], *arguments: Any) -> Value:
        """The same for one with callbacks, which must use `delegate`."""
        return Job(self.context, partial(function, *arguments)).outcome()


def delegate(work: Callable[[], None]) -> bool:
    """From a callback: do `work` on the thread that made the call. False if that has raised."""
    helper = threading.current_thread()
    if not isinstance(helper, Helper):
        return False
    helper.job.requests.put(work)
    return helper.job.replies.get()
