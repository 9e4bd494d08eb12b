import numpy as np
import pytest
import trimesh
from helpers import as_mesh, assert_closed, ball, box, surface_colours
from PIL import Image
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.spatial import KDTree

from benchmarks.meshes import check, overlapping_pairs, silhouette_iou, uv_areas
from textfield3d import read_mesh
from textfield3d.export import glb
from textfield3d.export.bake import bake
from textfield3d.export.decimate import decimate
from textfield3d.export.prop import Prop
from textfield3d.export.sharpen import corner_normals, sharpen
from textfield3d.export.unwrap import unwrap
from textfield3d.geometry.colour import to_srgb
from textfield3d.geometry.mesh import Mesh, Texture, area_vectors, vertex_normals
from textfield3d.geometry.surface import extract_surface
from textfield3d.pipeline.meshing import build_levels


def lumps(seed):
    grid = gaussian_filter(np.random.default_rng(seed).standard_normal((24, 24, 24)), 2.5)
    return lambda points: map_coordinates(grid, (points.T + 0.5) * 23, order=1)


def spiral_ramp(points):
    x, y, z = points.T
    height = (y - np.arctan2(z, x) / (2 * np.pi) * 0.3 + 0.15) % 0.3 - 0.15
    return np.maximum.reduce([np.abs(height) - 0.04, np.abs(np.hypot(x, z) - 0.3) - 0.12, np.abs(y) - 0.42])


def sieve(points):
    holes = 0.018 - np.hypot(*((points[:, [0, 2]] + 0.05) % 0.1 - 0.05).T)
    return np.maximum(box((0.45, 0.03, 0.45))(points), holes)


def coin(points):
    return np.maximum(np.hypot(points[:, 0], points[:, 2]) - 0.45, np.abs(points[:, 1]) - 0.015)


def hoop(points):
    return np.hypot(np.hypot(points[:, 0], points[:, 2]) - 0.42, points[:, 1]) - 0.03


SHAPES = [ball(0.4), box((0.45, 0.025, 0.025)), lumps(0), spiral_ramp, coin, hoop]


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


@pytest.mark.parametrize("budget", [50, 200])
def test_handles_go_when_the_budget_has_no_room_for_them(budget):
    dense = assert_closed(*extract_surface(sieve, 64))
    assert dense.euler_number < -100
    vertices, faces = decimate(dense.vertices, dense.faces, budget)
    solid = assert_closed(vertices.astype(np.float32), faces)
    assert (len(faces), solid.body_count) == (budget, 1)
    assert silhouette_iou(as_mesh(solid), as_mesh(dense)) > 0.75


def test_pieces_go_smallest_first_when_the_budget_has_no_room_for_them():
    balls = [trimesh.creation.icosphere(1, 1 + n / 10).apply_translation((5 * n, 0, 0)) for n in range(8)]
    row = trimesh.util.concatenate(balls)
    solid = assert_closed(*decimate(row.vertices, row.faces, 20))
    assert (len(solid.faces), solid.body_count) == (20, 5)
    assert solid.vertices[:, 0].min() > 12


@pytest.mark.parametrize("prompt", ["a bicycle", "a barrel", "a ladder"])
def test_levels_meet_their_budgets_and_keep_the_silhouette(model, prompt):
    levels = build_levels(model.generator.sample(model.embed(prompt), 0, 0), 3200, 256, 1.0, 7)
    for level, budget in zip(levels, 3200 >> np.arange(7), strict=True):
        assert all(check(level, budget).values())
        assert len(level.faces) > 0.9 * budget
        assert budget < 200 or silhouette_iou(level, levels[0]) > 0.75


def test_a_thin_object_gets_a_finer_grid_for_a_large_budget(model):
    assert len(model.generate("a pencil", seed=0, faces=60_000, texture_size=128).mesh.faces) == 60_000


def test_texture_seeds_share_vertices_and_uvs(model):
    first, second = (model.generate("a teapot", seed=0, texture_seed=n, faces=500).mesh for n in (1, 2))
    for name in ("vertices", "faces", "uvs"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name))
    assert (first.textures[0].pixels != second.textures[0].pixels).any()


def test_the_overlap_measure_sees_a_sliver_of_overlap_but_not_a_shared_edge():
    halves = np.array([[(0, 0), (0, 1), (1, 0)], [(1, 1), (1, 0), (0, 1)]], float)
    assert overlapping_pairs(halves) == 0
    halves[1] -= 1e-6
    assert overlapping_pairs(halves) == 1


@pytest.mark.parametrize("field", SHAPES)
@pytest.mark.parametrize("budget", [500, 5000])
@pytest.mark.parametrize("size", [64, 1024])
def test_atlas_is_full_and_even_and_has_no_overlap(field, budget, size):
    vertices, faces = decimate(*extract_surface(field, 48), budget)
    atlas = unwrap(vertices, faces, size)
    np.testing.assert_array_equal(atlas.source[atlas.faces], faces)
    assert 0 < atlas.uvs.min() < atlas.uvs.max() < 1
    assert not overlapping_pairs(atlas.uvs[atlas.faces])
    flat, solid = uv_areas(atlas.uvs[atlas.faces]), np.linalg.norm(area_vectors(vertices, faces), axis=1)
    assert size < 1024 or flat.sum() > 0.55
    density = flat / solid / (flat.sum() / solid.sum())
    assert density.min() > 0.29
    assert solid[np.abs(density - 1) < 0.3].sum() > 0.9 * solid.sum()


def edge_points(vertices, atlas, seams):
    """Places in space and in the texture, and their charts, along the edges that are seams or those that are not."""
    ends = np.stack([atlas.faces, np.roll(atlas.faces, 1, 1)], -1).reshape(-1, 2)
    edges, firsts, counts = np.unique(np.sort(ends), axis=0, return_index=True, return_counts=True)
    chosen, along = (counts == 1) == seams, np.linspace((0, 1), (1, 0), 24)
    points, uvs = (np.concatenate(along @ values[edges[chosen]]) for values in (vertices[atlas.source], atlas.uvs))
    return points, uvs, atlas.charts[firsts[chosen] // 3].repeat(len(along))


@pytest.mark.parametrize("field", SHAPES)
def test_gutters_keep_other_places_out_of_mipmaps(field):
    vertices, faces = decimate(*extract_surface(field, 48), 2000)
    atlas = unwrap(vertices, faces, 1024)
    points, uvs, charts = edge_points(vertices, atlas, seams=True)
    first, second = KDTree(uvs).query_pairs(3.999 / 1024, p=np.inf, output_type="ndarray").T
    np.testing.assert_array_equal(charts[first], charts[second])
    assert np.linalg.norm(points[first] - points[second], axis=1).max() < 0.08  # No chart curls round to meet itself.

    pixels = bake(atlas, vertices[atlas.source], lambda points: points + 0.5, 1 / 64)
    for level, allowed in enumerate((0.002, 0.002, 0.2)):
        texture = Texture(np.asarray(Image.fromarray(pixels).reduce(2**level)), ("clamp", "clamp"))
        at_seams, inside = (
            np.abs(to_srgb(texture.sample(uvs)) - (points + 0.5)).max(1)
            for points, uvs, _ in (edge_points(vertices, atlas, seams) for seams in (True, False))
        )
        assert np.quantile(at_seams, 0.99) < np.quantile(inside, 0.99) + allowed
        assert at_seams.mean() < inside.mean() + allowed / 10


def spots(points):
    return (np.sin(60 * points).prod(1, keepdims=True) > 0.5) * np.array([0.9, 0.2, 0.5])


def grain(points):
    return 0.5 + 0.5 * np.sin(300 * points + 3 * np.sin(90 * points[:, ::-1]))


@pytest.mark.parametrize(("colour", "detail", "most_read"), [(spots, 1 / 64, 0.3), (grain, 1 / 256, 1)])
def test_baking_on_a_lattice_matches_reading_every_texel(colour, detail, most_read):
    vertices, faces = decimate(*extract_surface(ball(0.3), 32), 1000)
    atlas = unwrap(vertices, faces, 1000)

    def baked(detail):
        read = []
        pixels = bake(atlas, vertices[atlas.source], lambda points: read.append(len(points)) or colour(points), detail)
        return pixels.astype(int), sum(read)

    (quick, few), (full, every) = baked(detail), baked(0.0)
    assert (np.abs(quick - full).max(2) > 4).mean() < 0.002
    assert few <= most_read * every


def test_baked_colours_survive_the_file(tmp_path):
    vertices, faces = decimate(*extract_surface(lumps(1), 32), 1500)
    atlas = unwrap(vertices, faces, 512)
    normals, vertices = vertex_normals(vertices, faces)[atlas.source], vertices[atlas.source]
    texture = Texture(bake(atlas, vertices, lambda points: points + 0.5, 1 / 64))
    mesh = Mesh.create(vertices, atlas.faces, normals=normals, uvs=atlas.uvs, texture=texture)
    (tmp_path / "a.glb").write_bytes(glb.encode(Prop("lumps", (mesh,), (), {}, 1, 1), "a").main)

    points, colours = surface_colours(read_mesh(tmp_path / "a.glb"), 20_000)
    assert np.abs(colours - (points + 0.5)).max() < 0.015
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
