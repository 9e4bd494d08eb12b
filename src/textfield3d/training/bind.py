"""The bind stage of a stem generator: NTFBind on cached embeddings of staged pictures, with all else frozen.

Departure: where Eq. 7 has the discriminators, the frozen flow must carry v~ to the picture's own shape code. Binding to
captions alone would forget which chair it was.
"""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity, normalize

from textfield3d.data.album import Album
from textfield3d.data.captions import with_article
from textfield3d.data.dataset import Dataset, Item
from textfield3d.hardware import mixed_precision
from textfield3d.model.binding import Binding, PhotoBinding
from textfield3d.model.stem_generator import StemGenerator, geometry_code
from textfield3d.team import Team
from textfield3d.training.memory import Memory
from textfield3d.training.replay import Replay
from textfield3d.training.settings import BindSettings, Settings
from textfield3d.training.stage import Stage, Update
from textfield3d.training.texts import Texts, info_nce

_UNKNOWN_CAMERA = 0.5  # A user seldom knows the camera, and then one is drawn.
_BY_CATEGORY = 0.5
_VIEW_TEMPERATURE = 0.05


def binding_losses(
    settings: BindSettings, noisy_text: Tensor, bound: Tensor, views: tuple[Tensor, Tensor], wordings: Tensor
) -> dict[str, Tensor]:
    """L_bind. Eq. 3 ties `bound` [B, d] to the texts. L_view ties together the codes of two `views` of each object."""
    first, second = (normalize(view.float(), dim=-1) for view in views)
    # The small shift keeps the gradient of a distance finite where two codes are equal.
    near, far = ((first - other + 1e-6).norm(dim=-1) for other in (second, second.roll(1, 0)))
    l_view = ((near - far) * (wordings != wordings.roll(1))).mean()
    l_ntf = info_nce(noisy_text, normalize(bound.float(), dim=-1), wordings, settings.temperature)
    return {"l_ntf": settings.ntf_weight * l_ntf, "l_view": settings.view_weight * l_view}


def centre_on(binding: Binding, mean_embedding: Tensor) -> None:
    if not binding.centre.any():
        binding.centre.copy_(mean_embedding)


class Bind(Stage):
    decay = 0.7

    def __init__(
        self,
        generator: StemGenerator,
        codes: Tensor,
        album: Album,
        dataset: Dataset,
        settings: Settings,
        team: Team,
        known: tuple[StemGenerator, Memory] | None = None,
    ) -> None:
        """`codes` is [N, code_size]. `known` is a model, and what it remembers, that must not be forgotten."""
        assert isinstance(generator.binding, PhotoBinding)
        self.generator, self.binding, self.settings, device = generator, generator.binding, settings.bind, codes.device
        self.batch_size = team.portion(settings.bind.batch_size)
        self.album = Album(*(column.to(device) for column in album))
        self.texts = Texts(dataset, generator.text_field, "off")
        self.replay = Replay(*known, self.texts) if known else None
        items = dataset.items
        # Unlike the other stages' weights these leave large categories large: what is common is the better guess.
        self.weights = torch.tensor([1 if item.coloured else 0.6 for item in items])[album.objects].float().to(device)
        self.kinds = self.texts.firsts + torch.tensor(list(map(_category_caption, items)), device=device)
        self.w1 = geometry_code(codes, dataset.column("proportions").to(device))

        # A few new objects would only narrow what an earlier locator knows.
        self.locates = not (known and known[0].binding)
        centre_on(self.binding, self.album.embeddings.mean((0, 1), dtype=torch.float32))
        generator.requires_grad_(False)
        self.binding.requires_grad_().locator.requires_grad_(self.locates)
        trained = [parameter for parameter in self.binding.parameters() if parameter.requires_grad]
        self.optimisers = [torch.optim.AdamW(trained, settings.bind.rate, (0.9, 0.98), weight_decay=0.05, fused=True)]

    def step(self, number: int, rate_factor: float) -> Iterator[Update]:
        album, settings, texts = self.album, self.settings, self.texts
        rows = torch.multinomial(self.weights, self.batch_size, replacement=True)
        first, second = torch.randint(album.cameras.shape[1], (2, len(rows)), device=rows.device)
        objects = album.objects[rows]
        names = texts.firsts[objects]
        by_name = torch.rand_like(self.weights[rows]) > _BY_CATEGORY
        t, words = texts[names], texts[names.where(by_name, self.kinds[objects])]

        with mixed_precision(rows.device):
            views = self._bound(rows, first), self._bound(rows, second)
            noisy_text = self.generator.text_field(t, self.generator.text_noise * torch.randn_like(t))
            conditions = self.binding.worded(torch.stack(views).flatten(0, 1)).unflatten(0, (2, -1))
            other_view = normalize(views[1].float(), dim=-1)
            losses = binding_losses(settings, noisy_text, views[0], views, texts.wordings[names]) | {
                "retrieval": settings.retrieval_weight * info_nce(views[0], other_view, objects, _VIEW_TEMPERATURE),
                "name": settings.name_weight * (1 - cosine_similarity(conditions.float(), words, dim=-1)).mean(),
            }
            if settings.instance_weight:
                losses["instance"] = settings.instance_weight * self.generator.f_geo.loss(
                    self.w1[objects], conditions[0]
                )
            if self.locates:
                logits = self.binding.locator(album.patches[rows].float()).float()
                losses["locator"] = binary_cross_entropy_with_logits(logits, album.covered[rows].float())
            if self.replay:
                cameras = album.cameras[rows, first].float()
                losses["replay"] = settings.replay_weight * self.replay.binding_loss(self.generator, cameras)
        loss = torch.stack(list(losses.values())).sum()
        self.binding.zero_grad()
        loss.backward()
        yield Update(self.optimisers, {"loss": loss, **losses})

    def _bound(self, rows: Tensor, numbers: Tensor) -> Tensor:
        """v~ [B, d] of one numbered picture in each of the album's `rows` [B]."""
        cameras = self.album.cameras[rows, numbers].float()
        cameras = cameras.where(torch.rand_like(cameras[:, :1]) > _UNKNOWN_CAMERA, cameras.roll(1, 0))
        return self.binding(self.album.embeddings[rows, numbers].float(), cameras, self.settings.dropout)


def _category_caption(item: Item) -> int:
    """The place of the caption that names only the object's category, or else of its name."""
    plain = with_article(item.category)
    return next((number for number, caption in enumerate(item.captions) if caption.text == plain), 0)
