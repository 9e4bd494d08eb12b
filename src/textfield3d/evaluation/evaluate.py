"""`evaluate`: export each prompt, read the file back, render it and score the picture."""

from collections.abc import Collection
from pathlib import Path

from textfield3d.data.dataset import Dataset, fixed_sample
from textfield3d.errors import TextField3DError
from textfield3d.evaluation.binding import read_backgrounds, score_pictures, score_views
from textfield3d.evaluation.fitted import Fitted
from textfield3d.evaluation.judges import DEFAULT_FEATURES, Features, Judge
from textfield3d.evaluation.measures import SHOTS, Measures
from textfield3d.evaluation.obedience import probe_colours, probe_parts
from textfield3d.evaluation.report import Report, write_report
from textfield3d.evaluation.shapes import TrainingShapes
from textfield3d.files import check_writable
from textfield3d.model.encoder import Encoder, canonical_name
from textfield3d.model.store import locate_model
from textfield3d.pipeline.model import load
from textfield3d.pipeline.prompts import read_prompts
from textfield3d.team import Team

MEASURES = ("r-precision", "9-shot", "judge", "frechet", "novelty", "diversity", "ladder", "pictures", "views")
PROBES = ("colours", "parts", "fit", "variety")  # taken only when asked for
_OF_PICTURES = {"pictures", "views"}


def evaluate(
    output: Path,
    model_name: str | None = None,
    prompt_file: Path | None = None,
    data: Path | None = None,
    scorer_name: str | None = None,
    seeds: int = 3,
    device: str = "cpu",
    measures: Collection[str] | None = None,
    features_name: str | None = None,
    test_objects: int = 1000,
    backgrounds: Path | None = None,
) -> Report:
    """Write the report to `output`. R-Precision is always measured, and by default all else that the inputs allow."""
    prompts = _prompts(prompt_file, data)
    dataset = Dataset(data) if data else None
    test = Dataset(data, "test") if data and dataset and "test" in dataset.splits else None
    wanted = _wanted(measures, dataset, test, seeds)
    check_writable(output)
    if dataset and not dataset.source.is_dir():
        raise TextField3DError(f"evaluating with {data} needs its asset folder, which was at {dataset.source}")

    photos = read_backgrounds(backgrounds) if backgrounds else []

    team, model_name = Team(device), model_name or "bundled"
    model = load(model_name, str(team.device))
    model.candour = None  # Lists are full of unfamiliar prompts, and the sheets show what became of them.
    if dataset:
        dataset.check_encoder(model.encoder.name, f"the model {model_name} was made with")
    if model.generator.binding is None:
        if unbound := wanted.intersection(measures or (), _OF_PICTURES):
            raise TextField3DError(f"the measure {min(unbound)} needs a model that was trained with the bind stage")
        wanted -= _OF_PICTURES
    is_own = not scorer_name or canonical_name(scorer_name) == model.encoder.name
    scorer = Encoder(scorer_name, team.device) if scorer_name and not is_own else model.encoder
    judge = Judge(team.device) if "judge" in wanted else None
    features = Features(features_name or DEFAULT_FEATURES, team.device) if wanted & {"frechet", "pictures"} else None
    training = TrainingShapes(dataset) if dataset and wanted & {"novelty", "pictures"} else None

    fitted = Fitted(model, locate_model(model_name), dataset, team) if dataset and wanted & {"fit", "variety"} else None

    compared = training if "novelty" in wanted else None
    taken = Measures(model, model_name, prompts, seeds, scorer, judge, compared, "diversity" in wanted, team)
    if dataset:
        taken.add_lookup(dataset, 1)
    if "9-shot" in wanted:
        taken.add_nine_shot()
        if dataset:
            taken.add_lookup(dataset, SHOTS)
    if test:
        items = test.coloured_items()
        items = [items[index] for index in fixed_sample(len(items), test_objects)]
        if features and "frechet" in wanted:
            taken.add_frechet(test, items, features)
        if features and training and "pictures" in wanted:
            taken.report.pictures, sheet = score_pictures(model, items, training, features, photos, team)
            taken.sheets.append(sheet)
        if "views" in wanted:
            taken.report.views = score_views(model, test, items, team)
    if "ladder" in wanted:
        taken.add_ladders()
    captions = {one.text for item in dataset.items for one in item.captions} | {*dataset.prompts} if dataset else ()
    probes = [probe_colours(model, scorer, captions, team)] if "colours" in wanted else []
    probes += [probe_parts(model, captions, team)] if "parts" in wanted else []
    probes += [fitted.probe_fit(test_objects)] if fitted and "fit" in wanted else []
    probes += [fitted.probe_variety()] if fitted and "variety" in wanted else []
    for figures, sheets in probes:
        taken.report.probes |= figures
        taken.sheets += sheets
    if team.leader:
        write_report(output, taken.report, taken.sheets)
    team.wait()
    return taken.report


def _wanted(measures: Collection[str] | None, dataset: Dataset | None, test: Dataset | None, seeds: int) -> set[str]:
    held_out = "" if test and len(test.coloured_items()) > 1 else "--data with two or more objects in its test split"
    lacking = dict.fromkeys(("frechet", *_OF_PICTURES), held_out) | {
        **dict.fromkeys(("novelty", "fit", "variety"), "" if dataset else "--data"),
        "diversity": "" if seeds > 1 else "--seeds of 2 or more",
    }
    for measure in measures or ():
        if measure not in MEASURES + PROBES:
            raise TextField3DError(f"there is no measure {measure!r}; choose from {', '.join(MEASURES + PROBES)}")
        if lacking.get(measure):
            raise TextField3DError(f"the measure {measure} needs {lacking[measure]}")
    return {measure for measure in (MEASURES if measures is None else measures) if not lacking.get(measure)}


def _prompts(prompt_file: Path | None, data: Path | None) -> list[str]:
    if prompt_file:
        listed = read_prompts(prompt_file)
    elif data:
        listed = [item.plain_caption for item in Dataset(data, "val").items]
    else:
        raise TextField3DError("give --prompts FILE, or --data DATASET to use the names in its val split")
    prompts = list({prompt.lower(): prompt for prompt in listed}.values())  # A repeat could never rank first.
    if len(prompts) < 2:
        raise TextField3DError("R-Precision needs at least two different prompts")
    return prompts
