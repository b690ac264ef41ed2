"""The predictive coder and the auto-encoder in PyTorch, under the names of our model files."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ._network import Network, Values


class Subsample(nn.Conv2d):
    """A 1x1 convolution of stride 2.

    PyTorch 2.10's own crashes in its backward pass if the channels are last and fill no vector.
    """

    def forward(self, x: Tensor) -> Tensor:
        if self.in_channels < 16:
            return F.conv2d(x[..., ::2, ::2], self.weight, self.bias)
        return super().forward(x)


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, kind: str) -> None:
        super().__init__()
        self.conv1: nn.Module
        self.shortcut: nn.Module
        if kind == "up":
            self.conv1 = nn.ConvTranspose2d(inputs, outputs, 3, 2, 1, output_padding=1, bias=False)
            self.shortcut = nn.ConvTranspose2d(inputs, outputs, 4, 2, 1)
        elif kind == "down":
            self.conv1 = nn.Conv2d(inputs, outputs, 3, 2, 1, bias=False)
            self.shortcut = Subsample(inputs, outputs, 1, 2)
        else:
            self.conv1 = nn.Conv2d(inputs, outputs, 3, 1, 1, bias=False)
            self.shortcut = nn.Identity()
        self.norm1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.norm2 = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        hidden = F.relu(self.norm1(self.conv1(x)), inplace=True)
        return F.relu(self.norm2(self.conv2(hidden)) + self.shortcut(x), inplace=True)


def stage(inputs: int, outputs: int, kind: str, blocks: int) -> nn.Sequential:
    rest = (Block(outputs, outputs, "same") for _ in range(blocks - 1))
    return nn.Sequential(Block(inputs, outputs, kind), *rest)


def normalise(x: Tensor) -> Tensor:
    """Layer norm over one frame, without leaving the channels-last layout."""
    x = x.permute(0, 2, 3, 1)
    return F.layer_norm(x, x.shape[1:]).permute(0, 3, 1, 2)


class Attention(nn.Module):
    def __init__(self, channels: int, heads: int, position_code: bool) -> None:
        super().__init__()
        self.heads, self.position_code = heads, position_code
        self.query = nn.Conv2d(channels, channels, 1, bias=False)
        self.key = nn.Conv2d(channels, channels, 1, bias=False)
        self.value = nn.Conv2d(channels, channels, 1, bias=False)
        self.hidden = nn.Conv2d(channels, channels, 1)
        self.output = nn.Conv2d(channels, channels, 1)

    def forward(self, x: Tensor, length: int, window: int) -> Tensor:
        step = torch.arange(length, device=x.device)
        lag = step[:, None] - step
        slopes = (
            2 ** (-8 * torch.arange(self.heads, device=x.device) / self.heads) * self.position_code
        )
        bias = (-slopes[:, None, None] * lag).masked_fill((lag < 0) | (lag >= window), -torch.inf)
        query, key, value = [
            layer(x).reshape(x.shape[0] // length, length, self.heads, -1).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        ]
        mixed = F.scaled_dot_product_attention(query, key, value, attn_mask=bias[None].to(x.dtype))
        x = normalise(x + mixed.transpose(1, 2).reshape(x.shape))
        return normalise(x + self.output(F.relu(self.hidden(x))))


class Stem(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(3, width, 7, 2, 3, bias=False)
        self.norm = nn.BatchNorm2d(width)

    def forward(self, x: Tensor) -> Tensor:
        return F.max_pool2d(F.relu(self.norm(self.conv(x)), inplace=True), 3, 2, 1)


class Coder(Network):
    """Its own methods take standardised sequences end to end: (sequences x length, 3, h, w)."""

    def __init__(self, metadata: Mapping[str, str]) -> None:
        super().__init__(metadata)
        option = self.options
        width, blocks = int(option["width"]), int(option["blocks"])
        self.lead = int(option["kind"] == "predictive")
        scales = [width << i for i in range(1, 4 if option["preset"] == "resnet18-unet" else 2)]

        self.stem = Stem(width)
        self.encoder = nn.ModuleList([stage(width, width, "same", blocks)])
        self.encoder.extend(stage(size // 2, size, "down", blocks) for size in scales)
        self.attention = nn.ModuleList(
            nn.ModuleList(
                Attention(size, int(option["heads"]), option["position_code"] == "true")
                for _ in range(int(option["attention_layers"]) * self.lead)
            )
            for size in scales
        )
        self.decoder = nn.ModuleList()
        inputs = scales[-1]
        for size in reversed(scales[:-1]):
            self.decoder.append(stage(inputs, size, "up", blocks))
            inputs = 2 * size
        for count in (blocks, blocks, 1):
            self.decoder.append(stage(inputs, width, "up", count))
            inputs = width
        self.head = nn.Conv2d(width, 3, 1)

    def attended_maps(self, images: Tensor, length: int, scales: int) -> list[Tensor]:
        x = self.encoder[0](self.stem(images))
        maps = []
        for scale in range(scales):
            attended = x = self.encoder[scale + 1](x)
            for layer in self.attention[scale].children():
                attended = layer(attended, length, self.window)
            maps.append(attended)
        return maps

    def encode(
        self,
        images: Tensor,
        shape: tuple[int, ...],
        odometry: Values | None,
        compass: Values | None,
    ) -> Tensor:
        return self.attended_maps(images, shape[-1], 1)[0].mean((2, 3))

    def predict(self, images: Tensor, length: int) -> Tensor:
        """Each next frame, standardised; or from an auto-encoder, each frame itself."""
        maps = self.attended_maps(images, length, len(self.attention))
        x = maps.pop()
        for decoder_stage in self.decoder:
            x = decoder_stage(x)
            if maps:
                x = torch.cat([x, maps.pop()], 1)
        predictions: Tensor = self.head(x)
        return predictions
