"""One mesh as training targets: signed distance, albedo and colour part at points in and around it.

Each object is first stretched, axis by axis, to fill a cube. Swords and doors then get as much of the generator's grid
as crates do, and the legs of all tables lie in the same corners. The generator learns the proportions apart.
"""

from typing import NamedTuple

import numpy as np

from textfield3d.data.options import POINTS
from textfield3d.geometry.colour import to_bytes
from textfield3d.geometry.field import SDF_LIMIT
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.palette import find_palette, nearest_colour
from textfield3d.geometry.solid import Solid

COARSE = 12  # The side of the small SDF grid from which codes are initialised.
_FILL = 0.9  # of the cube's side
_MAX_STRETCH = 4.0

# `cell` indexes a 256^3 lattice on the cube from -0.5 to 0.5, and `sdf` is in 127ths of SDF_LIMIT.
POINT = np.dtype([("cell", "u1", 3), ("sdf", "i1"), ("albedo", "u1", 3), ("part", "u1")])


class Samples(NamedTuple):
    points: np.ndarray  # [count] of POINT, in random order
    coarse: np.ndarray  # [COARSE^3] int8, as `sdf`
    proportions: np.ndarray  # [3]: the scale that undoes the stretch; the largest is 1
    palette: np.ndarray  # [PARTS, 3] sRGB from 0 to 1, commonest first; unused parts repeat the first
    shares: np.ndarray  # [PARTS]: each part's share of the visible surface


def sample_object(mesh: Mesh, count: int = POINTS) -> Samples:
    random = np.random.default_rng(0)
    low, high = mesh.bounds
    longest = (high - low).max()
    if not longest > 0:
        raise ValueError("all its vertices are at one point")
    proportions = np.maximum((high - low) / longest, 1 / _MAX_STRETCH)
    solid = Solid(mesh.centred(_FILL / longest / proportions), random)

    # Most points hug the surface, some explore around it, and the rest keep empty space empty.
    spread = random.choice([0.012, 0.04, np.nan], (count, 1), p=[0.55, 0.3, 0.15])
    near = np.resize(solid.points, (count, 3)) + spread * random.standard_normal((count, 3))
    places = np.where(np.isnan(near), random.random((count, 3)) - 0.5, near)
    cells = np.clip((places + 0.5) * 256, 0, 255).astype(np.uint8)
    grid = np.indices((COARSE,) * 3).reshape(3, -1).T
    queries = np.concatenate([(cells + 0.5) / 256, (grid + 0.5) / COARSE]) - 0.5
    distances, nearest = solid.signed_distances(queries, SDF_LIMIT)
    quantised = np.rint(distances / SDF_LIMIT * 127).astype(np.int8)

    albedo = solid.colours(nearest[:count])
    palette, shares = find_palette(albedo[spread[:, 0] < 0.02][:3000])
    points = np.empty(count, POINT)
    points["cell"], points["sdf"], points["albedo"] = cells, quantised[:count], to_bytes(albedo)
    points["part"] = nearest_colour(albedo, palette[shares > 0])
    return Samples(points, quantised[count:], proportions, palette, shares)
