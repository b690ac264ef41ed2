"""The few calls into libcogmap that the twins need, below the Python package."""

import ctypes
import os
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from torch.nn import functional as F
from torch.overrides import TorchFunctionMode

Handle = ctypes.c_void_p
Size = ctypes.c_size_t


class SharedRelus(TorchFunctionMode):
    """Within it, each of a twin's ReLUs is checked against ours, and then takes our outputs.

    An input that rounds to the other side of zero, or a near tie in a max-pool, would otherwise
    change the gradient by about 1 %, as it does in PyTorch's own float32.
    """

    def __init__(self, outputs: torch.Tensor) -> None:
        super().__init__()
        self.left = outputs

    def __torch_function__(self, func, types, args=(), kwargs=None):
        if func is not F.relu:
            return func(*args, **(kwargs or {}))
        x = args[0].movedim(1, -1) if args[0].dim() == 4 else args[0]
        ours, self.left = self.left[: x.numel()].view(x.shape).to(x), self.left[x.numel() :]
        torch.testing.assert_close(x.detach().relu(), ours, rtol=1e-3, atol=1e-3)
        shared = ours + (x - x.detach()) * (ours > 0)
        return shared.movedim(-1, 1) if x.dim() == 4 else shared


class Library:
    """Calls cogmap_NAME, passing the error record. Handles live until the process ends."""

    def __init__(self, build: str | None = None) -> None:
        folder = Path(build or os.environ["COGMAP_BUILD"])
        self.raw = ctypes.CDLL(str(folder / "src" / "libcogmap.so"))
        self.probe = folder / "tests" / "twin" / "libprobe.so"

    def call(self, name: str, *arguments: Any) -> None:
        error = ctypes.create_string_buffer(1024)
        converted = [os.fsencode(a) if isinstance(a, str | Path) else a for a in arguments]
        if getattr(self.raw, f"cogmap_{name}")(*converted, error):
            raise RuntimeError(error.raw[4:].split(b"\0")[0].decode())

    def make(self, name: str, *arguments: Any) -> Handle:
        handle = Handle()
        self.call(name, *arguments, ctypes.byref(handle))
        return handle

    def config(self, settings: str) -> Handle:
        config = self.make("config_create")
        for setting in settings.split():
            self.call("config_set", config, *setting.split("="))
        return config

    def dataset(
        self,
        context: Handle,
        frames: np.ndarray,
        odometry: np.ndarray | None = None,
        compass: np.ndarray | None = None,
        poses: np.ndarray | None = None,
    ) -> Handle:
        motion = [None if array is None else array.ctypes for array in (poses, odometry, compass)]
        sizes = [Size(side) for side in frames.shape[:3]]
        return self.make(
            "dataset_create",
            context,
            None,
            frames.ctypes,
            *sizes,
            0,
            *motion,
            None,
            None,
            Size(0),
        )

    def encode(self, model: Handle, dataset: Handle) -> np.ndarray:
        shape = self.raw.cogmap_dataset_count(dataset), self.raw.cogmap_model_units(model)
        latents = np.empty(shape, np.float32)
        self.call("model_encode", model, dataset, latents.ctypes, Size(latents.size))
        return latents

    def update(self, trainer: Handle) -> "SharedRelus":
        """Learn from one batch."""
        self.call("trainer_compute", trainer, ctypes.byref(Handle()), ctypes.byref(Size()))
        probe = ctypes.CDLL(str(self.probe)).probe_relus
        outputs = np.empty(probe(trainer, None), np.float32)
        probe(trainer, outputs.ctypes)
        self.call("trainer_apply", trainer)
        return SharedRelus(torch.from_numpy(outputs))

    def number(self, result: Handle, name: str) -> float:
        value = ctypes.c_double()
        self.call("result_number", result, name, ctypes.byref(value))
        return value.value

    def read(
        self, kind: str, handle: Handle, path: Path
    ) -> tuple[dict[str, torch.Tensor], dict[str, str]]:
        """Save a model or a trainer, and open the file with the safetensors package."""
        self.call(f"{kind}_save", handle, path)
        with safe_open(path, "pt") as file:
            return {name: file.get_tensor(name).clone() for name in file.keys()}, file.metadata()  # noqa: SIM118


def load_weights(twin: torch.nn.Module, tensors: dict[str, torch.Tensor]) -> None:
    """Strictly, but for what a checkpoint adds."""
    twin.load_state_dict({k: v for k, v in tensors.items() if not k.startswith("trainer.")})


def calibrate(twin: torch.nn.Module, tensors: dict[str, torch.Tensor]) -> None:
    """Take the colours that our trainer measured, and leave the weights."""
    twin.input.load_state_dict({key: tensors[f"input.{key}"] for key in ("mean", "deviation")})
