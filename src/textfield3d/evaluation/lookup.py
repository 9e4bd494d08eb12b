"""The look-up baseline: what searching the training assets by name would give. The generator has to earn its place."""

from torch import Tensor
from torch.nn.functional import normalize

from textfield3d.data.dataset import Dataset, Item


def nearest_items(dataset: Dataset, prompts: Tensor) -> list[Item]:
    """For each of the embeddings `prompts` [N, d], the coloured object whose name is nearest, after centring."""
    items = [item for item in dataset.items if item.coloured] or dataset.items
    names = dataset.embeddings([item.captions[0].text for item in items])
    centre = names.mean(0)
    return [items[index] for index in ((prompts - centre) @ normalize(names - centre, dim=1).T).argmax(1).tolist()]
