"""The look-up baseline: what searching the training assets by name would give. The generator has to earn its place."""

from torch import Tensor
from torch.nn.functional import normalize

from textfield3d.data.dataset import Dataset, Item


def nearest_items(dataset: Dataset, prompts: Tensor, count: int) -> list[list[Item]]:
    """For each of the embeddings `prompts` [N, d], the `count` coloured objects whose centred names are nearest."""
    items = dataset.coloured_items()
    names = dataset.embeddings([item.plain_caption for item in items])
    centre = names.mean(0)
    names = normalize(names - centre, dim=1)
    orders = (((prompt - centre) @ names.T).argsort(descending=True, stable=True) for prompt in prompts)
    return [[items[index] for index in order[:count].tolist()] for order in orders]
