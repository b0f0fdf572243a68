"""Processes that do the work, so that a heavy job holds up no other and can be ended."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from trackcarver.messages.errors import InputError
from trackcarver.web.limits import USE_THE_COMMAND
from trackcarver.web.worker import UnavailableError, Worker

_Result = TypeVar("_Result")

_TICK = 0.02  # seconds between looks at the clock and the client
_GRACE = 2  # seconds that a worker gets to drop a job, before it is ended and replaced
_PATIENCE = 30  # seconds to wait for a free worker


class Workers:
    """A pool that keeps `warm` processes, and grows to `most` while they are all busy.

    Slow jobs leave the last `reserved` to quick ones, and with them one that is ready to start.
    """

    def __init__(
        self, preload: Sequence[str] = (), warm: int = 3, most: int = 8, reserved: int = 2
    ) -> None:
        self._preload, self._warm, self._most, self._reserved = preload, warm, most, reserved
        self._changed = threading.Condition()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False
        self._top_up()

    def run(
        self,
        job: Callable[[], _Result],
        seconds: float,
        unwanted: Callable[[], bool] = lambda: False,
        *,
        quick: bool = False,
    ) -> _Result:
        """What `job` returns or raises. It is ended after `seconds`, or once it is `unwanted`."""
        worker, reusable = self._take(unwanted, quick), False
        try:
            started = last_wanted = time.monotonic()
            worker.pipe.send(job)
            while not worker.pipe.poll(_TICK):
                now = time.monotonic()
                if now - started > seconds:
                    raise InputError(
                        f"This job takes over the page's limit of {seconds:g} s. {USE_THE_COMMAND}"
                    )
                if not unwanted():
                    last_wanted = now
                elif now - last_wanted < _GRACE:
                    worker.drop_job()
                else:
                    raise UnavailableError("Nobody is waiting for this, and it would not stop.")
            result: _Result
            result, error = worker.pipe.recv()
            reusable = True
        except (EOFError, OSError):
            raise UnavailableError(
                f"The work stopped, perhaps for want of memory. {USE_THE_COMMAND}"
            ) from None
        finally:
            self._give_back(worker, reusable)
        if error:
            raise error
        return result

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for worker in (*self._idle, *self._busy):
                worker.end()
            self._idle.clear()

    def _take(self, unwanted: Callable[[], bool], quick: bool) -> Worker:
        allowed = self._most if quick else self._most - self._reserved
        left_ready = 0 if quick else min(self._reserved, 1)
        deadline = time.monotonic() + _PATIENCE
        with self._changed:
            while not (self._closed or unwanted() or time.monotonic() > deadline):
                ready = [worker for worker in self._idle if worker.is_ready()]
                if len(ready) > left_ready and len(self._busy) < allowed:
                    # A worker keeps the parts of its last design, so each stays with its kind.
                    worker = min(reversed(ready), key=lambda each: each.does_quick_jobs != quick)
                    worker.does_quick_jobs = quick
                    self._idle.remove(worker)
                    self._busy.add(worker)
                    self._top_up()
                    return worker
                self._changed.wait(_TICK)
        raise UnavailableError("trackcarver is busy with other tracks. Try again in a moment.")

    def _give_back(self, worker: Worker, reusable: bool) -> None:
        with self._changed:
            self._busy.remove(worker)
            if reusable and not self._closed:
                self._idle.append(worker)
            else:
                worker.end()
            self._top_up()
            self._changed.notify_all()

    def _top_up(self) -> None:
        """Have a spare for each kind of job loaded before it is needed."""
        wanted = min(max(self._warm, len(self._busy) + 2), self._most)
        while not self._closed and len(self._idle) + len(self._busy) < wanted:
            self._idle.append(Worker(self._preload))
