"""What the worker does for a request."""

import json
import warnings
from collections.abc import Callable
from urllib.parse import quote

import numpy as np
from fastapi import Response
from PIL import Image

from textfield3d.data.staging import cut_outs
from textfield3d.errors import UnfamiliarPromptWarning
from textfield3d.geometry.camera import Camera
from textfield3d.pictures import encode_png
from textfield3d.pipeline.asset import Asset, Download
from textfield3d.pipeline.model import Model
from textfield3d.pipeline.photo import digest, read_photo
from textfield3d.pipeline.request import plan
from textfield3d.server.orders import Order

Encode = Callable[[Asset, str], Download]  # given the order's format

HEADERS = {
    "X-Seed": "The seed, which is drawn if none was given.",
    "X-Texture-Seed": "The texture seed.",
    "X-Faces": "The triangles of the finest level.",
    "X-Dimensions": "JSON: the width, height and depth in metres.",
    "X-Nearest-Known": "JSON: if the prompt is far from what the model learned, the nearest names that it knows.",
    "X-Warnings": "JSON: other remarks, such as that only the start of a long prompt was read.",
}


def fulfil(order: Order, encode: Encode, model: Model) -> Response:
    # Shown in the usual way, warnings would put each prompt in the log, and keep it in a registry for ever.
    with warnings.catch_warnings(record=True, action="ignore") as remarks:
        warnings.filterwarnings("always", category=UserWarning, module="textfield3d")
        warnings.simplefilter("ignore", UnfamiliarPromptWarning)
        photo = read_photo(order.picture) if order.picture else None
        (candidates,) = plan(order.prompt, digest(photo) if photo else None, **order.options)
        asset = model.make(candidates, model.see(photo) if photo else None)
        name, media_type, data = encode(asset, order.format)
    facts = (
        asset.request.seed,
        asset.request.texture_seed,
        len(asset.mesh.faces),
        [float(f"{side:.4g}") for side in np.ptp(asset.mesh.bounds, axis=0)],
        asset.nearest_known,
        [str(remark.message) for remark in remarks],
    )
    headers = dict(zip(HEADERS, map(json.dumps, facts), strict=True))
    plain = name.encode("ascii", "replace").decode().replace("?", "_")
    headers["Content-Disposition"] = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"
    return Response(data, headers=headers, media_type=media_type)


def thumbnail(asset: Asset, _: str = "") -> Download:
    (picture,) = cut_outs(asset.mesh, [Camera(elevation_degrees=22, ambient=0.4)])
    return Download(f"{asset.file_stem()}.png", "image/png", encode_png(np.asarray(picture)))


def warm_up(model: Model) -> None:
    """Load the encoder's towers and compile the kernels, so that the first caller does not wait for that."""
    with warnings.catch_warnings(action="ignore"):
        thumbnail(model.generate("a chair", seed=0))
        if model.generator.binding is not None:
            model.generate(image=Image.radial_gradient("L"), seed=0)
