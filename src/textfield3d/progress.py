"""Progress bars on standard error."""

import os
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

T = TypeVar("T")


def is_follower() -> bool:
    """Whether this is one of the processes of a distributed job that leave the talking to the first."""
    return os.environ.get("RANK", "0") != "0"


def track(items: Iterable[T], label: str, total: int, completed: int = 0) -> Iterator[T]:
    """`items`, with a bar that shows only on a terminal."""
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not console.is_terminal or completed >= total or is_follower()
    with Progress(*columns, console=console, disable=hidden, redirect_stdout=False, refresh_per_second=2) as bar:
        task = bar.add_task(label, total=total, completed=completed)
        for item in items:
            yield item
            bar.advance(task)
