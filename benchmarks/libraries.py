"""Our unwrap beside xatlas, and our marching cubes beside scikit-image's, on generated objects."""

import statistics
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from harness import measured
from report import Bench, paragraph, row, table
from workload import WARM_UP, prompts

if TYPE_CHECKING:
    from numpy import ndarray

_OBJECTS = 10
_FACES, _TEXTURE_SIZE, _CELLS = 5000, 1024, 80
_PADDING = 1

Results = dict[str, list[dict[str, float]]]  # each method's figures for each object


def _timed(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    """The result, and the milliseconds."""
    start = time.perf_counter()
    return work(*arguments), 1e3 * (time.perf_counter() - start)


def _atlas_figures(corners: "ndarray", texels: "ndarray", size: tuple[int, int]) -> dict[str, float]:
    """Of triangles that have `corners` [F, 3, 3] in space and `texels` [F, 3, 2] in a texture of that `size`."""
    import numpy as np

    solid, flat = ((points[:, 1:] - points[:, :1]).astype(np.float64) for points in (corners, texels))
    areas, flat_areas = np.linalg.norm(np.cross(*solid.swapaxes(0, 1)), axis=1) / 2, np.abs(np.linalg.det(flat)) / 2
    most, least = np.linalg.svd(np.linalg.pinv(solid) @ flat, compute_uv=False).T
    sparseness = flat_areas.sum() / areas.sum() / (most * least).clip(1e-30)

    def over_surface(values: np.ndarray, share: float) -> float:
        return float(np.quantile(values, share, weights=areas, method="inverted_cdf"))

    return {
        "Texture used, %": 100 * flat_areas.sum() / np.prod(size),
        "Stretch, median": over_surface(most / least.clip(1e-30), 0.5),
        "Stretch, 99th percentile": over_surface(most / least.clip(1e-30), 0.99),
        "Sparseness, 99th percentile": over_surface(sparseness, 0.99),
    }


def measure_unwrap(texts: list[str]) -> Results:
    import xatlas

    import textfield3d
    from textfield3d.export.unwrap import unwrap

    def ours(vertices: "ndarray", faces: "ndarray") -> tuple:
        atlas = unwrap(vertices, faces, _TEXTURE_SIZE)
        return atlas.source, atlas.faces, atlas.uvs, (_TEXTURE_SIZE, _TEXTURE_SIZE)

    def theirs(vertices: "ndarray", faces: "ndarray") -> tuple:
        atlas, packing = xatlas.Atlas(), xatlas.PackOptions()
        packing.resolution, packing.padding = _TEXTURE_SIZE, _PADDING
        atlas.add_mesh(vertices, faces)
        atlas.generate(pack_options=packing)
        return *atlas[0], (atlas.width, atlas.height)

    model, results = textfield3d.load(), {"TextField3D": [], "xatlas": []}
    for seed, prompt in enumerate(texts):
        vertices, faces = model.generate(prompt, seed=seed, faces=_FACES).mesh.welded()
        for figures, method in zip(results.values(), (ours, theirs), strict=True):
            (source, corners, uvs, size), duration = _timed(method, vertices.astype(float), faces.astype(int))
            quality = _atlas_figures(vertices[source][corners], uvs[corners] * size, size)
            figures.append({"Time, ms": duration, **quality, "Vertices added": len(source) - len(vertices)})
    return results


def measure_extraction(texts: list[str]) -> Results:
    import numpy as np
    import torch
    import trimesh
    from skimage import measure

    import textfield3d
    from textfield3d.export.decimate import decimate
    from textfield3d.geometry.cubes import marching_cubes
    from textfield3d.geometry.surface import without_specks

    def distances(nodes: np.ndarray) -> np.ndarray:
        """In cells, at `nodes` [N, 3] that are in cells too."""
        chunks = torch.from_numpy(nodes / _CELLS - 0.5).float()[None].split(8192, 1)
        return _CELLS * torch.cat([field.shape(chunk)[0, :, 0] for chunk in chunks]).numpy()

    def is_closed(vertices: np.ndarray, faces: np.ndarray) -> bool:
        places, index = np.unique(vertices.astype(np.float32), axis=0, return_inverse=True)
        return trimesh.Trimesh(places, index.ravel()[faces], process=False).is_volume

    def figures(extract: Callable[[np.ndarray], tuple]) -> dict[str, float]:
        (vertices, faces, *_), extracting = _timed(extract, grid)
        small, decimating = _timed(decimate, *without_specks(vertices.astype(float), faces.astype(int)), _FACES)
        mesh = trimesh.Trimesh(*small, process=False)
        return {
            "Time, ms": extracting,
            "Triangles": len(faces),
            "Closed": is_closed(vertices, faces),
            f"Time with decimation to {_FACES:,}, ms": extracting + decimating,
            "Closed after it": is_closed(*small),
            "Error after it, % of a cell": 100 * np.average(abs(distances(mesh.triangles_center)), 0, mesh.area_faces),
        }

    model, inner = textfield3d.load(), (_CELLS - 1,) * 3
    methods = {"TextField3D": marching_cubes, "scikit-image": lambda grid: measure.marching_cubes(grid, 0)}
    results = {name: [] for name in methods}
    for seed, prompt in enumerate(texts):
        field = model.generator.sample(model.embed(prompt), seed, seed)
        grid = np.pad(distances(1 + np.indices(inner).reshape(3, -1).T).reshape(inner), 1, constant_values=1)
        for name, extract in methods.items():
            results[name].append(figures(extract))
    return results


def _compare(bench: Bench, measure: Callable[[list[str]], Results], explanation: str) -> None:
    def summary(values: list[float]) -> str:
        if isinstance(values[0], bool):
            return f"{sum(values)} of {len(values)}"
        form = ",.0f" if statistics.median(values) >= 100 else ",.2f"
        return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"

    results, _ = measured(measure, [WARM_UP, *prompts(bench.count(_OBJECTS))])
    results = {method: each[1:] for method, each in results.items()}
    first = next(iter(results.values()))
    paragraph(explanation)
    table(f"Median and range over {len(first)} objects", *results)
    for figure in first[0]:
        row(figure, *(summary([one[figure] for one in each]) for each in results.values()))


def report_unwrap(bench: Bench) -> None:
    _compare(
        bench,
        measure_unwrap,
        f"Generated meshes of {_FACES:,} faces, for {_TEXTURE_SIZE:,} px. xatlas has its default charts and a padding "
        f"of {_PADDING}, and its use is of the rectangle that it chooses. Stretch is a texel's length over its width "
        "on the surface, and sparseness its area there over the mean; percentiles go by surface area, and 1 is ideal.",
    )


def report_extraction(bench: Bench) -> None:
    _compare(
        bench,
        measure_extraction,
        f"Our marching cubes and scikit-image's, on the same generated grids of {_CELLS} cells a "
        "side, and both followed by our decimation. Closed means watertight and wound outwards once equal positions "
        "are welded. The error is the field's mean size at the faces' centres, weighted by their areas.",
    )
