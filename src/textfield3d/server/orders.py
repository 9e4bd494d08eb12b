"""A request's body becomes an order. Only types and costs are checked here, since `plan` knows the rules."""

import asyncio
import base64
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple, cast

from fastapi import HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from starlette.datastructures import FormData, UploadFile

from textfield3d.errors import TextField3DError
from textfield3d.export.formats import FORMATS, find_format
from textfield3d.pipeline.request import MAX_PROMPT_CHARACTERS, Options, plan

JSON, FORM = "application/json", "multipart/form-data"
COST_LIMITS = {"best_of": 16, "texture_size": 4096}  # More would keep everyone else waiting.
_SECONDS_TO_ARRIVE = 120
_BYTES_IN_MEMORY = 2**20  # More of a body or picture waits in a file that has no name.
_MAX_JSON_ITEMS = 10_000  # Parsed, a few megabytes of empty lists would take gigabytes.

_FIELDS: dict[str, Any] = {
    "prompt": (str | None, Field(None, description="What to make. Beside a picture it is optional.")),
    "image": (str | None, Field(None, description="A picture file's bytes: in JSON, as base64.")),
    "format": (str | None, Field(None, max_length=10, description=f"{', '.join(FORMATS)}. The default is glb.")),
    **{name: (kind, Field(None, le=COST_LIMITS.get(name))) for name, kind in Options.__annotations__.items()},
    "name": (str | None, Field(None, max_length=MAX_PROMPT_CHARACTERS)),
}
Body = create_model("Body", __config__=ConfigDict(extra="forbid"), **_FIELDS)


class Order(NamedTuple):
    prompt: str | None
    picture: IO[bytes] | None
    format: str
    options: Options


@asynccontextmanager
async def read_order(request: Request) -> AsyncIterator[Order]:
    """A checked order. Its picture is not decoded yet, and is open until the context ends."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind not in (JSON, FORM):
        raise HTTPException(415, f"the Content-Type must be {JSON} or {FORM}")
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as file:
        try:
            async with asyncio.timeout(_SECONDS_TO_ARRIVE):
                order = await (_from_json if kind == JSON else _from_form)(request, file)
        except TimeoutError:
            raise HTTPException(408, f"the body did not arrive within {_SECONDS_TO_ARRIVE} s") from None
        first = plan(order.prompt, "unread" if order.picture else None, **order.options)[0][0]
        find_format(order.format).check(first.lods, first.collider)
        yield order


async def _from_json(request: Request, file: IO[bytes]) -> Order:
    async for chunk in request.stream():
        file.write(chunk)
    file.seek(0)
    text = file.read()
    if sum(map(text.count, b",[{")) > _MAX_JSON_ITEMS:
        raise TextField3DError(f"the body has over {_MAX_JSON_ITEMS:,} commas and brackets")
    fields = _validated(lambda: Body.model_validate_json(text, strict=True))
    encoded = fields.pop("image", None)
    file.truncate(file.seek(0))
    try:
        file.write(base64.b64decode((encoded or "").replace("\r", "").replace("\n", ""), validate=True))
    except ValueError:
        raise TextField3DError("the image must be a file's bytes in base64; a path or URL is never read") from None
    return _order(fields, None if encoded is None else file)


async def _from_form(request: Request, file: IO[bytes]) -> Order:
    try:
        form = await request.form(max_files=1, max_fields=2 * len(_FIELDS), max_part_size=2**15)
    except ValueError as error:
        raise TextField3DError("the multipart body is malformed") from error
    try:
        picture = form.get("image") or None
        if isinstance(picture, str):
            raise TextField3DError("the image must be an uploaded file; a path or URL is never read")
        if isinstance(picture, UploadFile):
            file.write(picture.file.read())
        return _order(_validated(lambda: Body.model_validate(_form_fields(form))), picture and file)
    finally:
        await form.close()


def _form_fields(form: FormData) -> dict[str, Any]:
    """A blank field takes its default. The camera's angles come as two fields, or as one with a comma."""
    fields: dict[str, Any] = {name: value for name, value in form.items() if value and name != "image"}
    if "camera" in fields:
        fields["camera"] = [angle for value in form.getlist("camera") for angle in str(value).split(",")]
    return fields


def _validated(validate: Callable[[], BaseModel]) -> dict[str, Any]:
    try:
        return validate().model_dump(exclude_none=True)
    except ValidationError as error:
        first = error.errors()[0]
    name = str(first["loc"][0])[:40] if first["loc"] else "the body"
    causes = {
        "extra_forbidden": f"unknown field {name!r}; use {', '.join(_FIELDS)}",
        "less_than_equal": f"{name} can be at most {COST_LIMITS.get(name)} over HTTP",
    }
    raise TextField3DError(causes.get(first["type"], f"{name}: {first['msg']}"))


def _order(fields: dict[str, Any], picture: IO[bytes] | None) -> Order:
    if picture:
        picture.seek(0)
    return Order(fields.pop("prompt", None), picture, fields.pop("format", "glb"), cast(Options, fields))
