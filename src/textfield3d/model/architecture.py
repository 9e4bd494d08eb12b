"""The sizes of a model's networks."""

from pydantic import BaseModel, ConfigDict, PositiveInt


class Section(BaseModel):
    """Settings that are checked on creation and fixed after it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Architecture(Section):
    """The defaults are the bundled model's."""

    code_size: PositiveInt = 256
    stem_width: PositiveInt = 1536
    plane_cells: PositiveInt = 16  # along a side of the stem's planes; refining doubles it
    stem_channels: PositiveInt = 20
    refine_width: PositiveInt = 192
    plane_channels: PositiveInt = 32
    decoder_width: PositiveInt = 64
    geometry_mapping_width: PositiveInt = 640
    geometry_mapping_hidden: PositiveInt = 8192
    texture_mapping_width: PositiveInt = 384
    texture_mapping_hidden: PositiveInt = 3072
