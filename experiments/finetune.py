"""Fine-tunes the bundled model on objects that it has not seen, and scores what it gains and what it keeps.

python experiments/finetune.py DATASET PROMPTS WORK [--split test] [--minutes 10]

DATASET was prepared from the bundled model's assets. PROMPTS names things that the model knew already.
"""

import argparse
import csv
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import torch

import textfield3d
from textfield3d.data.dataset import Dataset, Item
from textfield3d.evaluation.exported import reread
from textfield3d.evaluation.likeness import chamfer_distance, main_colour
from textfield3d.evaluation.metrics import r_precision
from textfield3d.geometry.views import render
from textfield3d.pictures import contact_sheet, encode_png
from textfield3d.pipeline.prompts import read_prompts

OBJECTS = 50
# Training captions are never worded like these.
WORDINGS = ("please model {} for my level", "{}, seen from the front", "one single {} as an inventory item")
COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "black", "white")


def write_assets(dataset: Dataset, folder: Path) -> None:
    """Coloured objects of different categories, drawn at random."""
    items = dataset.coloured_items()
    chosen = list({items[n].category: items[n] for n in np.random.default_rng(0).permutation(len(items))}.values())
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "metadata.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["file_name", "name"])
        for number, item in enumerate(chosen[:OBJECTS]):
            shutil.copy2(dataset.source / item.file, folder / f"{number}.glb")
            table.writerow([f"{number}.glb", item.name])


def new_colour(item: Item, own: str, random: np.random.Generator) -> str:
    """One that the object neither has nor was given in a caption."""
    words = {word.strip(",") for caption in item.captions for word in caption.text.split()}
    return random.choice([colour for colour in COLOURS if colour != own and colour not in words])


def score(work: Path, known: list[str], base: str) -> None:
    learned = Dataset(work / "model/training/dataset")
    before, after = textfield3d.load(base), textfield3d.load(work / "model")
    names, truths = [item.captions[0].text for item in learned.items], list(map(learned.mesh, learned.items))

    def made(model: textfield3d.Model, prompts: list[str]) -> list[textfield3d.Mesh]:
        return [reread(model.generate(prompt, seed=seed)) for seed, prompt in enumerate(prompts)]

    def show(title: str, meshes: list[textfield3d.Mesh], among: list[str], labels: list[str] | None = None) -> None:
        pictures = list(map(render, meshes))
        images = torch.cat([after.encoder.embed_images([picture]) for picture in pictures])
        found = r_precision(images[None], after.encoder.embed_texts(among))
        print(f"{title}: R-Precision {found.percent:.0f} ({found.low:.0f} to {found.high:.0f})", flush=True)
        (work / f"{title}.png").write_bytes(encode_png(contact_sheet(pictures, labels or among, 10)))

    show("true meshes", truths, names)
    for title, model in (("names, before", before), ("names, after", after)):
        meshes = made(model, names)
        show(title, meshes, names)
        print(f"{title}: Chamfer {100 * np.mean(list(map(chamfer_distance, meshes, truths))):.1f}")
    reworded = [WORDINGS[n % 3].format(item.name if n % 3 == 2 else names[n]) for n, item in enumerate(learned.items)]
    show("new wordings", made(after, reworded), names, reworded)
    random = np.random.default_rng(0)
    colours = [new_colour(item, main_colour(mesh), random) for item, mesh in zip(learned.items, truths, strict=True)]
    prompts = [f"a {colour} {item.name}" for colour, item in zip(colours, learned.items, strict=True)]
    painted = made(after, prompts)
    show("new colours", painted, names, prompts)
    print(f"new colours: {100 * np.mean(np.array(list(map(main_colour, painted))) == colours):.0f}% have the colour")
    show("known prompts, before", made(before, known), known)
    show("known prompts, after", made(after, known), known)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("dataset", "prompts", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--minutes", default="10")
    parser.add_argument("--base", default="bundled")
    options = parser.parse_args()
    write_assets(Dataset(options.dataset, options.split), options.work / "assets")
    command = "train", options.work / "assets", "--from", options.base, "--minutes", options.minutes
    start = time.monotonic()
    subprocess.run([sys.executable, "-m", "textfield3d", *command, "-o", options.work / "model"], check=True)
    print(f"The command took {time.monotonic() - start:.0f} s", flush=True)
    score(options.work, read_prompts(options.prompts), options.base)
