import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh

from textfield3d.geometry.colour import to_srgb
from textfield3d.geometry.mesh import Mesh, area_vectors
from textfield3d.geometry.tetrahedra import triangulate, zero_crossings
from textfield3d.training.settings import resolve_settings

ROOT = Path(__file__).parents[1]


def run_cli(*arguments, cwd=None, **environment):
    command = [sys.executable, "-m", "textfield3d", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | environment)


def small_paper_settings(*configs, **overrides):
    """The paper's recipe, as small as it goes."""
    files = [ROOT / "tests/data/smallest.toml", *(ROOT / f"configs/{name}.toml" for name in configs)]
    return resolve_settings("paper", files, overrides).model_copy(update={"encoder": None})


def assert_one_line_error(result, cause):
    assert result.returncode != 0
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: ")
    assert cause in line


def need(program, present=True):
    """Skips without an outside program, except in CI, which installs them all."""
    if not (present and shutil.which(program)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}, as .ci/run installs it")


def as_mesh(shape, **appearance):
    return Mesh.create(shape.vertices, shape.faces, **appearance)


def welded(vertices, faces):
    positions, index = np.unique(vertices, axis=0, return_inverse=True)
    return trimesh.Trimesh(positions, index[faces], process=False)


def assert_closed(vertices, faces):
    solid = welded(vertices, faces)
    assert solid.is_watertight
    assert solid.is_winding_consistent
    assert solid.volume > 0
    return solid


def surface_colours(mesh, count=2000):
    """Points on the surface, and their sRGB colours."""
    random, areas = np.random.default_rng(0), np.linalg.norm(area_vectors(mesh.vertices, mesh.faces), axis=1)
    place = random.choice(len(areas), count, p=areas / areas.sum()), random.dirichlet(np.ones(3), count)
    return mesh.interpolate(mesh.vertices, *place), to_srgb(mesh.albedo(*place))


def marching_tetrahedra(sdf):
    edges, faces = triangulate(sdf < 0)
    return zero_crossings(np.stack(np.unravel_index(edges.T, sdf.shape)), sdf.ravel()[edges.T]).T, faces


def ball(radius, centre=(0, 0, 0)):
    return lambda points: np.linalg.norm(points - np.array(centre), axis=1) - radius


def box(half):
    return lambda points: (np.abs(points) - np.array(half)).max(1)
