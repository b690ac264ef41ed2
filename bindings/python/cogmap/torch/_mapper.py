"""The mapper in PyTorch, under the names of our model files."""

import math
from collections import OrderedDict
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .._errors import ArgumentError
from ._network import Network, Values, as_tensor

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


def fading(decays: Tensor, stretches: int) -> Tensor:
    """The weight, at the row's frame, of the evidence from the column's.

    Each frame keeps exp(-decay) of the evidence so far, and makes up the rest with its own.
    """
    length = decays.shape[-1]
    frame = torch.arange(length, device=decays.device)
    stretch = ((frame + 1) * stretches - 1) // length
    counts = (frame[:, None] >= frame) & (stretch[:, None] == stretch)
    total = decays.cumsum(-1)
    kept = torch.where(counts, total[..., None, :] - total[..., None], -torch.inf).exp()
    return -torch.expm1(-decays)[..., None, :] * kept


def in_sequences(rows: Tensor, length: int) -> Tensor:
    return rows.reshape(-1, length, rows.shape[-1])


def squared_distances(rows: Tensor) -> Tensor:
    squares = rows.square().sum(2, keepdim=True)
    return squares + squares.mT - 2 * rows @ rows.mT


def unit_length(rows: Tensor) -> Tensor:
    return rows * (rows.square().sum(1, keepdim=True) + 1e-6).rsqrt()


def distance_errors(latents: Tensor, track: Tensor) -> Tensor:
    """For each pair of frames in each sequence, the squared error in their latents' distance."""
    overlaps = torch.exp(squared_distances(track) / (-2 * OVERLAP_WIDTH**2))
    wanted = (2 - 2 * overlaps + DISTANCE_FLOOR).sqrt()
    return ((squared_distances(latents) + DISTANCE_FLOOR).sqrt() - wanted).square()


class Mapper(Network):
    """Its own methods take standardised sequences end to end: (sequences x length, 3, h, w).

    Their other inputs have a row for each image, in the compass frame, with lengths in map scales.
    """

    def __init__(self, metadata: Mapping[str, str]) -> None:
        super().__init__(metadata)
        option = self.options
        width, self.blind = int(option["width"]), option["blind"] == "true"
        self.memory, self.geometry = float(option["memory"]), float(option["geometry"])
        self.scale = float(metadata["scale"])
        decays = torch.full((self.window,), -math.log1p(-TRAINING_RENEWAL))
        self.register_buffer("fade", fading(decays, STRETCHES), persistent=False)
        units, channels = 8 * width, 2 * width

        if not self.blind:
            rows, columns = self.frame_size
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

    def states(self, images: Tensor, steps: Tensor, headings: Tensor, fade: Tensor) -> Tensor:
        """The integrator in closed form, which is faster here than a loop over the frames."""
        x = self.heading(headings)
        if not self.blind:
            x = x + F.layer_norm(self.features(self.vision(images).flatten(1)), x.shape[1:])
        x = in_sequences(F.relu(self.view(F.relu(x))), fade.shape[-1])
        weights = self.trust(x).sigmoid() + LEAST_TRUST
        moved: Tensor = self.moves(in_sequences(steps, fade.shape[-1]).cumsum(1))
        origin: Tensor = fade @ (weights * (self.evidence(x) - moved)) / (fade @ weights)
        return (origin + moved).flatten(0, 1)

    def latents_of(self, states: Tensor) -> Tensor:
        x = F.relu(self.hidden(states))
        return unit_length(F.relu(self.units(F.layer_norm(x, x.shape[1:]))))

    def sensor(self, values: Values | None, name: str, shape: tuple[int, ...]) -> Tensor:
        if values is None:
            raise ArgumentError("the mapper needs odometry and a compass with its frames")
        readings = as_tensor(values, self.input.mean.device).to(self.input.mean.dtype)
        if readings.shape != shape:
            raise ArgumentError(f"{name} has the shape {tuple(readings.shape)}; it must be {shape}")
        return readings

    def encode(
        self,
        images: Tensor,
        shape: tuple[int, ...],
        odometry: Values | None,
        compass: Values | None,
    ) -> Tensor:
        motions = self.sensor(odometry, "odometry", (*shape, 3))
        is_unknown = motions.isnan().any(-1, keepdim=True)
        ahead, left, _ = motions.masked_fill(is_unknown, 0)[..., 1:, :].unbind(-1)
        angles = self.sensor(compass, "compass", shape)
        if motions.isinf().any() or not angles.isfinite().all():
            raise ArgumentError("odometry must be finite or NaN, and the compass finite")
        headings = torch.stack([angles.cos(), angles.sin()], -1)
        cosine, sine = headings[..., :-1, :].unbind(-1)
        moves = torch.stack([cosine * ahead - sine * left, sine * ahead + cosine * left], -1)
        steps = F.pad(moves, (0, 0, 1, 0)) / self.scale
        fade = fading((steps.norm(dim=-1) + STANDING_STEP) / self.memory, 1)
        restarts = is_unknown.cumsum(-2)  # as in the library, unknown motion starts an episode
        fade = fade * (restarts == restarts.mT)
        states = self.states(images, steps.flatten(0, -2), headings.flatten(0, -2), fade)
        return self.latents_of(states)

    def pictures(self, latents: Tensor, questions: Tensor) -> Tensor:
        """Channels last, as (frames, side, side, 3)."""
        x = F.relu(self.decoder[0](latents) + self.question(questions))
        pixels: Tensor = self.head(F.relu(self.decoder[1](x)))
        return pixels.reshape(-1, PICTURE_SIDE, PICTURE_SIDE, 3)

    def geometry_loss(self, states: Tensor, latents: Tensor, steps: Tensor) -> Tensor:
        track = in_sequences(steps, self.window).cumsum(1)
        misses = squared_distances(in_sequences(self.coordinates(states), self.window) - track)
        errors = distance_errors(in_sequences(latents, self.window), track)
        errors = DISPLACEMENT_WEIGHT * misses + DISTANCE_WEIGHT * errors
        return errors.sum() / (len(steps) * (self.window - 1))

    def loss(
        self, images: Tensor, steps: Tensor, headings: Tensor, questions: Tensor, targets: Tensor
    ) -> Tensor:
        """The library's training loss, on sequences of `window` frames."""
        states = self.states(images, steps, headings, self.get_buffer("fade"))
        latents = self.latents_of(states)
        loss = F.mse_loss(self.pictures(latents, questions), targets)
        if self.geometry:
            loss = loss + self.geometry * self.geometry_loss(states, latents, steps)
        return loss
