"""The mapper in PyTorch, under the names of our model files.

Frames are (sequences x length, 3, height, width). Every other input has a row for each of them, in
the compass frame and with lengths in map scales.
"""

from collections import OrderedDict
from collections.abc import Mapping

import torch
from coder import model_options
from torch import Tensor, nn
from torch.nn import functional as F

PICTURE_SIDE, STRETCHES = 16, 2
DISPLACEMENT_WEIGHT, DISTANCE_WEIGHT, OVERLAP_WIDTH = 15, 10, 0.38
LEAST_TRUST, DISTANCE_FLOOR, STANDING_STEP, TRAINING_RENEWAL = 1e-4, 1e-3, 1e-4, 1 / 32


def vision_layer(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        OrderedDict(
            conv=nn.Conv2d(inputs, outputs, 4, 2, 1, bias=False),
            norm=nn.BatchNorm2d(outputs),
            relu=nn.ReLU(inplace=True),
        )
    )


def fading(renewals: Tensor, stretches: int) -> Tensor:
    """The weight, at the row's frame, of the evidence from the column's."""
    frame = torch.arange(len(renewals))
    stretch = ((frame + 1) * stretches - 1) // len(renewals)
    counts = (frame[:, None] >= frame) & (stretch[:, None] == stretch)
    kept = torch.log1p(-renewals).cumsum(0)
    return torch.where(counts, renewals * torch.exp(kept[:, None] - kept), 0)


def squared_distances(rows: Tensor) -> Tensor:
    squares = rows.square().sum(2, keepdim=True)
    return squares + squares.mT - 2 * rows @ rows.mT


class Mapper(nn.Module):
    def __init__(self, metadata: Mapping[str, str]) -> None:
        super().__init__()
        option = model_options(metadata)
        width, self.blind = int(option["width"]), option["blind"] == "true"
        self.memory, self.geometry = float(option["memory"]), float(option["geometry"])
        self.window = int(metadata["window"])
        renewals = torch.full((self.window,), TRAINING_RENEWAL)
        self.register_buffer("fade", fading(renewals, STRETCHES), persistent=False)
        units, channels = 8 * width, 2 * width

        if not self.blind:
            rows, columns = map(int, metadata["options.camera.size"].strip("[]").split(","))
            sizes = (3, width), (width, channels), (channels, channels)
            self.vision = nn.Sequential(*(vision_layer(*size) for size in sizes))
            self.features = nn.Linear(channels * rows * columns // 64, units)
        self.heading = nn.Linear(2, units, bias=False)
        self.view = nn.Linear(units, units)
        self.evidence = nn.Linear(units, channels)
        self.trust = nn.Linear(units, channels)
        self.moves = nn.Linear(2, channels, bias=False)
        self.hidden = nn.Linear(channels, 2 * units)
        self.units = nn.Linear(2 * units, units)
        self.question = nn.Linear(4, units, bias=False)
        self.decoder = nn.ModuleList(nn.Linear(units, units) for _ in range(2))
        self.head = nn.Linear(units, PICTURE_SIDE * PICTURE_SIDE * 3)
        if self.geometry:
            self.coordinates = nn.Linear(channels, 2, bias=False)

    def states(self, frames: Tensor, steps: Tensor, headings: Tensor, fade: Tensor) -> Tensor:
        """The integrator in closed form, which is faster here than a loop over the frames."""
        x = self.heading(headings)
        if not self.blind:
            x = x + F.layer_norm(self.features(self.vision(frames).flatten(1)), x.shape[1:])
        x = F.relu(self.view(F.relu(x))).unflatten(0, (-1, len(fade)))
        weights = self.trust(x).sigmoid() + LEAST_TRUST
        moved = self.moves(steps.unflatten(0, (-1, len(fade))).cumsum(1))
        origin = fade @ (weights * (self.evidence(x) - moved)) / (fade @ weights)
        return (origin + moved).flatten(0, 1)

    def latents_of(self, states: Tensor) -> Tensor:
        x = F.relu(self.hidden(states))
        x = F.relu(self.units(F.layer_norm(x, x.shape[1:])))
        return x * (x.square().sum(1, keepdim=True) + 1e-6).rsqrt()

    def latents(self, frames: Tensor, steps: Tensor, headings: Tensor) -> Tensor:
        """Of one whole episode."""
        fade = fading(-torch.expm1(-(steps.norm(dim=1) + STANDING_STEP) / self.memory), 1)
        return self.latents_of(self.states(frames, steps, headings, fade))

    def pictures(self, latents: Tensor, questions: Tensor) -> Tensor:
        """Channels last, as (frames, side, side, 3)."""
        x = F.relu(self.decoder[0](latents) + self.question(questions))
        return self.head(F.relu(self.decoder[1](x))).unflatten(1, (PICTURE_SIDE, PICTURE_SIDE, 3))

    def geometry_loss(self, states: Tensor, latents: Tensor, steps: Tensor) -> Tensor:
        sequences = (-1, self.window)
        track = steps.unflatten(0, sequences).cumsum(1)
        misses = squared_distances(self.coordinates(states).unflatten(0, sequences) - track)
        overlaps = torch.exp(squared_distances(track) / (-2 * OVERLAP_WIDTH**2))
        wanted = (2 - 2 * overlaps + DISTANCE_FLOOR).sqrt()
        distances = (squared_distances(latents.unflatten(0, sequences)) + DISTANCE_FLOOR).sqrt()
        errors = DISPLACEMENT_WEIGHT * misses + DISTANCE_WEIGHT * (distances - wanted).square()
        return errors.sum() / (len(steps) * (self.window - 1))

    def forward(
        self, frames: Tensor, steps: Tensor, headings: Tensor, questions: Tensor, targets: Tensor
    ) -> Tensor:
        """The training loss."""
        states = self.states(frames, steps, headings, self.get_buffer("fade"))
        latents = self.latents_of(states)
        loss = F.mse_loss(self.pictures(latents, questions), targets)
        if self.geometry:
            loss = loss + self.geometry * self.geometry_loss(states, latents, steps)
        return loss
