import numpy as np
import pytest
import trimesh
from helpers import as_mesh, assert_closed, ball, box, marching_tetrahedra

from textfield3d.geometry.camera import Camera
from textfield3d.geometry.colour import to_linear, to_srgb
from textfield3d.geometry.cubes import marching_cubes
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.rasteriser import rasterise
from textfield3d.geometry.solid import MIN_THICKNESS, Solid
from textfield3d.geometry.surface import extract_surface
from textfield3d.geometry.views import render


def test_srgb_round_trip():
    values = np.linspace(0, 1, 256)
    np.testing.assert_allclose(to_srgb(to_linear(values)), values, atol=1e-6)
    assert to_linear(np.array(0.5)) == pytest.approx(0.214, abs=1e-3)


@pytest.mark.parametrize("fov", [0, 40])
def test_rasteriser_agrees_with_ray_casting(fov):
    size, camera = 24, Camera(70, 20, 1, fov)
    vertices = np.random.default_rng(0).uniform(-0.7, 0.7, (60, 3))
    faces = np.arange(60).reshape(-1, 3)
    fragments = rasterise(camera.project(vertices), faces, size, fov > 0)

    right, up, back = camera.axes
    half = np.radians(fov) / 2
    for row, column in np.ndindex(size, size):
        across = right * (2 * (column + 0.5) / size - 1) - up * (2 * (row + 0.5) / size - 1)
        origin, direction = (back / np.sin(half), across * np.tan(half) - back) if fov else (across, -back)
        a, b, c = vertices[faces.T]
        system = np.stack([b - a, c - a, np.broadcast_to(-direction, a.shape)], -1)
        v, w, distance = np.linalg.solve(system, (origin - a)[..., None])[..., 0].T
        distance[(v < 0) | (w < 0) | (v + w > 1)] = np.inf
        hit = distance.argmin() if np.isfinite(distance.min()) else -1
        assert fragments.face[row, column] == hit
        if hit >= 0:
            np.testing.assert_allclose(fragments.weights[row, column, 1:], (v[hit], w[hit]), atol=1e-5)


def test_front_view_has_x_right_and_y_up():
    x, y, depth = Camera(0, 0).project(np.array([(0.3, 0.3, 0.3), (0, 0, 0)])).T
    assert x[0] > x[1] == 0.5 == y[1] > y[0]
    assert depth[0] < depth[1]


def test_render_frames_any_scale_on_white():
    shape = trimesh.creation.icosphere().apply_scale(1000).apply_translation((5000, 0, 0))
    picture = render(as_mesh(shape, colours=np.array([1, 0, 0])), size=64)
    assert (picture[0, 0] == 255).all()
    assert (picture[..., 1] < 128).mean() == pytest.approx(np.pi / 4, abs=0.03)
    assert picture[20, 20, 0] > picture[50, 50, 0]


@pytest.mark.parametrize("seed", range(5))
def test_any_field_gives_a_closed_surface(seed):
    random = np.random.default_rng(seed)
    grid = np.pad(random.standard_normal((15, 16, 17)).round(1), 1, constant_values=1)  # It has every pattern.
    assert_closed(*marching_cubes(grid))
    assert_closed(*marching_tetrahedra(grid))


def test_sphere_is_read_only_near_its_surface():
    asked = []
    solid = assert_closed(*extract_surface(lambda points: asked.append(len(points)) or ball(0.3)(points), 64))
    assert solid.volume == pytest.approx(4 / 3 * np.pi * 0.3**3, rel=0.01)
    assert sum(asked) < 65**3 / 3


def test_specks_and_cavities_go_and_real_pieces_stay():
    def field(points):
        hollow = np.maximum(ball(0.25)(points), -ball(0.15)(points))
        return np.minimum.reduce([hollow, ball(0.03, (0.4, 0.4, 0.4))(points), ball(0.1, (-0.35, -0.35, 0))(points)])

    solid = assert_closed(*extract_surface(field, 48))
    assert solid.body_count == 2
    assert solid.volume == pytest.approx(4 / 3 * np.pi * (0.25**3 + 0.1**3), rel=0.03)


@pytest.mark.parametrize(
    "field", [ball(-0.2), ball(5), box((1, 0.02, 1)), lambda points: np.ones(len(points), np.float32)]
)
@pytest.mark.parametrize("cells", [4, 32])
def test_empty_and_overflowing_fields_still_close(field, cells):
    assert_closed(*extract_surface(field, cells))


def test_signed_distance_ignores_winding_and_inner_faces():
    outer, inner = trimesh.creation.box((0.6, 0.6, 0.6)), trimesh.creation.box((0.55, 0.3, 0.3))
    outer.invert()
    random = np.random.default_rng(0)
    points = random.uniform(-0.4, 0.4, (3000, 3))
    past = np.abs(points) - 0.3
    truth = np.linalg.norm(np.maximum(past, 0), axis=1) + np.minimum(past.max(1), 0)
    distances, _ = Solid(Mesh.join([as_mesh(outer), as_mesh(inner)]), random).signed_distances(points, 0.06)
    assert np.quantile(np.abs(distances - truth.clip(-0.06, 0.06)), 0.98) < 0.002


def test_an_open_sheet_is_thickened():
    sheet = Mesh.create(np.array([(-0.4, 0, -0.4), (0.4, 0, -0.4), (0, 0, 0.4)]), np.array([(0, 1, 2)]))
    heights = np.linspace(-0.03, 0.03, 12)
    distances, _ = Solid(sheet, np.random.default_rng(0)).signed_distances(heights[:, None] * (0, 1, 0), 0.06)
    np.testing.assert_allclose(distances, np.abs(heights) - MIN_THICKNESS / 2, atol=1e-3)


def test_a_stem_that_thins_to_nothing_is_mended():
    def dumbbell(points):
        stem = np.maximum(np.hypot(points[:, 0], points[:, 2]) + 0.002, np.abs(points[:, 1]) - 0.3)
        return np.minimum.reduce([ball(0.15, (0, -0.3, 0))(points), ball(0.15, (0, 0.3, 0))(points), stem])

    assert assert_closed(*extract_surface(dumbbell, 80)).body_count == 1
