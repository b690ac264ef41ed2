"""The contrastive coder."""

from collections import OrderedDict
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ._mapper import distance_errors, unit_length
from ._network import Network, Values

TEMPERATURE, FULL_CHANGE, DISTANCE_WEIGHT, COMPARED_FRAMES = 0.15, 0.07, 60, 64


def convolution(inputs: int, outputs: int, stride: int) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, 4, stride, (4 - stride) // 2, bias=False)
    return nn.Sequential(OrderedDict(conv=conv, norm=nn.BatchNorm2d(outputs), relu=nn.ReLU()))


def dense(inputs: int, outputs: int) -> nn.Sequential:
    linear = nn.Linear(inputs, outputs, bias=False)
    return nn.Sequential(OrderedDict(linear=linear, norm=nn.BatchNorm1d(outputs), relu=nn.ReLU()))


class Contrastive(Network):
    """Its latent is a running mean of each frame's code."""

    def __init__(self, metadata: Mapping[str, str]) -> None:
        super().__init__(metadata)
        width, (rows, columns) = int(self.options["width"]), self.frame_size
        self.memory, self.geometry = float(self.options["memory"]), float(self.options["geometry"])
        self.patches = convolution(3, width, 4)
        self.vision = convolution(width, 2 * width, 2)
        self.features = dense(2 * width * rows * columns // 64, 8 * width)
        self.hidden = dense(8 * width, 16 * width)
        self.units = dense(16 * width, 8 * width)

    def codes(self, images: Tensor) -> Tensor:
        """Of standardised images, each by itself."""
        x = self.features(self.vision(self.patches(images)).flatten(1))
        return unit_length(self.units(self.hidden(x)))

    def encode(
        self,
        images: Tensor,
        shape: tuple[int, ...],
        odometry: Values | None,
        compass: Values | None,
    ) -> Tensor:
        codes = self.codes(images)
        if not self.memory:
            return codes
        steps = codes.reshape(*shape, -1).movedim(-2, 0)
        changes = steps.diff(dim=0).norm(dim=-1, keepdim=True) / FULL_CHANGE
        renewals = -torch.expm1(-changes.clamp(max=1) / self.memory)
        means = [steps[0]]
        for code, renewal in zip(steps[1:], renewals, strict=True):
            means.append(torch.lerp(means[-1], code, renewal))
        return torch.stack(means, -2).flatten(0, -2)

    def loss(self, images: Tensor, positions: Tensor | None = None) -> Tensor:
        """The library's, on sequences one after another. Positions are in map scales, or NaN."""
        codes = self.codes(images)
        frame = torch.arange(len(codes), device=codes.device)
        own, sequence = frame[:, None] == frame, frame // self.window
        partners = (sequence[:, None] == sequence) & ~own
        logits = (codes @ codes.T / TEMPERATURE).masked_fill(own, -torch.inf)
        loss = -F.log_softmax(logits, 1)[partners].mean()
        if positions is None or not self.geometry:
            return loss
        group, known = frame // COMPARED_FRAMES, ~positions[:, 0].isnan()
        pairs = (group[:, None] == group) & ~own
        errors = distance_errors(codes[None], positions.nan_to_num()[None])[0]
        counted = errors[pairs & known & known[:, None]].sum() / pairs.sum()
        return loss + self.geometry * DISTANCE_WEIGHT * counted
