"""What every network shares: its inputs, and the way from a model and back."""

import json
import zlib
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import safetensors.torch
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from .._context import Context
from .._errors import ArgumentError
from .._marshal import Path
from .._model import Model

Values: TypeAlias = Tensor | ArrayLike


def unpack(model: Model) -> tuple[dict[str, Tensor], dict[str, str]]:
    """Its file's tensors and metadata. The safetensors package gives metadata only from disk."""
    contents = model.to_bytes()
    header = json.loads(contents[8 : 8 + int.from_bytes(contents[:8], "little")])
    return safetensors.torch.load(contents), header["__metadata__"]


def pack(tensors: dict[str, Tensor], metadata: dict[str, str]) -> bytes:
    """A file, whose checksum covers every byte but its own eight digits."""
    before, key, after = safetensors.torch.save(tensors, metadata).partition(b'"crc32":"')
    return b"%s%08x%s" % (before + key, zlib.crc32(before + key + after[8:]), after[8:])


def fingerprint(tensors: dict[str, Tensor]) -> int:
    return zlib.crc32(safetensors.torch.save(tensors))


def as_tensor(values: Values, device: torch.device) -> Tensor:
    """An array is copied, since a data set's are read-only and a tensor cannot be."""
    return (values if isinstance(values, Tensor) else torch.from_numpy(np.array(values))).to(device)


class Input(nn.Module):
    """Turns frames (..., height, width, 3) into standardised images (count, 3, height, width)."""

    mean: Tensor
    deviation: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(3))
        self.register_buffer("deviation", torch.ones(3))

    def forward(self, frames: Values) -> Tensor:
        given = as_tensor(frames, self.mean.device)
        if given.dtype != torch.uint8 and not given.is_floating_point():
            raise TypeError(f"frames must be uint8, or floats from 0 to 1, not {given.dtype}")
        colours = given.to(self.mean.dtype) / (255 if given.dtype == torch.uint8 else 1)
        images = (colours - self.mean) / self.deviation
        return images.reshape(-1, *images.shape[-3:]).permute(0, 3, 1, 2)


class Network(nn.Module):
    """A model's network, under the names of its file. `cogmap.torch.load` makes one."""

    def __init__(self, metadata: Mapping[str, str]) -> None:
        super().__init__()
        prefix = "options.model."
        self.metadata = dict(metadata)
        self.options = {k.removeprefix(prefix): v for k, v in metadata.items() if prefix in k}
        self.frame_size: tuple[int, ...] = tuple(json.loads(metadata["options.camera.size"]))
        self.window = int(metadata["window"])
        self.input = Input()

    def adopt(self, tensors: dict[str, Tensor]) -> None:
        """Take a model's tensors as the weights, and as the list of what to_model() returns."""
        self.load_state_dict(tensors)
        self._names, self._fingerprint = list(tensors), fingerprint(tensors)

    def forward(
        self, frames: Values, odometry: Values | None = None, compass: Values | None = None
    ) -> Tensor:
        """The latents (steps, units) of an episode's frames (steps, height, width, 3).

        Frames are uint8, or floats from 0 to 1. The mapper also needs odometry (steps, 3) and a
        compass (steps,), as a data set holds them. Each may have an axis of sequences in front.
        In evaluation mode, this is what Model.encode gives.
        """
        shape = tuple(np.shape(frames))
        if len(shape) not in (4, 5) or shape[-3:] != (*self.frame_size, 3) or 0 in shape:
            height, width = self.frame_size
            raise ArgumentError(
                f"frames has the shape {shape}; it must be (steps, {height}, {width}, 3), with or "
                f"without sequences in front. cogmap.Dataset(frames, size={height, width}) resizes"
            )
        latents = self.encode(self.input(frames), shape[:-3], odometry, compass)
        return latents.reshape(*shape[:-3], -1)

    def encode(
        self,
        images: Tensor,
        shape: tuple[int, ...],
        odometry: Values | None,
        compass: Values | None,
    ) -> Tensor:
        """A row for each standardised image. `shape` is ([sequences,] steps)."""
        raise NotImplementedError

    def to_model(self, *, context: Context | None = None) -> Model:
        """A model with the present weights. Modules that you added are left out."""
        state = self.state_dict()
        if missing := [name for name in self._names if name not in state]:
            raise ArgumentError(f"the network has lost {missing[0]}, which the model needs")
        tensors = {name: state[name].to("cpu", torch.float32).contiguous() for name in self._names}
        metadata = dict(self.metadata)
        # The library's trainer would fit an untrained model's input scaling afresh.
        if metadata["trained_frames"] == "0" and fingerprint(tensors) != self._fingerprint:
            metadata["trained_frames"] = "1"
        return Model.from_bytes(pack(tensors, metadata), context=context)

    def save(self, path: Path) -> None:
        """Write a model's file, which the library and every binding open."""
        self.to_model().save(path)
