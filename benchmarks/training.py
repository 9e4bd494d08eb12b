"""Times the renderer and the training steps, and measures their memory. Run it on an otherwise idle machine.

python benchmarks/training.py [--data DATASET] [--paper-batch N]

The fit and adversarial sections of speed.py are here too.
"""

import argparse
import json
import statistics
import tempfile
from functools import cache
from pathlib import Path

from harness import COMMAND, REFERENCE_MATMUL_SECONDS, measure_machine, measured, run, seconds
from preparing import asset_folder
from report import Bench, target_row

GRID_CELLS = 45  # the paper's
BATCH = 8
ADVERSARIAL_CONFIG = Path(__file__).parents[1] / "configs/bundled-adversarial.toml"
SMALL_DATASET = 112  # objects: a batch of the fit stage, and some to lose as duplicates
WARM_STEPS = 3
FIT_STEPS = 50
ADVERSARIAL_STEPS = 16  # One of them has R1.


def lumps(size):
    """The SDFs of a batch of bumpy balls with some 30,000 triangles each, and offsets for their grids."""
    import torch

    waves = 14 * torch.randn(BATCH, 3, 4, generator=torch.Generator().manual_seed(0))

    def shape(points):
        bumps = (points @ waves).sin()
        sdf = points.square().sum(-1, keepdim=True).sqrt() - size + 0.02 * bumps.sum(-1, keepdim=True)
        return torch.cat([sdf, 0.2 * size * bumps[..., 1:]], -1)

    return shape


def measure_geometry() -> dict[str, float]:
    """Seconds a sample, forwards and backwards."""
    import torch

    from textfield3d.geometry.camera import training_camera
    from textfield3d.geometry.dmtet import extract_surfaces
    from textfield3d.geometry.renderer import draw
    from textfield3d.geometry.visibility import find_visible, find_visible_reference

    size = torch.tensor(0.36, requires_grad=True)
    cameras = [training_camera(45 * number, 4 * number) for number in range(BATCH)]

    def extract():
        return extract_surfaces(lumps(size), BATCH, GRID_CELLS, size.device).surfaces

    def rendered(surfaces, normals, pixels, visibility=find_visible):
        def albedo(seen):
            return surfaces.interpolate(surfaces.vertices, seen.face, seen.weights) + 0.5

        pictures = draw(surfaces, normals, albedo, cameras, pixels, visibility=visibility)
        return pictures.colour.square().sum() + pictures.mask.square().sum()

    def together():
        surfaces = extract()
        (rendered(surfaces, surfaces.vertex_normals(), 128) + surfaces.sample_points(8192).square().sum()).backward()

    def per_sample(work, *arguments):
        work(*arguments)
        return statistics.median(seconds(work, *arguments) for _ in range(9)) / BATCH

    with torch.no_grad():
        fixed = extract()
        normals = fixed.vertex_normals().requires_grad_()
    fixed.vertices.requires_grad_()
    times = {"together": per_sample(together), "triangles": fixed.faces.shape[1] / BATCH}
    for pixels in (32, 128, 512):
        for name, visibility in {"kernel": find_visible, "plain": find_visible_reference}.items():
            times[f"{name} {pixels}"] = per_sample(
                lambda *how: rendered(fixed, normals, *how).backward(), pixels, visibility
            )
    return times


def first_stage(data: str, settings, start=None):
    """That stage, and a function that takes a numbered step of it as the trainer does, with the optimisers."""
    from textfield3d.data.dataset import Dataset
    from textfield3d.team import Team
    from textfield3d.training.trainer import Trainer

    name, steps = next(iter(settings.steps.items()))
    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(Dataset(Path(data)), Path(folder), settings, None, Team("cpu"), start)
    stage = trainer._stage(name)
    return stage, lambda number: trainer._step(stage, name, number, steps)


def mean_step(step, count: int) -> float:
    return statistics.mean([seconds(step, number) for number in range(WARM_STEPS + count)][WARM_STEPS:])


def measure_fit(data: str, steps: int) -> dict[str, float]:
    """A step of the `laptop` preset."""
    import torch
    from torch.utils.flop_counter import FlopCounterMode

    from textfield3d.training.settings import resolve_settings

    stage, step = first_stage(data, resolve_settings("laptop", (), {"map": {"steps": 0}, "bind": {"steps": 0}}))
    duration = mean_step(step, steps)
    torch.set_num_threads(1)  # The counter sees only its own thread.
    with FlopCounterMode(display=False) as counter:
        step(0)
    return {"seconds": duration, "samples": stage.batch_size, "flops": counter.get_total_flops()}


def measure_adversarial(data: str, steps: int) -> dict[str, float]:
    """A step from the bundled model."""
    from textfield3d.training.networks import Start
    from textfield3d.training.settings import resolve_settings

    start = Start.load("bundled")
    settings = resolve_settings("laptop", [ADVERSARIAL_CONFIG], {"bind": {"steps": 0}}, start.generator.sizes)
    _, step = first_stage(data, settings, start)
    sizes = settings.adversarial
    return {"seconds": mean_step(step, steps), "samples": sizes.batch_size, "pixels": sizes.image_size}


@cache
def small_dataset(bench: Bench) -> Path:
    """It has the views and their embeddings that the adversarial stage needs."""
    source, folder = asset_folder(bench, bench.count(SMALL_DATASET)), bench.scratch / "dataset"
    run([*COMMAND, "prepare", source, "-o", folder, "--config", ADVERSARIAL_CONFIG, "--held-out", 0])
    return folder


def report_fit(bench: Bench) -> None:
    step, peak = measured(measure_fit, bench.data or small_dataset(bench), bench.count(FIT_STEPS))
    work = f"Fit samples, `laptop` preset in {bench.machine['precision']}, batches of {step['samples']}"
    bench.rate_row(work, None, step["samples"] / step["seconds"], peak)
    flops = step["flops"] / step["seconds"]
    for precision, most in bench.machine["peaks"].items():
        work = f"Its {flops / 1e9:,.0f} GFLOPS, as a share of the {precision} peak"
        target_row(work, "a third", f"{flops / most:.0%}", met=flops >= most / 3)


def report_adversarial(bench: Bench) -> None:
    step, peak = measured(measure_adversarial, small_dataset(bench), bench.count(ADVERSARIAL_STEPS))
    work = f"Adversarial samples, from the bundled model at {step['pixels']} px, batches of {step['samples']}"
    bench.rate_row(work, None, step["samples"] / step["seconds"], peak)


def stand_in_clip(folder: Path) -> None:
    """CLIP ViT-B/32 at full size with random weights, which costs what the real one does."""
    from transformers import CLIPConfig, CLIPImageProcessor, CLIPModel, CLIPTokenizer

    CLIPTokenizer().save_pretrained(folder)
    CLIPImageProcessor().save_pretrained(folder)
    CLIPModel(CLIPConfig()).save_pretrained(folder)


def train_briefly(scratch: Path, data: Path, settings: str, *options: object) -> tuple[dict, float]:
    """The run's record, and the command's peak memory."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "settings.toml").write_text(settings)
    command = *COMMAND, "train", data, "-o", folder / "model", "--config", folder / "settings.toml"
    peak = run([*command, *options])[2]
    return json.loads((folder / "model/model.json").read_text())["training"], peak


def report_geometry(scale: float) -> None:
    times, peak = measured(measure_geometry)
    print(f"Meshes of {times['triangles']:,.0f} triangles in batches of {BATCH}, forwards and backwards:")
    for pixels in (32, 128, 512):
        kernel, plain = times[f"kernel {pixels}"], times[f"plain {pixels}"]
        print(f"  renderer, {pixels} px: {1e3 * kernel:.1f} ms; plain PyTorch {1e3 * plain:.1f}, {plain / kernel:.1f}x")
    rate = 1 / times["together"]
    print(
        f"  extraction, 128 px and 8,192 points: {rate:.0f} samples a second, {rate / scale:.0f} scaled, {peak:.1f} GB"
    )


def report_laptop(scratch: Path, data: Path) -> None:
    """Fit runs long enough to have read nearly every object."""
    record, peak = train_briefly(scratch, data, "fit.steps = 250\nmap.steps = 50\nbind.steps = 0")
    for stage, steps in record["steps"].items():
        rate = steps * record["settings"][stage]["batch_size"] / record["seconds"][stage]
        print(f"laptop, {stage}: {rate:,.0f} samples a second")
    print(f"laptop, peak memory: {peak:.1f} GB")


def report_paper(scratch: Path, batch: int) -> None:
    """The first step, which includes R1."""
    import trimesh

    stand_in_clip(scratch / "clip")
    (scratch / "assets").mkdir()
    for name, shape in {"ball": trimesh.creation.icosphere(), "box": trimesh.creation.box()}.items():
        shape.export(scratch / "assets" / f"{name}.glb")
    settings = f"adversarial.steps = 1\nadversarial.batch_size = {batch}"
    record, peak = train_briefly(
        scratch, scratch / "assets", settings, "--preset", "paper", "--encoder", scratch / "clip"
    )
    print(f"paper, one step of {batch} with R1: {record['seconds']['adversarial']:.0f} s, {peak:.1f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="a prepared dataset on which to run the laptop preset")
    parser.add_argument("--paper-batch", type=int, help="take a step of the paper preset with this batch; it has 64")
    options = parser.parse_args()
    machine, _ = measured(measure_machine)
    print(f"{machine['threads']} threads, {machine['precision']}; 4096 x 4096 fp32 matmul: {machine['matmul']:.2f} s")
    report_geometry(REFERENCE_MATMUL_SECONDS / machine["matmul"])
    with tempfile.TemporaryDirectory() as scratch:
        if options.data:
            report_laptop(Path(scratch), options.data)
        if options.paper_batch:
            report_paper(Path(scratch), options.paper_batch)
