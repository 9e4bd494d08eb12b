"""The mesh record: triangles and their base colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from textfield3d.errors import TextField3DError
from textfield3d.geometry.colour import to_linear

MAX_TRIANGLES = 10_000_000
MAX_BYTES = 1_000_000_000
Wrap = Literal["repeat", "clamp", "mirror"]
_TO_Y_UP = {"x": [[0, -1, 0], [1, 0, 0], [0, 0, 1]], "z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]]}
_BYTE_TO_LINEAR = to_linear(np.arange(256) / 255).astype(np.float32)


def check_triangle_count(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise TextField3DError(f"it has more than {MAX_TRIANGLES:,} triangles")


@dataclass(frozen=True, eq=False)
class Texture:
    pixels: np.ndarray  # [H, W, 3] uint8 sRGB
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")  # along u and v

    def sample(self, uvs: np.ndarray) -> np.ndarray:
        """Linear colours [N, 3] at `uvs` [N, 2]. Texels are decoded first and then filtered bilinearly."""
        height, width = self.pixels.shape[:2]
        position = np.nan_to_num(uvs) * (width, height) - 0.5
        corner = np.floor(position).astype(np.int64)
        across, down = (position - corner).astype(np.float32).T[..., None]
        left, right = (_wrapped(corner[:, 0] + step, width, self.wrap[0]) for step in (0, 1))
        top, bottom = (
            _BYTE_TO_LINEAR[self.pixels[row, left]] * (1 - across) + _BYTE_TO_LINEAR[self.pixels[row, right]] * across
            for row in (_wrapped(corner[:, 1] + step, height, self.wrap[1]) for step in (0, 1))
        )
        return top * (1 - down) + bottom * down


def _wrapped(index: np.ndarray, size: int, wrap: Wrap) -> np.ndarray:
    if wrap == "clamp":
        return np.clip(index, 0, size - 1)
    if wrap == "mirror":
        return np.minimum(index % (2 * size), (-1 - index) % (2 * size))
    return index % size


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in world space. Base colour is the vertex colour times the face's texture."""

    vertices: np.ndarray  # [V, 3] float64
    faces: np.ndarray  # [F, 3] int64
    normals: np.ndarray  # [V, 3]; zero where faces are shaded flat
    colours: np.ndarray  # [V, 3] linear, with the material's factor multiplied in
    uvs: np.ndarray  # [V, 2]
    face_textures: np.ndarray  # [F] index into `textures`, or -1
    textures: tuple[Texture, ...]
    coloured: bool  # whether the source said anything about colour

    @classmethod
    def create(
        cls,
        vertices: np.ndarray,
        faces: np.ndarray,
        *,
        normals: np.ndarray | None = None,
        colours: np.ndarray | None = None,
        uvs: np.ndarray | None = None,
        texture: Texture | None = None,
    ) -> "Mesh":
        """A mesh of one material. `colours` is [V, 3], or [3] for all vertices."""
        count = len(vertices)
        if len(faces) and not 0 <= faces.min() <= faces.max() < count:
            raise ValueError("a face refers to a vertex that does not exist")
        textures = () if texture is None or uvs is None else (texture,)
        return cls(
            vertices=np.asarray(vertices, np.float64),
            faces=np.asarray(faces, np.int64),
            normals=np.broadcast_to(np.asarray(0 if normals is None else normals, np.float32), (count, 3)),
            colours=np.broadcast_to(np.asarray(1 if colours is None else colours, np.float32), (count, 3)),
            uvs=np.broadcast_to(np.asarray(0 if uvs is None else uvs, np.float32), (count, 2)),
            face_textures=np.full(len(faces), len(textures) - 1, np.int32),
            textures=textures,
            coloured=colours is not None or bool(textures),
        )

    @classmethod
    def join(cls, parts: Sequence["Mesh"]) -> "Mesh":
        check_triangle_count(sum(len(part.faces) for part in parts))
        slots = {texture: slot for slot, texture in enumerate(dict.fromkeys(t for p in parts for t in p.textures))}
        starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
        return cls(
            vertices=np.concatenate([part.vertices for part in parts]),
            faces=np.concatenate([part.faces + start for part, start in zip(parts, starts, strict=False)]),
            normals=np.concatenate([part.normals for part in parts]),
            colours=np.concatenate([part.colours for part in parts]),
            uvs=np.concatenate([part.uvs for part in parts]),
            face_textures=np.concatenate(
                [np.array([*map(slots.get, part.textures), -1], np.int32)[part.face_textures] for part in parts]
            ),
            textures=tuple(slots),
            coloured=any(part.coloured for part in parts),
        )

    def transformed(self, matrix: np.ndarray) -> "Mesh":
        """The mesh moved by a 4 x 4 `matrix`. A mirror also reverses the winding, so outside stays outside."""
        linear = matrix[:3, :3]
        moved = {
            "vertices": self.vertices @ linear.T + matrix[:3, 3],
            "normals": unit(self.normals @ np.linalg.pinv(linear)).astype(np.float32),
            "faces": self.faces[:, ::-1] if np.linalg.det(linear) < 0 else self.faces,
        }
        return Mesh(**{**vars(self), **moved})

    def upright(self, up: str) -> "Mesh":
        """The mesh turned so that its axis `up`, "x", "y" or "z", becomes +Y. With "z", what faced -Y faces +Z."""
        matrix = np.eye(4)
        matrix[:3, :3] = _TO_Y_UP.get(up, np.eye(3))
        return self.transformed(matrix)

    def z_up(self) -> "Mesh":
        """What `upright("z")` undoes."""
        matrix = np.eye(4)
        matrix[:3, :3] = np.transpose(_TO_Y_UP["z"])
        return self.transformed(matrix)

    def welded(self) -> tuple[np.ndarray, np.ndarray]:
        """Vertices and faces, with one vertex for all those that seams and creases put in one place."""
        vertices, places = np.unique(self.vertices, axis=0, return_inverse=True)
        return vertices, places.ravel()[self.faces]

    def centred(self, scale: np.ndarray) -> "Mesh":
        """The mesh with the middle of its bounds at the origin, and its axes multiplied by `scale` [3]."""
        matrix = np.diag([*scale, 1])
        matrix[:3, 3] = -scale * self.bounds.mean(0)
        return self.transformed(matrix)

    @property
    def used(self) -> np.ndarray:
        """[V]: whether each vertex belongs to a face."""
        used = np.zeros(len(self.vertices), bool)
        used[self.faces] = True
        return used

    @property
    def bounds(self) -> np.ndarray:
        """[2, 3]: the least and greatest corner of the triangles. Unused vertices do not count."""
        vertices = self.vertices[self.used]
        return np.stack([vertices.min(0), vertices.max(0)])

    def interpolate(self, values: np.ndarray, face: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Per-vertex `values` [V, C] at the points with barycentric `weights` [N, 3] on the faces `face` [N]."""
        return np.einsum("nk,nkc->nc", weights, values.take(self.faces.take(face, 0), 0))

    def albedo(self, face: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Unlit linear base colour [N, 3] at such points."""
        colours = self.interpolate(self.colours, face, weights)
        slots = self.face_textures[face]
        for slot in np.unique(slots[slots >= 0]):
            on = slots == slot
            colours[on] *= self.textures[slot].sample(self.interpolate(self.uvs, face[on], weights[on]))
        return colours


def unit(vectors: np.ndarray) -> np.ndarray:
    """`vectors` [..., 3] at length one; zero stays zero."""
    return vectors / np.maximum(np.sqrt(np.einsum("...c,...c->...", vectors, vectors)), 1e-30)[..., None]


def area_vectors(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """[F, 3]: each face's normal times its area."""
    a, b, c = vertices.take(faces.T, 0)
    return np.cross(b - a, c - a) / 2


def vertex_normals(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """[V, 3] unit normals. Weighting by area keeps a large flat face flat beside a narrow bevel."""
    sums = np.zeros_like(vertices)
    np.add.at(sums, faces, area_vectors(vertices, faces)[:, None])
    return np.where(sums.any(1, keepdims=True), unit(sums), (0.0, 1.0, 0.0))
