"""The adversarial stage: Eq. 6, with lazy R1, the SDF regulariser, empty-shape repair and weight averaging."""

import copy
from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from textfield3d.data.dataset import Dataset
from textfield3d.geometry.field import SDF_LIMIT
from textfield3d.hardware import full_precision, mixed_precision
from textfield3d.model.binding import camera_code
from textfield3d.model.generator import Field, Generator
from textfield3d.team import Team
from textfield3d.training.discriminators import Conditions, Discriminator, Evidence
from textfield3d.training.real import load_embeddings, load_views
from textfield3d.training.settings import Settings
from textfield3d.training.stage import Stage, Update
from textfield3d.training.synthesis import synthesise
from textfield3d.training.texts import Texts, info_nce

_AVERAGE_RAMP = 0.05  # Early on, the half-life is this share of the steps taken.
_ANCHOR_POINTS = 2048
Losses = dict[str, Tensor]


class Chunk(NamedTuple):
    """Real objects and their captions."""

    rows: Tensor  # [B], of `Texts`
    real: Evidence
    cameras: Tensor  # [B, 2] in degrees
    text_noise: Tensor  # [B, d]


class Fake(NamedTuple):
    evidence: Evidence
    condition: Tensor  # [B, d]: t~, or v~ when binding
    penalties: Losses


class Adversarial(Stage):
    def __init__(
        self,
        generator: Generator,
        discriminators: dict[str, Discriminator],
        embed: Callable[[Tensor], Tensor],
        dataset: Dataset,
        settings: Settings,
        team: Team,
    ) -> None:
        """`embed` is f_vis: the image encoder, or its student."""
        self.generator, self.discriminators, self.embed, self.dataset = generator, discriminators, embed, dataset
        self.settings, self.decay, self.device = settings.adversarial, settings.adversarial.decay, team.device
        self.bind_settings = settings.bind
        self.precision = mixed_precision if self.settings.mixed_precision else full_precision
        self.texts = Texts(dataset, generator.text_field, settings.coverage)
        self.weights = self.texts.weights * _is_seen(dataset).to(self.device)
        share = team.portion(self.settings.batch_size)
        self.chunks = -(-share // self.settings.chunk_size)
        self.chunk_size = -(-share // self.chunks)

        generator.requires_grad_(False)
        self.trained = [p.requires_grad_() for part in self._parts(generator) for p in part.parameters()]
        self.average, self.averaged = self._twin()
        self.anchor: Generator | None
        self.anchor, self.anchored = self._twin() if self.settings.anchor_weight else (None, [])
        judging = [parameter for network in discriminators.values() for parameter in network.parameters()]
        groups = (self.trained, self.settings.rate), (judging, self.settings.discriminators.rate)
        self.optimisers = [torch.optim.Adam(group, rate, betas=(0.0, 0.99), fused=True) for group, rate in groups]

    def _parts(self, generator: Generator) -> list[nn.Module]:
        """What is trained."""
        return generator.adversarial_parts()

    def _twin(self) -> tuple[Generator, list[Tensor]]:
        """A generator with its own copies of the trained weights, which shares the frozen ones; and those copies."""
        twin = copy.deepcopy(self.generator, {id(p): p for p in self.generator.parameters() if not p.requires_grad})
        own = [p.requires_grad_(False) for part in self._parts(twin) for p in part.parameters()]
        return twin.eval(), own

    def state(self) -> dict[str, Tensor]:
        copies = {"average": self.averaged, "anchor": self.anchored}
        return {f"{name}.{number}": one for name, weights in copies.items() for number, one in enumerate(weights)}

    @torch.no_grad()
    def finish(self) -> None:
        for weight, average in zip(self.trained, self.averaged, strict=True):
            weight.copy_(average)

    def step(self, number: int, rate_factor: float) -> Iterator[Update]:
        chunks, judges = [self._draw() for _ in range(self.chunks)], self.settings.discriminators
        # A batch that fits in one chunk is generated once, for both players.
        with self.precision(self.device):
            kept = self._generate(chunks[0]) if len(chunks) == 1 else None

        def discriminator_losses(chunk: Chunk) -> Losses:
            with torch.no_grad():
                fake = kept or self._generate(chunk)
            return self._discriminator_losses(chunk, fake)

        if not judges.frozen:
            yield self._update(1, chunks, discriminator_losses)
            if number % judges.r1_interval == 0:
                yield self._update(1, chunks, self._r1_losses)
        update = self._update(0, chunks, lambda chunk: self._generator_losses(chunk, kept or self._generate(chunk)))
        yield Update(update.optimisers, update.figures | self.texts.variance_figures(self.texts[chunks[0].rows]))

        half_life = min(self.settings.average_half_life_steps, _AVERAGE_RAMP * (number + 1))
        with torch.no_grad():
            for weight, average in zip(self.trained, self.averaged, strict=True):
                average.lerp_(weight, 1 - 0.5 ** (1 / max(half_life, 1e-3)))

    def _update(self, player: int, chunks: list[Chunk], losses_of: Callable[[Chunk], Losses]) -> Update:
        """Sum one player's gradients over the chunks. The generator is player 0."""
        optimiser, figures = self.optimisers[player], []
        optimiser.zero_grad()
        for chunk in chunks:
            with self.precision(self.device):
                losses = losses_of(chunk)
            figures.append(torch.stack(list(losses.values())) / len(chunks))
            figures[-1].sum().backward(inputs=optimiser.param_groups[0]["params"])
        return Update([optimiser], dict(zip(losses, torch.stack(figures).detach().sum(0), strict=True)))

    def _draw(self) -> Chunk:
        rows = torch.multinomial(self.weights, self.chunk_size, replacement=True)
        objects, numbers = self.texts.owners[rows].tolist(), torch.randint(self.dataset.settings.views, rows.shape)
        views = load_views(self.dataset, objects, numbers.tolist(), self.settings.image_size, self.device)
        points = None
        if self.settings.point_weight:
            clouds = torch.stack([self.dataset.surface(index) for index in objects])
            points = clouds[:, torch.randperm(clouds.shape[1])[: self.settings.discriminators.points]].to(self.device)
        return Chunk(rows, Evidence(views.pictures, points), views.cameras, torch.randn_like(self.texts[rows]))

    def _condition(self, chunk: Chunk) -> Tensor:
        return self.texts.noisy(self.texts[chunk.rows], chunk.text_noise)

    def _generate(self, chunk: Chunk) -> Fake:
        generator, settings = self.generator, self.settings
        noisy_text = self._condition(chunk)
        z1, z2 = (torch.randn(len(noisy_text), size, device=self.device) for size in generator.latent_sizes)
        codes = generator.codes(z1, z2, noisy_text)
        field = generator.field(*codes, noisy_text)
        evidence, extraction = synthesise(field, chunk.cameras, generator.sizes.grid_cells, settings)
        penalties = {"sdf": settings.sdf_weight * extraction.regulariser, "emptiness": extraction.emptiness / len(z1)}
        if self.anchor:
            with torch.no_grad():
                start = self.anchor.field(*codes, noisy_text)
                near = extraction.surfaces.sample_points(_ANCHOR_POINTS).nan_to_num()
            penalties["anchor"] = settings.anchor_weight * _distance(field, start, near)
        return Fake(evidence, noisy_text, penalties)

    @torch.no_grad()
    def _conditions(self, chunk: Chunk) -> Conditions:
        """They carry no gradient, or the generator could gain by blurring them."""
        t = self.texts[chunk.rows]
        return Conditions(camera_code(chunk.cameras), self.texts.noisy(t, chunk.text_noise), t * t.shape[1] ** 0.5)

    def _discriminator_losses(self, chunk: Chunk, fake: Fake) -> Losses:
        """Eq. 4 and 5, with the signs of the usual logistic loss."""
        conditions, losses = self._conditions(chunk), {}
        for name, network in self.discriminators.items():
            on_fake = network(network.select(fake.evidence).detach(), conditions)
            on_real = network(network.select(chunk.real), conditions)
            losses[f"discriminator_{name}"] = (softplus(on_fake) + softplus(-on_real)).mean()
        return losses

    def _r1_losses(self, chunk: Chunk) -> Losses:
        """The penalty of Eq. 4 and 5, on real inputs. It is applied seldom and weighted to match."""
        conditions, judges, losses = self._conditions(chunk), self.settings.discriminators, {}
        for name, network in self.discriminators.items():
            real = network.select(chunk.real).detach().requires_grad_()
            (slope,) = torch.autograd.grad(network(real, conditions).sum(), real, create_graph=True)
            losses[f"r1_{name}"] = judges.r1_interval * network.r1_gamma / 2 * slope.square().sum() / len(real)
        return losses

    def _generator_losses(self, chunk: Chunk, fake: Fake) -> Losses:
        """Eq. 6."""
        conditions, losses = self._conditions(chunk), dict(fake.penalties)
        for name, network in self.discriminators.items():
            losses[name] = network.weight * softplus(-network(network.select(fake.evidence), conditions)).mean()
        return losses | self._matching_losses(chunk, fake)

    def _matching_losses(self, chunk: Chunk, fake: Fake) -> Losses:
        settings, losses = self.settings, {}

        def matching(images: Tensor) -> Tensor:
            return info_nce(fake.condition, images, self.texts.wordings[chunk.rows], settings.temperature)

        if settings.generated_weight:
            losses["l_img"] = settings.generated_weight * matching(self.embed(fake.evidence.pictures.on_white()))
        if settings.real_weight:
            objects = self.texts.owners[chunk.rows].tolist()
            losses["l_txt"] = settings.real_weight * matching(load_embeddings(self.dataset, objects, self.device)[0])
        return losses | {"coverage": self.texts.coverage_loss(chunk.rows)}


def _is_seen(dataset: Dataset) -> Tensor:
    """[captions]: whether the object's views show what it says: it needs no edit, and the object has colours."""
    any_coloured = any(item.coloured for item in dataset.items)
    main_colours = (dataset.column("palette")[:, 0] * 255).tolist()
    return torch.tensor(
        [
            (item.coloured or not any_coloured) and caption.is_true_of(main_colour)
            for item, main_colour in zip(dataset.items, main_colours, strict=True)
            for caption in item.captions
        ]
    )


def _distance(field: Field, start: Field, surface: Tensor) -> Tensor:
    """Departure: how far `field` has moved from `start`, in shape and colour, around the points `surface` [B, N, 3]."""
    near = surface + SDF_LIMIT / 4 * torch.randn_like(surface)
    shape = (field.shape(near) / SDF_LIMIT).tanh() - (start.shape(near) / SDF_LIMIT).tanh()
    return shape.square().mean() + (field.colour(surface) - start.colour(surface)).square().mean()
