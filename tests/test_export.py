import numpy as np
import pytest
import trimesh
from helpers import assert_closed, ball, box, surface_colours
from scipy.ndimage import gaussian_filter, map_coordinates

from textfield3d import read_mesh
from textfield3d.export import glb
from textfield3d.export.bake import bake
from textfield3d.export.decimate import decimate
from textfield3d.export.prop import Prop
from textfield3d.export.sharpen import corner_normals, sharpen
from textfield3d.export.unwrap import unwrap
from textfield3d.geometry.mesh import Mesh, Texture, vertex_normals
from textfield3d.geometry.rasteriser import rasterise
from textfield3d.geometry.surface import extract_surface


def lumps(seed):
    grid = gaussian_filter(np.random.default_rng(seed).standard_normal((24, 24, 24)), 2.5)
    return lambda points: map_coordinates(grid, (points.T + 0.5) * 23, order=1)


def spiral_ramp(points):
    x, y, z = points.T
    height = (y - np.arctan2(z, x) / (2 * np.pi) * 0.3 + 0.15) % 0.3 - 0.15
    return np.maximum.reduce([np.abs(height) - 0.04, np.abs(np.hypot(x, z) - 0.3) - 0.12, np.abs(y) - 0.42])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("budget", [601, 3000])
def test_decimation_meets_the_budget_and_keeps_topology(seed, budget):
    before = assert_closed(*extract_surface(lumps(seed), 32))
    after = assert_closed(*decimate(before.vertices, before.faces, budget))
    assert budget - 2 < len(after.faces) <= budget
    assert after.euler_number == before.euler_number
    assert after.volume == pytest.approx(before.volume, rel=0.05)


def test_decimation_keeps_a_box_square():
    solid = assert_closed(*decimate(*extract_surface(box((0.31, 0.21, 0.11)), 48), 200))
    assert solid.volume == pytest.approx(8 * 0.31 * 0.21 * 0.11, rel=0.02)


def test_decimation_stops_at_a_tetrahedron():
    sphere = trimesh.creation.icosphere(1)
    assert len(decimate(sphere.vertices, sphere.faces, 2)[1]) == 4


@pytest.mark.parametrize("field", [ball(0.4), lumps(0), spiral_ramp])
def test_atlas_has_no_overlap_and_little_stretch(field):
    vertices, faces = decimate(*extract_surface(field, 48), 2000)
    atlas = unwrap(vertices, faces, 512)
    np.testing.assert_array_equal(atlas.source[atlas.faces], faces)
    assert 0 < atlas.uvs.min() < atlas.uvs.max() < 1

    flat = np.column_stack([atlas.uvs, np.zeros(len(atlas.uvs))])
    first, last = rasterise(flat, atlas.faces, 512).face, rasterise(flat, atlas.faces[::-1], 512).face
    assert (first != len(faces) - 1 - last)[first >= 0].mean() < 1e-4
    assert (first >= 0).mean() > 0.3
    density = (
        trimesh.Trimesh(flat, atlas.faces, process=False).area_faces
        / trimesh.Trimesh(vertices, faces, process=False).area_faces
    )
    assert density.min() > 0.19 * density.max()


def test_baked_colours_survive_the_file(tmp_path):
    vertices, faces = decimate(*extract_surface(lumps(1), 32), 1500)
    atlas = unwrap(vertices, faces, 512)
    normals, vertices = vertex_normals(vertices, faces)[atlas.source], vertices[atlas.source]
    texture = Texture(bake(atlas, vertices, lambda points: points + 0.5))
    mesh = Mesh.create(vertices, atlas.faces, normals=normals, uvs=atlas.uvs, texture=texture)
    (tmp_path / "a.glb").write_bytes(glb.encode(Prop("lumps", (mesh,), (), {}, 1, 1), "a").main)

    points, colours = surface_colours(read_mesh(tmp_path / "a.glb"), 20_000)
    # Where a chart curls round to touch itself, filtering mixes a texel or two of its ends.
    assert np.quantile(np.abs(colours - (points + 0.5)).max(1), 0.999) < 0.01
    other = trimesh.load_mesh(tmp_path / "a.glb", process=False)
    errors = np.abs(other.visual.to_color().vertex_colors[:, :3] / 255 - (other.vertices + 0.5)).max(1)
    assert np.quantile(errors, 0.99) < 0.02


def test_sharpening_flattens_a_rippled_box_and_leaves_a_ball_round():
    half = np.array([0.31, 0.21, 0.26])
    vertices, faces = extract_surface(lambda points: box(half)(points) + 0.003 * np.sin(110 * points).sum(1), 32)
    sharp = sharpen(vertices, faces, 0.008)
    assert np.linalg.norm(sharp - vertices, axis=1).max() <= 0.008 + 1e-9
    top = (vertices[:, 1] > 0) & (np.abs(vertices[:, [0, 2]]) < 0.2).all(1)
    assert sharp[top, 1].std() < 0.5 * vertices[top, 1].std()

    vertices, faces = decimate(*extract_surface(ball(0.4), 40), 2000)
    np.testing.assert_allclose(np.linalg.norm(sharpen(vertices, faces, 0.008), axis=1), 0.4, atol=0.003)


def test_normals_are_sharp_on_a_rim_and_smooth_round_a_side():
    can = trimesh.creation.cylinder(1, 2, sections=24)
    normals, on_lids = corner_normals(can.vertices, can.faces), np.abs(can.face_normals[:, 2]) > 0.5
    np.testing.assert_allclose(np.abs(normals[on_lids, :, 2]), 1)
    np.testing.assert_allclose(normals[~on_lids], can.triangles[~on_lids] * (1, 1, 0), atol=0.05)
