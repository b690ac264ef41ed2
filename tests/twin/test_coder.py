"""libcogmap against a PyTorch twin in float64, which loads our files."""

import numpy as np
import pytest
import torch
from cogmap.torch import Coder
from library import Library, Size, calibrate, load_weights
from torch.nn import functional as F

torch.set_num_threads(1)
LENGTH = 4
SEEDS = range(3)
MODELS = {
    "small": ("model.preset=small", (32, 32)),
    "paper": ("model.preset=paper camera.size=16", (16, 16)),
    "autoencoder": ("model.preset=small model.kind=autoencoder", (32, 32)),
    "unet": ("model.preset=resnet18-unet model.width=4 camera.size=[64,32]", (64, 32)),
    "odd": (
        "model.width=10 model.heads=2 model.attention_layers=2 model.position_code=true "
        "camera.size=[24,40]",
        (24, 40),
    ),
}


def smooth_frames(count, size):
    noise = torch.rand(count, 3, 6, 6, generator=torch.Generator().manual_seed(count))
    frames = 235 * F.interpolate(noise, size, mode="bilinear") + 20 * torch.rand(
        count, 3, *size, generator=torch.Generator().manual_seed(0)
    )
    return np.ascontiguousarray(frames.permute(0, 2, 3, 1).numpy().astype(np.uint8))


class Pair:
    """A model and its twin, on data that holds exactly one training sequence."""

    def __init__(self, name, settings, folder):
        model_settings, self.size = MODELS[name]
        self.library, self.path = Library(), folder / "model"
        self.config = self.library.config(
            f"{model_settings} {settings} threads=2 "
            f"train.batch=2 train.micro_batch=1 train.sequence_length={LENGTH}"
        )
        self.context = self.library.make("context_create", self.config)
        self.model = self.library.make("model_create", self.context, self.config)
        tensors, metadata = self.library.read("model", self.model, self.path)
        self.twin = Coder(metadata).double()
        load_weights(self.twin, tensors)
        self.frames = smooth_frames(LENGTH + self.twin.lead, self.size)
        data = self.library.dataset(self.context, self.frames)
        self.trainer = self.library.make("trainer_create", self.model, data, None, self.config)

    def update(self):
        self.relus = self.library.update(self.trainer)
        self.tensors, _ = self.library.read("trainer", self.trainer, self.path)
        calibrate(self.twin, self.tensors)

    def twin_loss(self, frames):
        values = self.twin.input(frames)
        length = len(frames) - self.twin.lead
        return F.mse_loss(self.twin.predict(values[:length], length), values[self.twin.lead :])


def relative_error(ours, theirs):
    return float((ours - theirs).norm() / theirs.norm())


def gradient_error(name, seed, folder):
    # At the U-Net's full depth, rounding alone reaches 1e-4. The test of ten steps has that depth.
    depth = "model.blocks=1" if name == "unet" else ""
    # After one step of SGD with no decay, the momentum holds the gradient.
    pair = Pair(
        name,
        f"{depth} seed={seed} train.optimizer=sgd train.weight_decay=0 train.frames={2 * LENGTH}",
        folder,
    )
    pair.update()
    with pair.relus:
        pair.twin_loss(pair.frames).backward()
    return max(
        relative_error(pair.tensors[f"trainer.first_moment.{key}"], parameter.grad)
        for key, parameter in pair.twin.named_parameters()
    )


@pytest.mark.parametrize("name", MODELS)
def test_gradients_agree(name, tmp_path):
    errors = [gradient_error(name, seed, tmp_path) for seed in SEEDS]
    assert max(errors) < 1e-4


@pytest.mark.parametrize("name", MODELS)
def test_outputs_agree_over_a_sliding_window(name, tmp_path):
    pair = Pair(name, f"train.frames={10 * LENGTH}", tmp_path)
    for _ in range(5):
        pair.update()
    load_weights(pair.twin.eval(), pair.tensors)
    frames = smooth_frames(3 * LENGTH, pair.size)
    data = pair.library.dataset(pair.context, frames)
    scores = pair.library.make("model_evaluate", pair.model, data, Size(0))
    with torch.no_grad():
        expected = pair.twin(frames)
        assert (
            relative_error(torch.from_numpy(pair.library.encode(pair.model, data)), expected) < 2e-5
        )
        assert pair.library.number(scores, "loss") == pytest.approx(
            float(pair.twin_loss(frames)), 2e-5
        )


def flatten(tensors, keys):
    return torch.cat([tensors[key].double().flatten() for key in keys])


def ten_step_errors(name, optimizer, seed, folder):
    """How far the movement of the weights, and of the running statistics, is from the twin's."""
    rate, decay = (1e-3, 0.05) if optimizer == "sgd" else (1e-4, 0.5)
    pair = Pair(
        name,
        f"seed={seed} train.optimizer={optimizer} train.learning_rate={rate} "
        f"train.weight_decay={decay} train.warm_up=0.3 train.frames={20 * LENGTH}",
        folder,
    )
    parameters = list(pair.twin.parameters())
    if optimizer == "sgd":
        stepper = torch.optim.SGD(parameters, rate, 0.9, weight_decay=decay, nesterov=True)
    else:
        stepper = torch.optim.AdamW(parameters, rate, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(stepper, rate, 10, cycle_momentum=False)

    state = pair.twin.state_dict()
    groups = [
        [key for key, _ in pair.twin.named_parameters()],
        [key for key in state if "running" in key],
    ]
    ours, theirs = [0, 0], [0, 0]
    for _ in range(10):
        pair.update()
        before = [flatten(state, keys) for keys in groups]
        stepper.zero_grad()
        with pair.relus:
            pair.twin_loss(pair.frames).backward()
        stepper.step()
        schedule.step()
        # AdamW takes a full step on the rounding error of a gradient that should be 0.
        counted = [torch.cat([p.grad.flatten() for p in parameters]).abs() > 1e-6, True]
        for i, keys in enumerate(groups):
            ours[i] += counted[i] * (flatten(pair.tensors, keys) - before[i])
            theirs[i] += counted[i] * (flatten(state, keys) - before[i])
        load_weights(pair.twin, pair.tensors)  # on four frames, training is chaotic
    return max(map(relative_error, ours, theirs))


@pytest.mark.parametrize("optimizer", ["sgd", "adamw"])
@pytest.mark.parametrize("name", ["small", "paper", "unet"])
def test_ten_optimiser_steps_agree(name, optimizer, tmp_path):
    errors = [ten_step_errors(name, optimizer, seed, tmp_path) for seed in SEEDS]
    assert max(errors) < 5e-4
