"""The HTTP API."""

from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from textfield3d.errors import TextField3DError
from textfield3d.export.formats import FORMATS
from textfield3d.pipeline.asset import Asset
from textfield3d.server.guard import MAX_BODY_BYTES, refusal
from textfield3d.server.jobs import HEADERS, Encode, fulfil, thumbnail
from textfield3d.server.orders import FORM, JSON, Body, read_order
from textfield3d.server.worker import PLACES, Worker
from textfield3d.version import __version__

_FILE = {"type": "string", "format": "binary"}
_REFUSALS = {
    400: "The request cannot be met.",
    401: "The server has a token, and it was not given.",
    403: "Another site's page sent it, or its Host is not this server.",
    413: f"The body is over {MAX_BODY_BYTES // 10**6} MB.",
    415: "The body is neither JSON nor multipart.",
    429: "The queue is full. Retry-After gives the seconds to wait.",
}


def create_api(worker: Worker) -> FastAPI:
    about = "Textured 3D meshes from text and pictures. The same request with a seed gives the same bytes."
    api = FastAPIOffline(
        title="TextField3D", version=__version__, description=about, redoc_url=None, static_url="/docs/static"
    )

    async def answer(request: Request, encode: Encode) -> Response:
        with worker.place():
            async with read_order(request) as order:
                return await worker.run(partial(fulfil, order, encode), request)

    media_types = [one.media_type if one.self_contained else "application/zip" for one in FORMATS.values()]

    @api.post("/api/generate", response_class=Response, openapi_extra=_described(media_types))
    async def generate(request: Request) -> Response:
        """An asset from a prompt, a picture or both. A format of several files comes as a ZIP archive."""
        return await answer(request, Asset.download)

    @api.post("/api/thumbnail", response_class=Response, openapi_extra=_described(["image/png"]))
    async def draw_thumbnail(request: Request) -> Response:
        """A small picture, on a clear background, of what the same request would generate."""
        return await answer(request, thumbnail)

    @api.get("/api/health")
    async def health() -> dict[str, str | int]:
        """It answers while the model is busy. `queued` of the `places` are taken."""
        return {"status": "ok", "version": __version__, "queued": worker.taken, "places": PLACES}

    @api.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail, error.headers)

    @api.exception_handler(TextField3DError)
    @api.exception_handler(ClientDisconnect)
    async def failed(_: Request, error: Exception) -> Response:
        return refusal(400, str(error))

    api.openapi().setdefault("components", {})["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    api.openapi()["security"] = [{}, {"token": []}]
    return api


def _described(media_types: list[str]) -> dict[str, Any]:
    """FastAPI would read a body that it knew of before the queue had room for it, so it is told only here."""
    schema = Body.model_json_schema()
    # Swagger's form would otherwise send a made-up value in every field.
    blank = {name: {"type": "string", "default": ""} for name in schema["properties"]}
    bodies = {
        JSON: {"schema": schema, "example": {"prompt": "a red armchair", "seed": 0}},
        FORM: {"schema": {"type": "object", "properties": blank | {"image": _FILE}}},
    }
    made = {
        "description": "The file.",
        "content": {media_type: {"schema": _FILE} for media_type in media_types},
        "headers": {name: {"description": text, "schema": {"type": "string"}} for name, text in HEADERS.items()},
    }
    reason = {JSON: {"schema": {"type": "object", "properties": {"detail": {"type": "string"}}}}}
    refusals = {str(status): {"description": text, "content": reason} for status, text in _REFUSALS.items()}
    return {"requestBody": {"required": True, "content": bodies}, "responses": {"200": made, **refusals}}
