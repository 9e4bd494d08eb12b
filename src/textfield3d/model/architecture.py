"""The kinds and sizes of a model's networks."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt

MAX_PART_NAMES = 16


def _power_of_two(size: int) -> int:
    if size < 8 or size & (size - 1):
        raise ValueError("it should be a power of two, from 8 up")
    return size


PowerOfTwo = Annotated[int, AfterValidator(_power_of_two)]
Probability = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    """Settings that are checked on creation and fixed after it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class FieldArchitecture(Section):
    """The noisy text field."""

    noise: Literal["none", "fixed", "learned"] = "learned"
    fixed_variance: PositiveFloat = 0.65  # d * sigma
    per_coordinate: bool = False  # whether each coordinate learns its own sigma
    centred: bool = True


class StyleNetwork(Section):
    """What the paper's generator and discriminators share. The defaults are the published ones."""

    channel_base: PositiveInt = 32_768  # A level has this many channels over its side, up to `max_channels`.
    max_channels: PositiveInt = 512
    mapping_width: PositiveInt = 512
    mapping_layers: PositiveInt = 8
    mapping_rate: PositiveFloat = 0.01  # multiplies the learning rate

    def channels(self, side: int) -> int:
        return max(1, min(self.channel_base // side, self.max_channels))


class StyleArchitecture(StyleNetwork):
    """The style-modulated triplane."""

    text: Literal["none", "mapping", "late"] = "late"  # w = f(z) alone, w = f(z, t~), or [f(z), t~]
    plane_size: PowerOfTwo = 256
    plane_channels: PositiveInt = 32
    decoder_width: PositiveInt = 32
    texture_features: PositiveInt = 16
    mixing: Probability = 0.9  # the chance in training that a second code takes over at a random level
    truncation: Probability = 0.7  # when generating; 1 is none


class Architecture(Section):
    """The defaults are the `laptop` preset's."""

    backbone: Literal["stem", "style"] = "stem"
    grid_cells: int = Field(default=45, ge=4, le=256)  # along a side of the adversarial stage's tetrahedral grid
    binding_width: NonNegativeInt = 0  # of f_view, which the bind stage adds
    text_field: FieldArchitecture = FieldArchitecture()
    style: StyleArchitecture = StyleArchitecture()

    # The rest size the stem backbone and its mappings.
    code_size: PositiveInt = 256
    stem_width: PositiveInt = 1536
    plane_cells: PositiveInt = 16  # along a side of the stem's planes; refining doubles it
    stem_channels: PositiveInt = 20
    refine_width: PositiveInt = 192
    refine_blocks: NonNegativeInt = 0
    fine_width: PositiveInt = 64
    fine_blocks: NonNegativeInt = 0  # With any, the planes are doubled a second time.
    adapters: tuple[PositiveInt, ...] = ()  # the width of the stem that each fine-tuning added
    plane_channels: PositiveInt = 32
    decoder_width: PositiveInt = 64
    geometry_mapping_width: PositiveInt = 640
    geometry_mapping_hidden: PositiveInt = 8192
    texture_mapping_width: PositiveInt = 384
    texture_mapping_hidden: PositiveInt = 3072
    leeway: bool = False  # whether seeds vary the proportions, which the map stage adds
    part_names: tuple[str, ...] = Field(default=(), max_length=MAX_PART_NAMES)  # that the map stage met in the data
