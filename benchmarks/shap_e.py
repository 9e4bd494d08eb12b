"""Shap-E (Jun and Nichol, 2023) from Diffusers, at its published size with random weights, which cost the same."""

import statistics
import time

from harness import measured, seconds
from report import Bench, gigabytes, paragraph, row, table, verdict
from warm import usual_calls
from workload import WARM_UP

_STEPS, _GUIDANCE = 64, 15  # as in the authors' text-to-3D notebook
_TIMED_STEPS = 2
_GRID_POINTS, _CHUNK_POINTS, _TIMED_CHUNKS = 128**3, 4096, 16
_WANTED_RATIO = 1000


def _pipeline():
    from diffusers import HeunDiscreteScheduler, PriorTransformer, ShapEPipeline
    from diffusers.pipelines.deprecated.shap_e import ShapERenderer
    from transformers import CLIPTextConfig, CLIPTextModelWithProjection, CLIPTokenizer

    prior = PriorTransformer(
        num_attention_heads=16,
        attention_head_dim=64,
        num_layers=24,
        embedding_dim=1024,
        num_embeddings=1024,
        additional_embeddings=0,
        time_embed_dim=4096,
        time_embed_act_fn="gelu",
        norm_in_type="layer",
        embedding_proj_dim=768,
        clip_embed_dim=2048,
        encoder_hid_proj_type=None,
        added_emb_type=None,
    )
    large = CLIPTextConfig(hidden_size=768, intermediate_size=3072, num_attention_heads=12, projection_dim=768)
    scheduler = HeunDiscreteScheduler(
        1024, beta_schedule="exp", prediction_type="sample", use_karras_sigmas=True, clip_sample=True
    )
    tokenizer = CLIPTokenizer(model_max_length=large.max_position_embeddings)
    return ShapEPipeline(prior.eval(), CLIPTextModelWithProjection(large).eval(), tokenizer, scheduler, ShapERenderer())


def _timings(module) -> list[float]:
    """A list that gains the seconds of each pass through `module`."""
    times: list[float] = []
    module.register_forward_pre_hook(lambda *_: times.append(time.perf_counter()))
    module.register_forward_hook(lambda *_: times.append(time.perf_counter() - times.pop()))
    return times


def measure_shap_e() -> dict[str, tuple[list[float], int]]:
    """For each part, the seconds of the passes that were timed, and how many passes an object takes."""
    import torch

    from textfield3d.hardware import fast_dtype

    torch.set_grad_enabled(False)
    dtype = fast_dtype(torch.device("cpu"))
    pipeline = _pipeline().to(dtype)
    prior, renderer = _timings(pipeline.prior), pipeline.shap_e_renderer
    latent = pipeline(WARM_UP, num_inference_steps=_TIMED_STEPS, guidance_scale=_GUIDANCE, output_type="latent").images
    pipeline.scheduler.set_timesteps(_STEPS)
    tokens = pipeline.tokenizer(WARM_UP, padding="max_length", return_tensors="pt").input_ids
    points = 2 * torch.rand(1, _CHUNK_POINTS, 3, dtype=dtype) - 1

    def read_chunk() -> None:
        renderer.mlp(position=points, direction=None, ts=None, nerf_level="fine", rendering_mode="stf")

    return {
        "Text encoder": ([seconds(pipeline.text_encoder, tokens) for _ in range(3)], 1),
        "Prior, at a batch of 2": (prior, len(pipeline.scheduler.timesteps)),
        "Latent to weights": ([seconds(renderer.params_proj, latent) for _ in range(3)], 1),
        "Distances on the grid": ([seconds(read_chunk) for _ in range(_TIMED_CHUNKS)], _GRID_POINTS // _CHUNK_POINTS),
    }


def report_shap_e(bench: Bench) -> None:
    parts, peak = measured(measure_shap_e)
    ours = statistics.median(usual_calls(bench)[0])
    theirs = sum(min(times) * passes for times, passes in parts.values())
    paragraph(
        f"Shap-E's text-to-mesh pipeline, with random weights in {bench.machine['precision']}, {_STEPS} steps and "
        f"guidance {_GUIDANCE}. **Its time is extrapolated** from the fastest of a few passes through each part. The "
        "scheduler's arithmetic, marching cubes, colouring the vertices and writing a file are left out, which favours "
        "it, and it makes no UV texture. It was trained on far more data than the bundled model, so **this is not a "
        "comparison at equal quality**. No time is scaled."
    )
    table("Part", "Passes timed", "Fastest", "Passes an object", "An object")
    for part, (times, passes) in parts.items():
        row(part, len(times), f"{min(times):.3f} s", passes, f"{min(times) * passes:.2f} s")
    row(f"Shap-E, extrapolated, in {gigabytes(peak)}", "", "", "", f"{theirs:,.0f} s")
    row("TextField3D, the median warm call", "", "", "", f"{ours:.3f} s")
    ratio = f"{theirs / ours:,.0f} x, {verdict(theirs / ours >= _WANTED_RATIO)}"
    row(f"The ratio, with a target of {_WANTED_RATIO:,} x", "", "", "", ratio)
