"""Sharing a run's minutes among its stages, and saying how it is getting on."""

import time
from collections.abc import Callable

import numpy as np

from textfield3d.team import Team
from textfield3d.training.checkpoint import Run

# Relative, among the stages of a run. Making the pictures for the bind stage counts as one.
_SHARES = {"fit": 0.7, "map": 0.3, "distil": 0.02, "adversarial": 0.3, "bind": 0.06, "pictures": 0.12}
# An adapter learns through layers that are trained already, and each new object has a unit of the mapping to itself.
_ADAPTED_SHARES = {"fit": 0.34, "map": 0.18}
_USED = 0.95  # A step's time varies.
_ENDING_SECONDS, _ENDING_SHARE = 25, 0.15  # for sheets and for saving: whichever is less
_LEAST_SHARE = 0.25  # of the minutes is trained, however long preparing took
_REPORT_SECONDS = 30


def pace(work: Callable[[int], object], minutes: float, team: Team) -> float:
    """The seconds that `work` takes, once it is warm."""
    times = [time.perf_counter()]
    while team.gather(len(times) < 5 or times[-1] - times[2] < min(3, minutes / 5))[0]:
        work(len(times))
        times.append(time.perf_counter())
    return float(np.median(np.diff(times)))


def fill(minutes: float, spent_seconds: float, paces: dict[str, float], adapts: bool) -> dict[str, int]:
    """How many steps of each of the `paces`, in seconds, fill what is left of `minutes`."""
    whole = 60 * minutes
    left = max(_USED * (whole - spent_seconds - min(_ENDING_SECONDS, _ENDING_SHARE * whole)), _LEAST_SHARE * whole)
    shares = _SHARES | (_ADAPTED_SHARES if adapts else {})
    total = sum(shares[name] for name in paces)
    return {name: max(1, int(left * shares[name] / total / seconds)) for name, seconds in paces.items()}


class Reporter:
    """Says now and then how far a stage has come. A run with minutes knows how long its later stages will take."""

    def __init__(self, say: Callable[[str], object], run: Run, name: str) -> None:
        self.say, self.name, self.first, self.steps = say, name, run.done[name], run.steps[name]
        later = list(run.steps)[list(run.steps).index(name) + 1 :]
        counts = {stage: run.steps[stage] for stage in later} | {"pictures": run.pictures * ("bind" in later)}
        self.after = sum(run.paces.get(stage, 0) * count for stage, count in counts.items())
        self.scope = "" if run.paces or not later else " in this stage"
        self.began = self.said = time.monotonic()

    def reached(self, done: int) -> None:
        now = time.monotonic()
        if now - self.said > _REPORT_SECONDS:
            self.said = now
            left = (now - self.began) / (done - self.first) * (self.steps - done) + self.after
            self.say(f"Stage {self.name}: step {done:,} of {self.steps:,}, {left / 60:.1f} min left{self.scope}")
