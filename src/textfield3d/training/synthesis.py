"""What the discriminators see of generated objects, with gradients back to the field."""

from typing import NamedTuple

from torch import Tensor

from textfield3d.geometry.batch import Surfaces, read_ragged, take
from textfield3d.geometry.camera import training_camera
from textfield3d.geometry.colour import to_linear
from textfield3d.geometry.dmtet import Extraction, extract_surfaces
from textfield3d.geometry.renderer import Pixels, draw
from textfield3d.model.generator import Field
from textfield3d.training.discriminators import Evidence
from textfield3d.training.settings import AdversarialSettings


class Synthesis(NamedTuple):
    evidence: Evidence
    extraction: Extraction


def synthesise(field: Field, cameras: Tensor, cells: int, settings: AdversarialSettings) -> Synthesis:
    """Mesh each object, render it from its one of `cameras` [B, 2], and sample its surface."""
    count = len(cameras)
    extraction = extract_surfaces(field.shape, count, cells, cameras.device)
    in_cube = extraction.surfaces
    placed = in_cube._replace(vertices=in_cube.vertices * take(field.scale.T, in_cube.vertex_owners()))
    placed = placed if field.grid_cells else placed.framed()

    def albedo(pixels: Pixels) -> Tensor:
        points = in_cube.interpolate(in_cube.vertices.detach(), pixels.face, pixels.weights.detach())
        return to_linear(read_ragged(field.colour, points, pixels.picture, count))

    moves = settings.colour_moves_vertices
    normals = (placed if moves else _detached(placed)).vertex_normals()
    lenses = [training_camera(*angles) for angles in cameras.tolist()]
    pictures = draw(placed, normals, albedo, lenses, settings.image_size, colour_moves_vertices=moves)
    points = placed.sample_points(settings.discriminators.points) if settings.point_weight else None
    return Synthesis(Evidence(pictures, points), extraction)


def _detached(surfaces: Surfaces) -> Surfaces:
    return surfaces._replace(vertices=surfaces.vertices.detach())
