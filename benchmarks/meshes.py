"""Checks saved GLB files and their atlases over many prompts, and fails if one is broken. It needs Node.js and
`npm install --prefix tests/consumers`, for Khronos' validator.

python benchmarks/meshes.py [--prompts FILE] [--count 200]
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import trimesh

import textfield3d
from textfield3d.errors import UnfamiliarPromptWarning
from textfield3d.geometry.camera import Camera
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.rasteriser import rasterise
from textfield3d.pipeline.prompts import read_prompts

BUDGETS = (500, 5000)
WANTED_USE = 0.55
VALIDATOR = Path(__file__).parents[1] / "tests/consumers/validate.js"
VIEWS = ((10, 10), (80, 15), (30, 45), (140, 30), (230, -25), (300, 70))  # azimuth and elevation
LOOKS = ("a", "a red", "a wooden", "a tall", "a small blue", "an old", "a wide green")
THINGS = """anvil, backpack, banana, bathtub, bed, bench, boot, bottle, bowl, bridge, broom, bucket, bus, cactus, cake,
candlestick, cannon, canoe, castle tower, cat, chess knight, coat rack, cow, crab, crane, crown, deer, desk lamp, door,
dragon, drum, fern, fire hydrant, fish, fishing rod, fork, fountain, gate, gear, guitar, hammer, hat, helicopter, key,
lantern, laptop, motorcycle, mug, mushroom, pair of glasses, palm tree, piano, pizza, plate, playground swing, rake,
robot, rock, shield, sofa, spear, staircase, street sign, tent, tractor, treasure chest, umbrella, wagon wheel, well,
wheelbarrow, windmill"""


def built_in_prompts() -> list[str]:
    """Every look with every thing, since their numbers have no common factor."""
    things = [thing.strip() for thing in THINGS.split(",")]
    return [f"{LOOKS[n % len(LOOKS)]} {things[n % len(things)]}" for n in range(len(LOOKS) * len(things))]


def uv_areas(corners: np.ndarray) -> np.ndarray:
    """[F], of `corners` [F, 3, 2]. A mirrored face's is negative."""
    (ax, ay), (bx, by) = (corners[:, 1:] - corners[:, :1]).astype(np.float64).transpose(1, 2, 0)
    return (ay * bx - ax * by) / 2


def overlapping_pairs(corners: np.ndarray) -> int:
    """How many pairs of `corners` [F, 3, 2] no edge separates, to within a ten-millionth of the texture's side."""
    corners = corners[corners[..., 0].min(1).argsort()].astype(np.float64)
    low, high = corners.min(1), corners.max(1)
    pairs = [
        (face, face + 1 + other)
        for face, end in enumerate(np.searchsorted(low[:, 0], high[:, 0]))
        for other in np.flatnonzero((low[face + 1 : end, 1] < high[face, 1]) & (high[face + 1 : end, 1] > low[face, 1]))
    ]
    both = corners[np.array(pairs, int).reshape(-1, 2)]
    edges = (both - np.roll(both, 1, 2)).reshape(-1, 6, 2)
    axes = edges[..., ::-1] * (1, -1) / np.linalg.norm(edges, axis=2, keepdims=True).clip(1e-30)
    shadows = np.einsum("ptkc,pac->ptak", both, axes)
    return int(((shadows.max(3).min(1) - shadows.min(3).max(1)).min(1) > 1e-7).sum())


def silhouette_iou(mesh: Mesh, reference: Mesh) -> float:
    """The mean over several views, in the frame of `reference`."""
    centre, radius = reference.bounds.mean(0), np.linalg.norm(np.ptp(reference.bounds, axis=0)) / 2
    cameras = [Camera(*view, radius, fov_degrees=0) for view in VIEWS]
    first, second = (
        np.stack([rasterise(camera.project(one.vertices - centre), one.faces, 256).face >= 0 for camera in cameras])
        for one in (mesh, reference)
    )
    return float(((first & second).sum((1, 2)) / (first | second).sum((1, 2))).mean())


def check(mesh: Mesh, budget: int) -> dict[str, bool]:
    """`mesh` comes from a file, so its positions are float32."""
    solid, corners = trimesh.Trimesh(*mesh.welded(), process=False), mesh.uvs[mesh.faces]
    return {
        "Closed, welded at equal float32 positions": solid.is_watertight,
        "Closed, welded by trimesh": trimesh.Trimesh(mesh.vertices, mesh.faces).is_watertight,
        "Consistently wound": solid.is_winding_consistent,
        "Positive volume": solid.volume > 0,
        "No degenerate triangle": solid.nondegenerate_faces().all(),
        "Unit normals": np.allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-4),
        "Within the face budget": len(mesh.faces) <= budget,
        "No overlap in the atlas": not overlapping_pairs(corners),
        "No mirrored face in the atlas": uv_areas(corners).min() > 0,
    }


def validate(path: Path) -> bool:
    (issues,) = json.loads(subprocess.check_output(["node", VALIDATOR, path]))
    return not issues["numErrors"] and not issues["numWarnings"]


def report(prompts: list[str], folder: Path) -> bool:
    """Whether every mesh is sound. A prompt's seed is its place in the list."""
    model, path = textfield3d.load(), folder / "asset.glb"
    checks, faces, uses = ({budget: [] for budget in BUDGETS} for _ in range(3))
    ious = []
    for seed, prompt in enumerate(prompts):
        meshes = []
        for budget in BUDGETS:
            mesh = textfield3d.read_mesh(model.generate(prompt, seed=seed, faces=budget).save(path))
            passed = check(mesh, budget) | {"Khronos' validator: no error or warning": validate(path)}
            for name in (name for name in passed if not passed[name]):
                print(f"{prompt!r}, seed {seed}, {budget} faces: fails '{name}'", file=sys.stderr)
            checks[budget].append(passed)
            faces[budget].append(len(mesh.faces))
            uses[budget].append(uv_areas(mesh.uvs[mesh.faces]).sum())
            meshes.append(mesh)
        ious.append(silhouette_iou(*meshes))

    def row(name: str, cells: list[str]) -> None:
        print(f"| {name} | {' | '.join(cells)} |")

    def spread(values: list[float], form: str) -> str:
        return ", ".join(format(value, form) for value in np.quantile(values, (0, 0.05, 0.5)))

    row(f"{len(prompts)} prompts and seeds", [f"{budget:,} faces" for budget in BUDGETS])
    print("|---" * (1 + len(BUDGETS)) + "|")
    for name in passed:
        row(name, [f"{sum(one[name] for one in checks[budget])} of {len(prompts)}" for budget in BUDGETS])
    row("Faces: least, 5th percentile, median", [spread(faces[budget], ".0f") for budget in BUDGETS])
    row("Texture used: least, 5th percentile, median", [spread(uses[budget], ".1%") for budget in BUDGETS])
    enough = [np.mean(np.array(uses[budget]) >= WANTED_USE) for budget in BUDGETS]
    row(f"Assets that use {WANTED_USE:.0%} or more", [f"{share:.1%}" for share in enough])
    row(f"Silhouette IoU with {BUDGETS[1]:,} faces: least, 5th percentile, median", [spread(ious, ".3f"), ""])
    return all(all(one.values()) for budget in BUDGETS for one in checks[budget])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompts", type=Path, help="a file with one prompt a line (default: built-in word lists)")
    parser.add_argument("--count", type=int, default=200, help="a shorter list is repeated with new seeds")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("the count must be 1 or more")
    listed = read_prompts(options.prompts) if options.prompts else built_in_prompts()
    chosen = list(itertools.islice(itertools.cycle(listed), options.count))
    warnings.simplefilter("ignore", UnfamiliarPromptWarning)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not report(chosen, Path(scratch)))
