"""Running a measurement in a process of its own, and reading its time and memory.

A child's peak memory starts at its parent's, so the scripts that report import nothing heavy at their top.
"""

import importlib
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

REFERENCE_MATMUL_SECONDS = 0.85
COMMAND = ("-m", "textfield3d")
_SIDE = 4096
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024
_POLL_SECONDS = 0.2


class Failure(Exception):
    """Why a measurement could not be taken, in one line."""


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measure_machine() -> dict[str, Any]:
    """`matmul` is the median seconds of the reference product. `peaks` has the best FLOPS in each native precision."""
    import torch

    from textfield3d.hardware import fast_dtype

    fast, times = fast_dtype(torch.device("cpu")), {}
    for dtype in dict.fromkeys((torch.float32, fast)):
        square = torch.randn(_SIDE, _SIDE, dtype=dtype)
        times[str(dtype).removeprefix("torch.")] = [seconds(torch.matmul, square, square) for _ in range(5)]
    return {
        "matmul": statistics.median(times["float32"]),
        "peaks": {name: 2 * _SIDE**3 / min(each) for name, each in times.items()},
        "precision": list(times)[-1],
        "threads": torch.get_num_threads(),
    }


class Child:
    """A fresh Python. Leaving the context waits for it, and sets its `seconds` and its `peak` resident memory in GB.

    The peak is the kernel's own record for the largest single process, or the highest `memory()` if that is more.
    """

    def __init__(self, arguments: Sequence[object], status: int = 0, environment: Mapping[str, str] = {}) -> None:
        self.seconds = self.peak = 0.0
        self._status, self._errors, self._start = status, tempfile.TemporaryFile(), time.perf_counter()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            env={**os.environ, **environment},
        )

    def __enter__(self) -> Self:
        return self

    def lines(self) -> Iterator[str]:
        return self._process.stdout

    def memory(self) -> float:
        """The resident GB of it and its descendants now. Pages that they share count once for each."""
        total = 0
        with suppress(psutil.Error):  # A process can end between being listed and being read.
            root = psutil.Process(self._process.pid)
            for process in (root, *root.children(recursive=True)):
                total += process.memory_info().rss
        self.peak = max(self.peak, total / 1e9)
        return total / 1e9

    def stop(self) -> None:
        os.kill(self._process.pid, signal.SIGTERM)  # `Popen.terminate` could reap it, and lose its usage.

    def __exit__(self, kind: type | None, *_: object) -> None:
        if kind:
            self.stop()
        _, status, usage = os.wait4(self._process.pid, 0)
        self.seconds = time.perf_counter() - self._start
        self.peak = max(self.peak, usage.ru_maxrss * _MAXRSS_BYTES / 1e9)
        code = self._process.returncode = os.waitstatus_to_exitcode(status)
        with self._errors, self._process.stdout:
            self._errors.seek(0)
            said = self._errors.read().decode(errors="replace").strip()
        if code != self._status and not kind:
            print(said, file=sys.stderr)
            raise Failure(said.splitlines()[-1] if said and code > 0 else f"a process ended with status {code}")


def run(arguments: Sequence[object], workers: bool = False, **options: Any) -> tuple[str, float, float]:
    """A `Child`'s output, seconds and peak GB. With `workers`, its descendants' memory is polled and added."""
    ended = threading.Event()

    def poll() -> None:
        while not ended.wait(_POLL_SECONDS):
            child.memory()

    with Child(arguments, **options) as child:
        if workers:
            threading.Thread(target=poll, daemon=True).start()
        output = "".join(child.lines())
        ended.set()
    return output, child.seconds, child.peak


def measured(measure: Callable[..., object], *arguments: object, workers: bool = False) -> tuple[Any, float]:
    """What a function of this folder returns in a fresh Python, and the peak GB. Paths reach it as strings."""
    module = Path(measure.__code__.co_filename).stem
    output, _, peak = run([__file__, module, measure.__name__, json.dumps(arguments, default=str)], workers)
    return json.loads(output.splitlines()[-1]), peak


if __name__ == "__main__":
    module, name, given = sys.argv[1:]
    print(json.dumps(getattr(importlib.import_module(module), name)(*json.loads(given))))
