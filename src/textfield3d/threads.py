"""Sharing work among the cores that PyTorch may use. Its operations and our kernels release the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from typing import TypeVar

import torch

T = TypeVar("T")


def in_ranges(work: Callable[[int, int], object], count: int, least: int) -> None:
    """Call `work(start, stop)` at once on ranges that cover `count`. Each starts at a multiple of `least`."""
    cores = torch.get_num_threads()
    step = least * max(-(-count // (least * cores)), 1)
    ranges = ((start, min(start + step, count)) for start in range(step, count, step))
    others = [_pool(os.getpid(), cores).submit(work, *ends) for ends in ranges]
    work(0, min(step, count))
    for other in others:
        other.result()


def in_order(jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Each job's result, with a job on each core. That gets more done than all the cores on each job in turn."""
    jobs, cores, started = iter(jobs), torch.get_num_threads(), deque[Future[T]]()
    first = list(islice(jobs, 2))
    if cores == 1 or len(first) < 2:
        yield from (job() for job in chain(first, jobs))
        return
    try:
        for job in chain(first, jobs):
            started.append(_pool(os.getpid(), cores).submit(job))
            if len(started) >= 2 * cores:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        for unwanted in started:
            unwanted.cancel()


@cache
def _pool(process: int, cores: int) -> ThreadPoolExecutor:
    """Threads in which PyTorch keeps to one core. A forked `process` inherits none of its parent's."""
    pool, all_running = ThreadPoolExecutor(cores), threading.Barrier(cores)

    def use_one_core(_: int) -> None:
        torch.get_num_threads()  # A thread's first use of PyTorch resets its count.
        torch.set_num_threads(1)
        all_running.wait()

    list(pool.map(use_one_core, range(cores)))
    torch.set_num_threads(cores)  # They have also changed what later threads start with.
    return pool
