"""Sharing work among the cores. The kernels release the GIL, so plain threads will do."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from itertools import chain, islice
from typing import TypeVar

import torch

T = TypeVar("T")


def in_ranges(work: Callable[[int, int], object], count: int, least: int) -> None:
    """Call `work(start, stop)` on ranges that cover `count`, all at once. Each starts at a multiple of `least`."""
    step = least * max(-(-count // (least * torch.get_num_threads())), 1)
    together(*(partial(work, start, min(start + step, count)) for start in range(0, count, step)))


def together(*jobs: Callable[[], T]) -> list[T]:
    """Each job's result. They run side by side if PyTorch may use several threads here."""
    if len(jobs) < 2 or torch.get_num_threads() == 1 or threading.current_thread().name.startswith(__name__):
        return [job() for job in jobs]
    others = [_pool(os.getpid()).submit(job) for job in jobs[1:]]
    return [jobs[0](), *(other.result() for other in others)]


def in_order(jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Each job's result, with a job on each core. That gets more done than all the cores on each job in turn."""
    jobs, cores, started = iter(jobs), torch.get_num_threads(), deque[Future[T]]()
    first = list(islice(jobs, 2))
    if cores == 1 or len(first) < 2:
        yield from (job() for job in chain(first, jobs))
        return
    pool = ThreadPoolExecutor(cores, initializer=_use_one_thread)
    try:
        for job in chain(first, jobs):
            started.append(pool.submit(job))
            if len(started) > cores:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)  # The workers have changed what later threads start with.


def _use_one_thread() -> None:
    torch.get_num_threads()  # A thread's first use of PyTorch resets its count.
    torch.set_num_threads(1)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """A forked process inherits none of its parent's threads."""
    return ThreadPoolExecutor(thread_name_prefix=__name__)
