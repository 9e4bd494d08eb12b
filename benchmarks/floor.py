"""The least time that a warm call's networks could take: their FLOPs at the machine's peak.

FLOPs are worked out from the sizes, at two to a multiplication, so they do not depend on what runs the networks.
"""

import statistics
from typing import TYPE_CHECKING, Any

from harness import measured
from report import Bench, milliseconds, paragraph, row, table
from steps import watched_calls

if TYPE_CHECKING:
    from textfield3d.model.architecture import Architecture


def _encoder(config: Any) -> int:
    """SigLIP answers with its last token, so in the last layer the others need only their keys and values."""
    tokens, width = config.max_position_embeddings, config.hidden_size
    each_token = 4 * width**2 + 2 * width * config.intermediate_size + 2 * tokens * width
    last_layer = each_token + (tokens - 1) * 2 * width**2
    return 2 * ((config.num_hidden_layers - 1) * tokens * each_token + last_layer)


def _denoising(mapping: Any) -> int:
    """Without the hidden layer's second product, which visits only the few units that are awake."""
    layers = mapping.code_in, mapping.condition_in, mapping.up, mapping.code_out
    return 2 * sum(layer.in_features * layer.out_features for layer in layers)


def _planes(sizes: "Architecture") -> int:
    def block(side: int, width: int) -> int:
        return 3 * (10 * side**2 + 2 * side) * width**2

    side, refine, fine = sizes.plane_cells, sizes.refine_width, sizes.fine_width
    stem = sizes.stem_width * (2 * sizes.code_size + 3 * (side + 1) ** 2 * sizes.stem_channels)
    refining = 3 * side**2 * refine * 4 * (sizes.stem_channels + (fine if sizes.fine_blocks else sizes.plane_channels))
    blocks = sizes.refine_blocks * block(side, refine) + sizes.fine_blocks * block(2 * side, fine)
    doubling = 3 * (2 * side) ** 2 * fine * 4 * sizes.plane_channels if sizes.fine_blocks else 0
    return 2 * (stem + refining + blocks + doubling)


def _point(sizes: "Architecture", outputs: int) -> int:
    """Twelve nodes are blended, and then decoded. The decoder's first layer is linear, and is taken at the nodes."""
    return 2 * sizes.decoder_width * (12 + sizes.decoder_width + outputs)


def count_flops(rows: dict[str, dict[str, float]]) -> dict[str, float]:
    """Of each step that has a network, given the `rows` that `measure_steps` counted."""
    from transformers import AutoConfig

    from textfield3d.geometry.field import PARTS
    from textfield3d.model.store import load_model, locate_model

    generator, encoder = load_model(locate_model(None))
    mappings = generator.f_geo, generator.f_tex
    return {
        "Encoder": _encoder(AutoConfig.from_pretrained(encoder, local_files_only=True).text_config),
        "Mappings": sum(rows["denoisings"][str(one.code_size)] * _denoising(one) for one in mappings),
        "Planes": _planes(generator.sizes),
        "Surface": rows["distances"]["3"] * _point(generator.sizes, 1),
        "Bake": rows["colours"]["3"] * _point(generator.sizes, PARTS),
    }


def report_floor(bench: Bench) -> None:
    def compare(step: str, count: float, precision: str, floor: float) -> None:
        mean = statistics.mean(calls["seconds"][step])
        row(step, f"{count / 1e9:.2f}", precision, milliseconds(floor), milliseconds(mean), f"{mean / floor:.1f} x")

    calls = watched_calls(bench)
    flops, _ = measured(count_flops, calls["rows"])
    precisions = dict.fromkeys(flops, "float32") | {"Encoder": bench.machine["precision"]}
    floors = {step: count / bench.machine["peaks"][precisions[step]] for step, count in flops.items()}
    paragraph(
        f"The mean call reads {calls['rows']['distances']['3']:,.0f} distances for the surface and "
        f"{calls['rows']['colours']['3']:,.0f} colours for the bake. The floor counts only those, and the products of "
        "the encoder, the mappings and the planes; geometry and the file count as free. The mappings and the stem "
        "multiply one or two rows at a time, so memory bounds them long before the peak does. No time is scaled."
    )
    table("Step", "GFLOP", "Peak used", "Floor", "Measured mean", "Distance")
    for step, count in flops.items():
        compare(step, count, precisions[step], floors[step])
    compare("The whole call", sum(flops.values()), "", sum(floors.values()))
