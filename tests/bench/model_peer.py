"""The peers' side of bench_networks.py, with the arguments and the dialogue of model_driver.c.

model_peer.py train|encode|stream MODEL_FILE ENGINE KEY=VALUE...

An engine is eager or compiled, with or without "-bf16", or onnxruntime, with or without "-int8".
With "count" for the engine, it prints the floating-point operations for each frame and ends.
"""

import logging
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import onnxruntime
import torch
from onnxruntime import quantization
from safetensors import safe_open
from torch.nn import functional as F
from torch.utils.flop_counter import FlopCounterMode

sys.path.insert(0, str(Path(__file__).parents[2] / "bindings/python"))
from cogmap.torch import BY_PRESET
from cogmap.torch._coder import Coder
from cogmap.torch._contrastive import Contrastive
from cogmap.torch._mapper import PICTURE_SIDE, Mapper
from cogmap.torch._network import Network

Work = Callable[[], int]


def random_frames(count: int, metadata: Mapping[str, str]) -> torch.Tensor:
    height, width = (int(side) for side in metadata["options.camera.size"].strip("[]").split(","))
    return torch.randn(count, 3, height, width).contiguous(memory_format=torch.channels_last)


def precision(engine: str) -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=engine.endswith("bf16"))


def batch_loss(
    twin: Network, count: int, metadata: Mapping[str, str]
) -> Callable[[], torch.Tensor]:
    """The frames are ready in memory, which our side does not get."""
    frames = random_frames(count, metadata)
    if isinstance(twin, Mapper):
        shapes = (2,), (2,), (4,), (PICTURE_SIDE, PICTURE_SIDE, 3)
        others = [torch.randn(count, *shape) for shape in shapes]
        return lambda: twin.loss(frames, *others)
    if isinstance(twin, Contrastive):
        return lambda: twin.loss(frames)
    assert isinstance(twin, Coder)
    targets = random_frames(count, metadata)
    return lambda: F.mse_loss(twin.predict(frames, twin.window), targets)


def training(
    twin: Network, metadata: Mapping[str, str], settings: Mapping[str, str], engine: str
) -> Work:
    count = int(settings["train.batch"]) * twin.window
    optimizer: torch.optim.Optimizer
    if metadata["options.model.preset"] in ("small", "mapper", "contrastive"):
        optimizer = torch.optim.AdamW(twin.parameters(), 2e-4, fused=True)
    else:
        optimizer = torch.optim.SGD(
            twin.parameters(), 4e-3, 0.9, weight_decay=5e-6, nesterov=True, fused=True
        )
    loss_of = batch_loss(twin, count, metadata)
    loss = torch.compile(loss_of) if engine.startswith("compiled") else loss_of

    def step() -> int:
        optimizer.zero_grad()
        with precision(engine):
            value = loss()
        value.backward()
        optimizer.step()
        return count

    return step


class Encoder(torch.nn.Module):
    """Attends within sequences, which is less work than our sliding window, or not at all."""

    def __init__(self, twin: Coder, attends: bool) -> None:
        super().__init__()
        self.twin, self.attends = twin, attends

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        if self.attends:
            return self.twin.encode(frames, (self.twin.window,), None, None)
        return self.twin.encoder[1](self.twin.encoder[0](self.twin.stem(frames)))


class Sample(quantization.CalibrationDataReader):
    def __init__(self, frames: torch.Tensor) -> None:
        self.feeds = iter([{"frames": frames.contiguous().numpy()}])

    def get_next(self) -> object:
        return next(self.feeds, None)


def onnx_session(
    encoder: Encoder, frames: torch.Tensor, engine: str
) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    with tempfile.TemporaryDirectory() as folder:
        graph = f"{folder}/encoder.onnx"
        torch.onnx.export(encoder, (frames,), graph, input_names=["frames"], dynamo=False)
        if engine.endswith(
            "int8"
        ):  # unsigned activations and signed weights are its fastest on x86
            logging.disable(logging.WARNING)
            quantization.quant_pre_process(graph, graph, skip_symbolic_shape=True)
            quantization.quantize_static(
                graph, graph, Sample(frames), activation_type=quantization.QuantType.QUInt8
            )
        return onnxruntime.InferenceSession(graph, options)


def inference(encoder: Encoder, frames: torch.Tensor, engine: str) -> Work:
    run: Callable[[], object]
    if engine.startswith("onnxruntime"):
        session = onnx_session(encoder, frames, engine)
        feed = {"frames": frames.contiguous().numpy()}
        run = lambda: session.run(None, feed)  # noqa: E731
    else:
        torch.set_grad_enabled(False)
        module = (
            torch.compile(encoder, options={"freezing": True})
            if engine.startswith("compiled")
            else encoder
        )
        run = precision(engine)(lambda: module(frames))

    def step() -> int:
        run()
        return len(frames)

    return step


def main(job: str, path: str, engine: str, *pairs: str) -> None:
    settings = dict(pair.split("=") for pair in pairs)
    torch.set_num_threads(int(settings["threads"]))
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    twin = BY_PRESET.get(metadata["options.model.preset"], Coder)(metadata)
    twin.to(memory_format=torch.channels_last)
    if job == "train":
        work = training(twin, metadata, settings, engine)
    else:
        assert isinstance(twin, Coder)
        count = 1 if job == "stream" else int(settings["train.batch"]) * twin.window
        work = inference(
            Encoder(twin, job == "encode").eval(), random_frames(count, metadata), engine
        )
    if engine == "count":
        with FlopCounterMode(display=False) as counter:
            frames = work()
        print(counter.get_total_flops() / frames)
        return
    for line in sys.stdin:
        start, frames = time.perf_counter(), work()
        while time.perf_counter() - start < float(line):
            frames += work()
        rate = frames / (time.perf_counter() - start)
        print(rate, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
