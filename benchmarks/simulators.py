"""Tries exported assets in MuJoCo, and times the export. Run it on an otherwise idle machine.

python benchmarks/simulators.py [--seeds N] [--objects N]
"""

import argparse
import itertools
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import mujoco
import numpy as np
import trimesh
from scipy.spatial import ConvexHull, KDTree

import textfield3d
from textfield3d.export.collider import convex_parts
from textfield3d.geometry.mesh import Mesh

FLOOR = '<worldbody><geom name="floor" type="plane" size="0 0 1"/></worldbody>'
KINDS = (
    "armchair, bookshelf, teapot, bathtub, bucket, ladder, dead tree, horse, sword, bicycle, pickup truck, cottage, "
    "desk lamp, barrel, plate, fence, stool, pirate ship, ring, rug, anvil, sofa, bed, crate, bottle, pine tree, "
    "mushroom, rock, bench, wheelbarrow, frying pan, hammer, shield, treasure chest, fox, cactus, banana, guitar, "
    "street light, tent, canoe, tank, helmet, boot, candle, vase, key, toilet, cannon, snowman"
)
UPRIGHT_DEGREES = 1.0
BALL = 0.1  # the radius, as a share of the vessel's narrower side


class Drop(NamedTuple):
    """Heights of the ball's underside, as shares of the vessel's."""

    rest: float  # where it ends
    bottom: float  # where it would touch the visual mesh there; negative if it is over the floor

    @property
    def stayed(self) -> bool:
        return self.bottom >= 0 and self.rest < (1 + self.bottom) / 2


def scene(paths: Sequence[Path], spacing: float = 1.5) -> mujoco.MjSpec:
    """The MJCF or URDF files as free bodies, in rows of ten on a floor."""
    world = mujoco.MjSpec.from_string(f"<mujoco>{FLOOR}</mujoco>")
    for number, path in enumerate(paths):
        frame = world.worldbody.add_frame(pos=[number % 10 * spacing, number // 10 * spacing, 0])
        body = frame.attach_body(mujoco.MjSpec.from_file(str(path)).worldbody.first_body(), "props/")
        if not body.joints:  # A URDF has no joint to the world.
            body.add_freejoint()
    return world


def simulate(model: mujoco.MjModel, seconds: float) -> mujoco.MjData:
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    return data


def tilts(data: mujoco.MjData) -> np.ndarray:
    """Each body's lean in degrees."""
    return np.degrees(np.arccos(data.xmat[1:, 8].clip(-1, 1)))


def drop_ball(path: Path, mesh: Mesh) -> Drop:
    """From just over the middle of the rim."""
    points, (width, height, depth) = mesh.z_up().vertices, np.ptp(mesh.bounds, axis=0)
    rim, radius = points[points[:, 2] > 0.95 * height, :2], BALL * min(width, depth)
    world = scene([path])
    ball = world.worldbody.add_body(pos=[*(rim.min(0) + rim.max(0)) / 2, height + 2 * radius])
    ball.add_freejoint()
    ball.add_geom(size=[radius, 0, 0], density=100)
    model = world.compile()
    data = simulate(model, 3)
    place = data.xpos[-1]
    visual = int(np.flatnonzero(model.geom_contype == 0)[0])
    fall = mujoco.mj_rayMesh(model, data, visual, place, np.array([0.0, 0, -1]))
    return Drop((place[2] - radius) / height, (place[2] - fall) / height if fall >= 0 else -1)


def misfit(mesh: Mesh, hulls: Sequence[Mesh]) -> tuple[float, float]:
    """The mean distance from the collider's outside to the mesh, and the furthest that the mesh sticks out of it."""
    planes = [ConvexHull(hull.vertices).equations for hull in hulls]

    def outside(points: np.ndarray) -> np.ndarray:
        return np.min([(points @ one[:, :3].T + one[:, 3]).max(1) for one in planes], 0)

    true, collider = (trimesh.Trimesh(one.vertices, one.faces, process=False) for one in (mesh, Mesh.join(hulls)))
    size = true.extents.max()
    points, faces = trimesh.sample.sample_surface(collider, 2000, seed=0)
    points = points[outside(points + 0.004 * size * collider.face_normals[faces]) > 0]
    distances, _ = KDTree(trimesh.sample.sample_surface(true, 200_000, seed=0)[0]).query(points)
    return distances.mean() / size, max(outside(mesh.vertices).max(), 0) / size


def report_furniture(model: textfield3d.Model, folder: Path, seeds: int) -> None:
    print("| Prompt | Trial | MJCF | URDF |\n|---|---|---|---|")
    for prompt, size in (("a table", 1.5), ("a chair", 0.9), ("a bowl", 0.2), ("a mug", 0.12)):
        assets = model.generate(prompt, seed=0, count=seeds, size=size, texture_size=256)
        saved = [[asset.save(folder / f"{asset.name}.{kind}") for asset in assets] for kind in ("xml", "urdf")]
        upright = ([tilts(simulate(scene([path]).compile(), 3))[0] < UPRIGHT_DEGREES for path in row] for row in saved)
        trials = {f"stands within {UPRIGHT_DEGREES:g} degree": upright}
        if size < 0.5:
            trials["holds a ball"] = (
                [drop_ball(path, asset.mesh).stayed for path, asset in zip(row, assets, strict=True)] for row in saved
            )
        for trial, rows in trials.items():
            print(f"| {prompt} | {trial} |", *(f"{sum(row)} of {seeds} |" for row in rows), flush=True)


def report_crowd(model: textfield3d.Model, folder: Path, count: int) -> None:
    assets, times = [], []
    for seed, kind in zip(range(count), itertools.cycle(KINDS.split(", "))):
        start = time.perf_counter()
        assets.append(model.generate(f"a {kind}", seed=seed))
        assets[-1].save(folder / f"{assets[-1].name}.xml")
        times.append(time.perf_counter() - start)
    print(
        f"\nPrompt to MJCF on disk, {count} objects: median {statistics.median(times):.2f} s, most {max(times):.2f} s"
    )
    gaps, bulges = 100 * np.array([misfit(asset.mesh, asset.collision_parts) for asset in assets]).T
    single = 100 * np.mean([misfit(asset.mesh, convex_parts(asset.mesh, 1))[0] for asset in assets])
    print(f"Parts: {np.mean([len(asset.collision_parts) for asset in assets]):.1f} on average")
    print(f"Gap from collider to mesh: mean {gaps.mean():.2f}% of the size, worst object {gaps.max():.2f}%")
    print(f"The same with one hull: mean {single:.2f}%")
    print(f"Furthest that a mesh sticks out: median {np.median(bulges):.2f}%, worst object {bulges.max():.2f}%")

    for kind in ("xml", "urdf"):
        paths = [asset.save(folder / f"{asset.name}.{kind}") for asset in assets]
        start = time.perf_counter()
        compiled = scene(paths).compile()
        loaded = time.perf_counter()
        data = simulate(compiled, 2)
        print(
            f"{compiled.nbody - 1} .{kind} files in one scene: loaded in {loaded - start:.1f} s, 2 s simulated in "
            f"{time.perf_counter() - loaded:.1f} s, {sum(one.number for one in data.warning)} warnings, "
            f"{(tilts(data) < 5).sum()} upright within 5 degrees, lowest centre at {data.xipos[1:, 2].min():.3f} m"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="of each piece of furniture and crockery")
    parser.add_argument("--objects", type=int, default=100, help="to time, and to put in one scene")
    options, bundled = parser.parse_args(), textfield3d.load()
    with tempfile.TemporaryDirectory() as scratch:
        report_furniture(bundled, Path(scratch), options.seeds)
        report_crowd(bundled, Path(scratch), options.objects)
