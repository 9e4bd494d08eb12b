import numpy as np
import pytest
import torch
import trimesh
from helpers import assert_closed, marching_tetrahedra
from torch.nn.functional import avg_pool2d, binary_cross_entropy_with_logits

from textfield3d.geometry.batch import Surfaces
from textfield3d.geometry.camera import training_camera
from textfield3d.geometry.dmtet import extract_surfaces
from textfield3d.geometry.renderer import draw
from textfield3d.geometry.tetrahedra import triangulate
from textfield3d.geometry.visibility import find_visible_reference

CPU = torch.device("cpu")
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA"))]


def copies(vertices, faces, count):
    """One mesh, `count` times. `vertices` is [3, V]."""
    faces = torch.cat([torch.from_numpy(np.array(faces).T) + n * vertices.shape[1] for n in range(count)], 1)
    return Surfaces(
        vertices.repeat(1, count),
        faces.to(vertices.device),
        [vertices.shape[1]] * count,
        [faces.shape[1] // count] * count,
    )


def pictures(surfaces, cameras, size, colours=None, **options):
    colours = (surfaces.vertices.detach() + 0.5).clamp(0.1, 0.9) if colours is None else colours

    def albedo(pixels):
        return surfaces.interpolate(colours, pixels.face, pixels.weights)

    return draw(surfaces, surfaces.vertex_normals(), albedo, cameras, size, **options)


def lumpy(subdivisions, seed=0):
    shape = trimesh.creation.icosphere(subdivisions, 0.3)
    noise = np.random.default_rng(seed).normal(0, 0.06 / 2**subdivisions, shape.vertices.shape)
    return torch.from_numpy((shape.vertices + noise).T.copy()), shape.faces


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("subdivisions", "size", "scale"), [(0, 40, 1), (2, 24, 1), (4, 16, 1), (1, 16, 1.7)])
def test_kernel_and_plain_pytorch_agree(device, subdivisions, size, scale):
    start, faces = lumpy(subdivisions)
    results = []
    for where, options in (("cpu", {}), (device, {"visibility": find_visible_reference})):
        vertices = (start * scale).to(where).requires_grad_()
        drawn = pictures(
            copies(vertices, faces, 2), [training_camera(10, 5), training_camera(200, 25)], size, **options
        )
        image = torch.cat(drawn, 1)
        results.append([image.cpu(), torch.autograd.grad(image.square().sum(), vertices)[0].cpu()])
    torch.testing.assert_close(*results)


@pytest.mark.parametrize("channel", ["colour", "mask", "nearness"])
def test_gradients_match_finite_differences(channel):
    vertices, faces = lumpy(1)
    torch.manual_seed(0)
    colours, weights = 0.2 + 0.6 * torch.rand_like(vertices), torch.randn(20, 20).double()

    def total(vertices, colours):
        drawn = pictures(copies(vertices, faces, 1), [training_camera(33, 17)], 20, colours)
        return (getattr(drawn, channel) * weights).sum()

    assert torch.autograd.gradcheck(total, (vertices.requires_grad_(), colours.requires_grad_()), eps=1e-7, atol=1e-4)
    assert torch.autograd.grad(total(vertices, colours), vertices)[0].abs().max() > 0.1


@pytest.mark.parametrize("subdivisions", [3, 5])
def test_a_silhouette_has_the_true_area_and_growth_however_small_its_triangles(subdivisions):
    shape, radius = trimesh.creation.icosphere(subdivisions), torch.tensor(0.3, requires_grad=True)
    surfaces = copies(radius * torch.tensor(shape.vertices.T).float(), shape.faces, 1)
    area = pictures(surfaces, [training_camera(20, 10)], 32).mask.mean()
    true = torch.pi / 4 * radius**2 / (1.2**2 - radius**2) / np.tan(np.radians(49.13) / 2) ** 2
    assert area.item() == pytest.approx(true.item(), rel=0.01)
    torch.testing.assert_close(*(torch.autograd.grad(one, radius) for one in (area, true)), rtol=0.06, atol=0)


def test_antialiasing_is_nearer_the_true_coverage_than_hard_edges():
    surfaces, cameras = copies(*lumpy(1), 1), [training_camera(0, 0)]
    true = avg_pool2d(pictures(surfaces, cameras, 512, antialias=False).mask, 16)
    soft, hard = ((pictures(surfaces, cameras, 32, antialias=on).mask - true).abs().sum() for on in (True, False))
    assert soft < hard / 3


def test_colour_can_be_kept_from_moving_vertices():
    vertices, faces = lumpy(1)
    drawn = pictures(
        copies(vertices.requires_grad_(), faces, 1), [training_camera(0, 0)], 16, colour_moves_vertices=False
    )
    assert (drawn.colour.requires_grad, drawn.mask.requires_grad) == (False, True)


def test_a_sphere_becomes_a_cone_from_silhouettes_alone():
    cone = trimesh.creation.cone(0.25, 0.6).apply_translation((0, 0, -0.25))
    sphere = trimesh.creation.icosphere(2, 0.3)
    cameras = [training_camera(azimuth, elevation) for azimuth in range(0, 360, 45) for elevation in (-60, -20, 0, 45)]
    target = pictures(copies(torch.tensor(cone.vertices.T).float(), cone.faces, 32), cameras, 32).mask
    vertices = torch.tensor(sphere.vertices.T).float().requires_grad_()
    neighbours = torch.tensor(trimesh.smoothing.laplacian_calculation(sphere).toarray()).float()
    optimiser = torch.optim.Adam([vertices], 0.006)
    for _ in range(150):
        optimiser.zero_grad()
        error = (pictures(copies(vertices, sphere.faces, 32), cameras, 32).mask - target).square().mean()
        (error + 3 * (vertices - vertices @ neighbours.T).square().mean()).backward()
        optimiser.step()

    fitted = trimesh.Trimesh(vertices.detach().numpy().T, sphere.faces)
    assert fitted.volume == pytest.approx(cone.volume, rel=0.12)
    np.testing.assert_allclose(fitted.bounds, cone.bounds, atol=0.05)
    unseen = [training_camera(100, 70)]
    made, true = (pictures(Surfaces.single(one.vertices, one.faces), unseen, 64).mask for one in (fitted, cone))
    assert made.minimum(true).sum() / made.maximum(true).sum() > 0.88


def test_points_are_uniform_by_area_and_move_with_their_mesh():
    box = trimesh.creation.box((4, 1, 1))
    surfaces = copies(torch.tensor(box.vertices.T).float(), box.faces, 2)
    shift = torch.tensor([0.0, 10.0], requires_grad=True)
    surfaces = surfaces._replace(vertices=surfaces.vertices + shift[surfaces.vertex_owners()])
    points = surfaces.sample_points(20_000, torch.Generator().manual_seed(0))
    assert (points[0, :, 0].abs() > 1.9999).float().mean().item() == pytest.approx(2 / 18, abs=0.01)
    torch.testing.assert_close(points.mean(1), shift[:, None].expand(2, 3), atol=0.03, rtol=0)
    torch.testing.assert_close(torch.autograd.grad(points[1].mean(), shift)[0], torch.tensor([0.0, 1.0]))


def meshes(surfaces):
    starts = np.cumsum([0, *surfaces.vertex_counts])
    parts = surfaces.vertices.detach().split(surfaces.vertex_counts, 1), surfaces.faces.split(surfaces.face_counts, 1)
    return [(v.T.double().numpy(), f.T.numpy() - start) for v, f, start in zip(*parts, starts, strict=False)]


def balls(radii):
    return lambda points: points.norm(dim=-1, keepdim=True) - radii[:, None, None]


def test_extracted_vertices_follow_the_field_and_the_offsets():
    radii, offset = torch.tensor([0.21, 0.34], requires_grad=True), torch.tensor([0.25, 0, -0.1], requires_grad=True)

    def shape(points):
        return torch.cat([balls(radii)(points), offset.expand_as(points)], -1)

    surfaces = extract_surfaces(shape, 2, 16, CPU).surfaces
    for (vertices, faces), radius in zip(meshes(surfaces), radii.tolist(), strict=True):
        expected = marching_tetrahedra(np.linalg.norm(np.indices((17,) * 3) / 16 - 0.5, axis=0) - radius)
        np.testing.assert_allclose(vertices, (expected[0] + offset.tolist()) / 16 - 0.5, atol=1e-6)
        np.testing.assert_array_equal(faces, expected[1])
    size = surfaces.vertices[:, surfaces.vertex_owners() == 1].norm(dim=0).mean()
    assert torch.autograd.grad(size, radii, retain_graph=True)[0].tolist() == pytest.approx([0, 1], abs=0.05)
    assert torch.autograd.grad(surfaces.vertices[0].mean(), offset)[0].tolist() == pytest.approx([1 / 16, 0, 0])


@pytest.mark.parametrize("seed", range(3))
def test_any_field_and_deformation_give_closed_surfaces(seed):
    waves = 20 * torch.randn(3, 3, 4, generator=torch.Generator().manual_seed(seed))
    for mesh in meshes(extract_surfaces(lambda points: 0.3 * (points @ waves).sin(), 3, 7, CPU).surfaces):
        assert_closed(*mesh)


def test_regulariser_scores_each_end_against_the_other_ends_sign():
    sdf = 30 * (np.linalg.norm(np.indices((9,) * 3) / 8 - 0.5, axis=0) - 0.3)
    first, second = torch.tensor(sdf.ravel()[triangulate(sdf < 0)[0].T])
    expected = sum(binary_cross_entropy_with_logits(a, (b > 0).double()) for a, b in [(first, second), (second, first)])
    found = extract_surfaces(lambda points: 30 * balls(torch.tensor([0.3]))(points), 1, 8, CPU).regulariser
    assert found.item() == pytest.approx(expected.item(), rel=1e-4)


def test_fields_without_a_surface_are_repaired_and_pushed_towards_one():
    radii = torch.tensor([-1.0, 0.3, 2.0], requires_grad=True)
    surfaces, _, emptiness = extract_surfaces(balls(radii), 3, 8, CPU)
    for mesh in meshes(surfaces):
        assert_closed(*mesh)
    assert torch.autograd.grad(emptiness, radii)[0].tolist() == pytest.approx([-1, 0, 1])
    assert (torch.autograd.grad(surfaces.vertices.square().sum(), radii)[0] != 0).tolist() == [False, True, False]


def test_a_sheet_seen_edge_on_gives_an_empty_picture():
    sheet = Surfaces.single(np.array([(0, 0, 0), (0.3, 0, 0), (0, 0, 0.3)]), np.array([(0, 1, 2)]))
    assert not torch.cat(pictures(sheet, [training_camera(0, 0)], 16), 1).any()
