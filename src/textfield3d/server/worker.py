"""One thread runs the model, and requests wait for it in a bounded queue."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from fastapi import HTTPException, Request, Response
from starlette.requests import ClientDisconnect

from textfield3d.errors import TextField3DError
from textfield3d.pipeline.model import Model
from textfield3d.server.guard import refusal

PLACES = 32  # for requests that are arriving, waiting or being made

Job = Callable[[Model], Response]


class Worker:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.taken = 0  # of the places; only the event loop changes it
        self._jobs: SimpleQueue[tuple[Job, Future[Response]]] = SimpleQueue()
        self._job_seconds = 1.0  # a moving average
        self._stopping = False

    @contextmanager
    def place(self) -> Iterator[None]:
        """It is taken before a body is read, so that the bodies held are bounded too."""
        if self.taken >= PLACES:
            wait = math.ceil(self._job_seconds * PLACES / 4)  # By then, a quarter of them should be free.
            raise HTTPException(429, f"the queue is full; try again in {wait} s", {"Retry-After": str(wait)})
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1

    async def run(self, job: Job, request: Request) -> Response:
        """What `job` returns in its turn. It is skipped if the client of `request`, whose body is read, goes first."""
        future: Future[Response] = Future()
        self._jobs.put((job, future))
        done, gone = asyncio.wrap_future(future), asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait((done, gone), return_when=asyncio.FIRST_COMPLETED)
            if not done.done():
                raise ClientDisconnect
            return done.result()
        finally:
            done.cancel()
            gone.cancel()

    def work(self) -> None:
        """Do jobs on the calling thread until `stop`, and then turn away those that still wait."""
        while not (self._stopping and self._jobs.empty()):
            with suppress(Empty):
                self._do(*self._jobs.get(timeout=0.2))

    def stop(self) -> None:
        self._stopping = True

    def _do(self, job: Job, future: Future[Response]) -> None:
        if not future.set_running_or_notify_cancel():
            return
        start = time.monotonic()
        try:
            future.set_result(refusal(503, "the server is stopping") if self._stopping else job(self.model))
        except TextField3DError as error:
            # In the future, its traceback would be part of a cycle, and keep a half-decoded picture until a collection.
            future.set_result(refusal(400, str(error)))
        except Exception as error:
            future.set_exception(error)
        self._job_seconds += (time.monotonic() - start - self._job_seconds) / 8
