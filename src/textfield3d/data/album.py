"""Staged pictures of a dataset's objects, as the encoder sees them. They are made once, in shards, for binding."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from joblib import Parallel, cpu_count, delayed
from PIL import Image
from torch import Tensor
from torch.nn.functional import adaptive_avg_pool2d

from textfield3d.data.dataset import Dataset, fixed_sample
from textfield3d.data.staging import Staged, stage
from textfield3d.geometry.mesh import Mesh
from textfield3d.model.encoder import Encoder
from textfield3d.progress import track
from textfield3d.storage import read_tensors, reading, write_tensors
from textfield3d.team import Team

_OBJECTS_PER_SHARD = 16
_PATCHES = 4  # kept of each object


class Album(NamedTuple):
    """N objects with K pictures each. The odd pictures are cluttered."""

    objects: Tensor  # [N]: their places in the dataset
    embeddings: Tensor  # [N, K, d]
    cameras: Tensor  # [N, K, 2]
    patches: Tensor  # [N, P, d]: a few patches of the cluttered pictures
    covered: Tensor  # [N, P]: how much of each is the object


def open_album(dataset: Dataset, folder: Path, pictures: int, encoder: Encoder, team: Team | None) -> Album:
    """About `pictures` in all, and at least two of each object that has any. Those not in `folder` are made.

    Without a `team`, this process makes them all, on one core.
    """
    count = max(2, pictures // len(dataset) // 2 * 2)
    objects = torch.tensor(fixed_sample(len(dataset), pictures // count))
    shards = {folder / f"{number:06}.safetensors": one for number, one in enumerate(objects.split(_OBJECTS_PER_SHARD))}
    missing: Sequence[Path] = [path for path in shards if not path.exists()]
    if team:
        missing = team.share(team.gather(missing)[0])
    # On a CPU the encoder takes ten times as long as the staging, and uses every core.
    jobs = 1 if not team or team.device.type == "cpu" else max(1, cpu_count() // team.neighbours)
    with Parallel(jobs) as parallel:
        for start in track(range(0, len(missing), jobs), "Staging pictures", -(-len(missing) // jobs)):
            paths = missing[start : start + jobs]
            meshes = ([dataset.mesh(dataset.items[index]) for index in shards[path]] for path in paths)
            tasks = (delayed(stage_all)(one, count, int(path.stem)) for one, path in zip(meshes, paths, strict=True))
            for path, staged in zip(paths, parallel(tasks), strict=True):
                write_tensors(path, embedded(shards[path], staged, encoder)._asdict())
    if team:
        team.wait()
    with reading(f"the pictures in {folder}"):
        return Album(*map(torch.cat, zip(*(Album(**read_tensors(path)) for path in shards), strict=True)))


def stage_all(meshes: Sequence[Mesh], count: int, seed: int) -> Staged:
    """Each field is [len(meshes), count, ...]."""
    others: list[Image.Image] = []
    random = np.random.default_rng(seed)
    return Staged(*map(np.stack, zip(*(stage(mesh, count, others, random) for mesh in meshes), strict=True)))


@torch.no_grad()
def embedded(objects: Tensor, staged: Staged, encoder: Encoder) -> Album:
    pictures, masks, cameras = map(torch.from_numpy, staged)
    batches = pictures.flatten(0, 1).split(encoder.batch_size)
    parts = [encoder.look(batch.to(encoder.device).permute(0, 3, 1, 2) / 255) for batch in batches]
    embeddings, patches = (torch.cat(one).unflatten(0, cameras.shape[:2]) for one in zip(*parts, strict=True))

    # Half of the patches kept are drawn from the object, and half from around it.
    rows, numbers = torch.arange(len(objects))[:, None], (1 + 2 * torch.arange(_PATCHES)) % cameras.shape[1]
    covered = adaptive_avg_pool2d(masks[:, numbers], patches.shape[2]).flatten(2)
    chances = (covered - torch.arange(_PATCHES)[:, None] % 2).abs() + 1e-4
    places = torch.multinomial(chances.flatten(0, 1), 1, generator=torch.Generator().manual_seed(int(objects[0])))
    places = places.view(len(objects), _PATCHES)
    kept = patches.flatten(2, 3)[rows, numbers, places], covered.gather(2, places[..., None])[..., 0]
    return Album(objects, *(column.cpu().half() for column in (embeddings, cameras, *kept)))
