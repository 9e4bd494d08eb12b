"""The bind stage of a style generator, Eq. 7: the GAN goes on with v~ in place of t~, and NTFGen frozen."""

from collections.abc import Iterator

from torch import Tensor, nn

from textfield3d.model.generator import Generator
from textfield3d.training.adversarial import Adversarial, Chunk, Fake, Losses
from textfield3d.training.bind import binding_losses, centre_on
from textfield3d.training.real import load_cameras, load_embeddings, mean_view_embedding
from textfield3d.training.stage import Update

_LAMBDA_BIND = 0.1


class AdversarialBind(Adversarial):
    def step(self, number: int, rate_factor: float) -> Iterator[Update]:
        if number == 0:
            for generator in (self.generator, self.average):
                assert generator.binding
                centre_on(generator.binding, mean_view_embedding(self.dataset))
        return super().step(number, rate_factor)

    def _parts(self, generator: Generator) -> list[nn.Module]:
        return [part for part in generator.children() if part is not generator.text_field]

    def _condition(self, chunk: Chunk) -> Tensor:
        """v~ [B, d] of a random real view of each object."""
        objects = self.texts.owners[chunk.rows].tolist()
        embeddings, numbers = load_embeddings(self.dataset, objects, self.device)
        assert self.generator.binding
        return self.generator.binding(embeddings, load_cameras(self.dataset, objects, numbers, self.device))

    def _matching_losses(self, chunk: Chunk, fake: Fake) -> Losses:
        assert self.generator.binding
        generated = self.generator.binding(self.embed(fake.evidence.pictures.on_white()), chunk.cameras)
        views, wordings = (fake.condition, self._condition(chunk)), self.texts.wordings[chunk.rows]
        losses = binding_losses(self.bind_settings, self._conditions(chunk).noisy_text, generated, views, wordings)
        return {name: _LAMBDA_BIND * loss for name, loss in losses.items()}
