"""`prepare`, whole but for its embeddings, at two numbers of objects and two of triangles."""

import tempfile
from pathlib import Path

from commands import batch
from harness import Failure, measured, seconds
from report import Bench, target_row
from steps import watch

_MOST_OBJECTS = 1000
_RINGS = 20  # enough for `prepare` to use its workers
_RING_TRIANGLES = 20_000
_LINEAR = 11  # Ten times the work may take this many times as long, since a timing varies by a tenth.


def meshes(bench: Bench) -> list[Path]:
    """Those given, or else the generated ones."""
    folder = bench.assets or batch(bench).folder
    if len(found := sorted(folder.resolve().rglob("*.glb"))) < 10:
        raise Failure(f"{folder} has fewer than 10 GLB files")
    return found


def asset_folder(bench: Bench, count: int) -> Path:
    """Links to at most `count` of the `meshes`, spread evenly, under one name so that there is little to embed."""
    found, folder = meshes(bench), Path(tempfile.mkdtemp(dir=bench.scratch))
    count = min(count, len(found))
    for number in range(count):
        (folder / f"crate_{number}.glb").symlink_to(found[number * len(found) // count])
    return folder


def write_rings(scratch: str, count: int, triangles: int) -> str:
    """A folder of rings, no two of one thickness."""
    import trimesh

    folder = tempfile.mkdtemp(dir=scratch)
    for number in range(count):
        ring = trimesh.creation.torus(1, 0.1 + 0.6 * number / count, triangles // 200, 100)
        ring.export(f"{folder}/ring_{number}.glb")
    return folder


def measure_prepare(warm_up: str, source: str) -> float:
    """Seconds, once the workers have started. Their start would hide how the rest grows."""
    from textfield3d.data.prepare import prepare

    def timed(folder: str) -> float:
        with tempfile.TemporaryDirectory() as output:
            embedding.clear()
            return seconds(prepare, Path(folder), Path(output)) - sum(call.seconds for call in embedding)

    embedding = watch("textfield3d.data.embeddings.embed_texts")
    timed(warm_up)
    return timed(source)


def _linear_row(what: str, small: float, large: float) -> None:
    work = f"`prepare`'s time for ten times the {what}"
    target_row(work, f"linear, {_LINEAR} x at most", f"{large / small:.1f} x", met=large <= _LINEAR * small)


def report_prepare(bench: Bench) -> None:
    def rings(count: int, triangles: int) -> str:
        return measured(write_rings, bench.scratch, count, triangles)[0]

    def timed(work: str, least: float | None, source: Path | str, count: int) -> float:
        duration, peak = measured(measure_prepare, warm_up, source, workers=True)
        bench.rate_row(f"`prepare` after start-up, without embeddings, {count:,} {work}", least, count / duration, peak)
        return duration

    warm_up, few = rings(_RINGS, 1000), min(bench.count(_MOST_OBJECTS), len(meshes(bench))) // 10
    kind = "objects" if bench.assets else "generated objects"
    _linear_row("objects", *(timed(kind, 10, asset_folder(bench, count), count) for count in (few, 10 * few)))
    count, sizes = bench.count(_RINGS), (_RING_TRIANGLES, 10 * _RING_TRIANGLES)
    _linear_row("triangles", *(timed(f"rings of {n:,} triangles", None, rings(count, n), count) for n in sizes))
