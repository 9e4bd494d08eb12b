"""What `prepare` does to one file, in a worker process."""

import os
import zlib
from pathlib import Path

from textfield3d.data.duplicates import fingerprint
from textfield3d.data.listing import failure
from textfield3d.data.observations import observe
from textfield3d.data.options import DataSettings
from textfield3d.data.samples import sample_object
from textfield3d.data.shards import compress, compress_records
from textfield3d.data.stored import Sampled, stamp
from textfield3d.data.upright import read_upright
from textfield3d.geometry.sidecars import Sidecars

_MAIN_COLOUR_SHARE = 0.6


def sample_file(folder: Path, file: str, settings: DataSettings) -> Sampled | str:
    """The file's samples, or why it has none."""
    path = folder / file
    sidecars = Sidecars(path)
    try:
        mesh = read_upright(path, settings.up, sidecars)
        stamps = {Path(os.path.relpath(used, folder)).as_posix(): stamp(used) for used in (path, *sidecars.opened)}
        samples = sample_object(mesh, settings.points)
        seen = observe(mesh, settings, zlib.crc32(os.fsencode(file)))
    except Exception as error:  # Whatever one mesh does, the others are still wanted.
        return failure(error, path)
    plain = samples._asdict() | {"cameras": seen.cameras}
    frames = {
        "points": [compress_records(plain.pop("points"))],
        "surface": [compress_records(seen.surface)],
        "views": [compress(view) for view in seen.views],
    }
    notes = {
        "file": file,
        "stamps": stamps,  # of the mesh file and of each file that it refers to
        "coloured": mesh.coloured,
        "main_colour": (samples.palette[0] * 255).tolist() if samples.shares[0] > _MAIN_COLOUR_SHARE else None,
        "mean_colour": (samples.shares @ samples.palette * 255).round(1).tolist(),
        "fingerprint": fingerprint(mesh),
        "laplacian": seen.laplacian,
        "objects": seen.objects,
    }
    return Sampled(plain, frames, notes)
