"""What `prepare` stores and leaves out."""

from typing import Literal, Self

from pydantic import Field, NonNegativeInt, field_validator, model_validator

from textfield3d.model.architecture import PowerOfTwo, Section

POINTS = 16_384
Up = Literal["y", "z", "z-all"]


class DataSettings(Section):
    points: int = Field(default=POINTS, ge=POINTS, le=2**20)  # distance samples of each object
    views: int = Field(default=8, ge=0, le=64)
    view_size: PowerOfTwo = Field(default=128, le=2048)
    depth: bool = False  # whether views hold depth too
    embedded_views: NonNegativeInt = 0  # how many of each object's views the encoder reads
    encoder_size: int | None = Field(default=None, ge=32, le=1024)  # the pixels at which it does; else at its own size
    edits: bool = True  # whether to add captions such as "a blue ..." and "a tall ..."
    wordings: int = Field(default=0, ge=0, le=256)  # more captions of each object, with several edits in varied words
    prompts: str | None = None  # a table of prompts that have no objects, relative to the asset folder
    single_objects: bool = False
    laplacian_filter: bool = False
    held_out: float | None = Field(default=None, ge=0, lt=1)  # the share of families for val and test together
    up: Up = "y"  # z turns OBJ, PLY and STL files to Y up, and z-all every file
    caption: Literal["unnamed", "all", "none"] = "unnamed"  # which objects the captioner describes
    captioner: str = "HuggingFaceTB/SmolVLM-256M-Instruct"  # a hub id or folder

    @field_validator("up", "caption", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.embedded_views > self.views:
            raise ValueError("embedded_views is more than views")
        return self
