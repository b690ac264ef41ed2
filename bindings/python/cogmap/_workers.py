"""Long calls that answer Ctrl-C.

Python runs signal handlers only on the main thread, and only between bytecodes. So that thread
hands a long call to a helper and waits. If a handler raises, it cancels the helper's call alone.
"""

import contextlib
import queue
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from . import _raw as raw

Value = TypeVar("Value")

POLL_SECONDS = 0.1  # a signal that lands on another thread does not end a wait


def on_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident


class Helper(threading.Thread, Generic[Value]):
    """Makes one call, and passes the work of its callbacks to the thread that waits for it."""

    def __init__(self, context: raw.cogmap_context, call: Callable[[], Value]) -> None:
        super().__init__(name="cogmap", daemon=True)
        self.context, self.call = context, call
        self.requests: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self.values: list[Value] = []
        self.errors: list[BaseException] = []
        self.guard = threading.Lock()  # of the next three
        self.abandoned = self.cancelled = False
        self.calling_thread = 0

    def run(self) -> None:
        with self.guard:
            if self.abandoned:
                return
            self.calling_thread = raw.cogmap_current_thread()
        try:
            self.values.append(self.call())
        except BaseException as error:
            self.errors.append(error)
        with self.guard:
            self.calling_thread = 0
            if self.cancelled:
                raw.cogmap_context_cancel_thread(self.context, 0)
        self.requests.put(None)

    def delegate(self, work: Callable[[], None]) -> bool:
        """Have the waiting thread do some work. False if it has given up on the call."""
        self.requests.put(work)
        return self.replies.get()

    def next_request(self) -> Callable[[], None] | None:
        while True:
            with contextlib.suppress(queue.Empty):
                return self.requests.get(timeout=POLL_SECONDS)

    def abandon(self) -> None:
        with self.guard:
            self.abandoned, thread = True, self.calling_thread
            if thread and on_main_thread():
                self.cancelled = True
                raw.cogmap_context_cancel_thread(self.context, thread)
        self.replies.put(False)
        if thread:
            self.join()
        self.errors.clear()

    def outcome(self) -> Value:
        try:
            self.start()
            while work := self.next_request():
                work()
                self.replies.put(True)
        except BaseException:
            self.abandon()
            raise
        self.join()
        if self.errors:
            raise self.errors.pop()
        return self.values.pop()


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
        return Helper(self.context, lambda: function(*arguments)).outcome()


def delegate(work: Callable[[], None]) -> bool:
    """From a callback: do `work` on the thread that made the call, where it may raise."""
    helper = threading.current_thread()
    return isinstance(helper, Helper) and helper.delegate(work)
