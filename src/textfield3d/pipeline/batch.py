"""Making all that a prompt file asks for, once, however often the job is started."""

import hashlib
import itertools
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from textfield3d.errors import TextField3DError
from textfield3d.export.formats import EXTENSIONS, Format, find_format
from textfield3d.pipeline.destination import Destination, Made
from textfield3d.pipeline.manifest import Manifest
from textfield3d.pipeline.prompts import read_rows
from textfield3d.pipeline.request import Options, Request, plan

if TYPE_CHECKING:
    from textfield3d.model.binding import Look
    from textfield3d.pipeline.model import Model


class _Job(NamedTuple):
    format: Format
    arguments: dict[str, Any]  # of `plan`

    def planned(self, drawn_seed: int | None) -> list[list[Request]]:
        arguments: dict[str, Any] = {"seed": drawn_seed, **self.arguments}
        return plan(**arguments)


class _Item(NamedTuple):
    id: str
    line: int
    row_seed: int
    candidates: list[Request]
    made: Made | None  # by an earlier run


class Batch:
    """The rows of `path`, checked now. `image`, `count` and `options` hold for whatever a row leaves empty."""

    def __init__(self, path: Path, destination: Destination, image: str | None, count: int, options: Options) -> None:
        if options.get("name"):
            raise TextField3DError(f"one name cannot serve for all of {path}; give it a name column")
        self.destination = destination
        self.manifest = Manifest(destination.folder)
        rows, bad = read_rows(path)
        shared = {name: value for name, value in (options | {"count": count}).items() if value is not None}
        self.jobs: dict[int, _Job] = {}
        named: dict[str, int] = {}
        for line, row in rows.items():
            try:
                job = _job(row | {"image": image}, shared, destination.format)
                firsts = [candidates[0] for candidates in job.planned(0)]
                job.format.check(firsts[0].lods, firsts[0].collider)
                files = [f"{first.name}.{job.format.extension}".casefold() for first in firsts if first.name]
                if taken := next((file for file in files if file in named), None):
                    raise TextField3DError(f"line {named[taken]} already has the name {Path(taken).stem}")
                named |= dict.fromkeys(files, line)
                self.jobs[line] = job
            except TextField3DError as error:
                bad[line] = str(error)
        self.faults = [f"{path} line {line}: {bad[line]}" for line in sorted(bad)]

    def run(self, model: "Model", look: "Look | None") -> Iterator[tuple[Made, bool]]:
        """Each asset, and whether it is new."""
        items, ahead = itertools.tee(self._items(model.source["model_digest"]))
        assets = model.make_all((item.candidates for item in ahead if not item.made), look)
        for item in items:
            if not (made := item.made):
                made = self.destination.write(next(assets), self.jobs[item.line].format)
                self.manifest.add(item.id, item.line, item.row_seed, made)
            yield self.destination.finish(made), not item.made

    def _items(self, model_digest: str) -> Iterator[_Item]:
        seen: Counter[str] = Counter()
        stem = "" if self.destination.is_folder else self.destination.path.stem
        for line, job in self.jobs.items():
            ids = []
            for candidates in job.planned(0):
                wish = candidates[0].record(), len(candidates), "seed" in job.arguments, job.format.name
                key = hashlib.sha256(json.dumps([wish, stem, model_digest]).encode()).hexdigest()[:16]
                seen[key] += 1  # A row that is there twice is wanted twice.
                ids.append(f"{key}-{seen[key]}")
            planned = job.planned(self.manifest.row_seed(ids))
            for id, candidates in zip(ids, planned, strict=True):
                yield _Item(id, line, planned[0][0].seed, candidates, self.manifest.find(id))


def _job(row: dict[str, Any], shared: dict[str, Any], usual: Format) -> _Job:
    if row.keys() & {"mass", "density"}:
        shared = {name: value for name, value in shared.items() if name not in ("mass", "density")}
    arguments = shared | row
    stem, dot, extension = arguments.get("name", "").rpartition(".")
    if dot + extension.lower() in EXTENSIONS:
        arguments = {"format": extension} | arguments | {"name": stem}
    return _Job(find_format(arguments.pop("format", usual.name)), arguments)
