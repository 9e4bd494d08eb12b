"""Table 2 at small scale: trains the paper's recipe and its ablations on procedural objects, and prints their scores.

python experiments/table2.py FOLDER [--runs NAME ...] [--seeds N ...]

Whatever FOLDER holds already is kept, so the same command resumes.
"""

import argparse
import json
from itertools import product
from pathlib import Path

import numpy as np
import shapes

import textfield3d
from textfield3d.data.captions import with_article
from textfield3d.data.prepare import prepare
from textfield3d.evaluation.evaluate import evaluate
from textfield3d.evaluation.exported import reread
from textfield3d.geometry.views import render
from textfield3d.pictures import contact_sheet, encode_png
from textfield3d.training.settings import resolve_settings
from textfield3d.training.train import train

CONFIGS = Path(__file__).parents[1] / "configs"
PAIRS = {with_article(f"{colour} {shape}"): (colour, shape) for colour, shape in product(shapes.COLOURS, shapes.SHAPES)}
SAMPLES = 3


def judged(folder: Path) -> list[dict[str, object]]:
    """What geometry and pixels say of each prompt's exported files."""
    model, verdicts = textfield3d.load(folder), []
    for (prompt, (colour, shape)), seed in product(PAIRS.items(), range(SAMPLES)):
        mesh = reread(model.generate(prompt, seed=seed, texture_size=256))
        found, overlap = shapes.shape_of(mesh)
        right = {"shape": found == shape, "colour": shapes.colour_of(mesh) == colour}
        verdicts.append({"prompt": prompt, "held_out": (colour, shape) in shapes.HELD_OUT, "iou": overlap, **right})
    return verdicts


def scored(work: Path, run: str, seed: int) -> dict:
    folder = work / f"{run}-{seed}"
    if not (folder / "scores.json").exists():
        settings = resolve_settings("paper", [CONFIGS / "small.toml", CONFIGS / f"{run}.toml"], {"seed": seed})
        train(work / "data", folder, settings)
        (folder / "prompts.txt").write_text("\n".join(PAIRS))
        report = evaluate(folder, str(folder), folder / "prompts.txt", work / "data", seeds=1, measures=["frechet"])
        scores = {"frechet": report.frechet.value, "image_text": report.image_text["generated"].value}
        (folder / "scores.json").write_text(json.dumps(scores | {"verdicts": judged(folder)}))
    return json.loads((folder / "scores.json").read_text())


def row(run: str, results: list[dict]) -> str:
    def right(*aspects: str, held_out: tuple[bool, ...] = (False, True)) -> list[float]:
        return [
            100 * np.mean([all(map(one.get, aspects)) for one in result["verdicts"] if one["held_out"] in held_out])
            for result in results
        ]

    both = (right("shape", "colour", held_out=which) for which in ((False, True), (False,), (True,)))
    columns = [(values, 0) for values in (*both, right("colour"), [result["frechet"] for result in results])]
    columns.append(([result["image_text"] for result in results], 1))
    return " | ".join(
        ["", run, *(", ".join(f"{v:.{digits}f}" for v in values) for values, digits in columns), ""]
    ).strip()


def sheet(work: Path, runs: list[str], seed: int) -> np.ndarray:
    """Fig. 6: a row for each run, of the pairs that it never saw."""
    prompts = [prompt for prompt, pair in PAIRS.items() if pair in shapes.HELD_OUT]
    models = [textfield3d.load(work / f"{run}-{seed}") for run in runs]
    pictures = [render(model.generate(prompt, seed=0).mesh, size=160) for model in models for prompt in prompts]
    return contact_sheet(pictures, [f"{run}: {prompt}" for run in runs for prompt in prompts], len(prompts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--runs", nargs="+", default=[f"table2-{letter}" for letter in "abcd"], help="files in configs")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2])
    options = parser.parse_args()
    if not (options.work / "data/dataset.json").exists():
        shapes.write_assets(options.work / "assets")
        small = resolve_settings("paper", [CONFIGS / "small.toml"])
        prepare(options.work / "assets", options.work / "data", small.encoder, settings=small.data)
    print("| Run | Right | Seen pairs | Held-out pairs | Colour alone | Fréchet | Image-text |\n|" + "---|" * 7)
    for name in options.runs:
        print(row(name, [scored(options.work, name, seed) for seed in options.seeds]), flush=True)
    (options.work / "table2.png").write_bytes(encode_png(sheet(options.work, options.runs, options.seeds[0])))
