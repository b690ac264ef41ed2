"""The mapper against its PyTorch twin in float64."""

import numpy as np
import pytest
import torch
from cogmap.torch._mapper import PICTURE_SIDE, Mapper
from library import Library, Size, calibrate, load_weights
from test_coder import flatten, relative_error, smooth_frames
from torch.nn import functional as F

BATCH, SEEDS = 3, range(3)
FRAMES, REACH = 24, 3  # a walk this straight has a reach of an eighth of its frames
MODELS = {
    "default": ("", (32, 32), 16),
    "odd": ("model.width=5 model.memory=3 model.geometry=0.5", (16, 48), 5),
    "blind": ("model.blind=true model.width=4", (16, 16), 4),
    "prediction_alone": ("model.geometry=0 model.width=4", (16, 16), 4),
}


class SplitMix:
    """The library's generator, so that the twin trains on the same sequences."""

    def __init__(self, seed, purpose, index):
        self.state = seed
        for word in (*purpose.encode(), index, 0):
            self.state = self.bits() ^ word

    def bits(self):
        bits = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return bits ^ bits >> 31

    def below(self, count):
        return int((self.bits() >> 11) / 2**53 * count)

    def near(self, frame):
        nearby = range(max(frame - REACH, 0), min(frame + REACH + 1, FRAMES))
        return nearby[self.below(len(nearby))]


def as_rows(numbers):
    return torch.view_as_real(torch.from_numpy(numbers))


class Walk:
    """Positions are complex numbers. The library gets only what a body would measure."""

    def __init__(self, pair, count):
        random = np.random.default_rng(count)
        compass = random.uniform(-np.pi, np.pi, count)
        self.positions = np.cumsum(1 + 0.5j + 0.05 * random.normal(size=(count, 2)) @ [1, 1j])
        self.headings = as_rows(np.exp(1j * compass))
        self.frames = smooth_frames(count, pair.size)
        body = np.diff(self.positions) * np.exp(-1j * compass[:-1])
        odometry = np.pad(np.c_[body.real, body.imag, np.diff(compass)], ((1, 0), (0, 0)))
        self.odometry, self.compass = odometry, compass
        self.data = pair.library.dataset(pair.context, self.frames, odometry, compass)


class Pair:
    def __init__(self, name, seed, settings, folder):
        model_settings, self.size, self.length = MODELS[name]
        self.library, self.path, self.seed = Library(), folder / "model", seed
        config = self.library.config(
            f"model.preset=mapper camera.size=[{self.size[0]},{self.size[1]}] {model_settings} "
            f"seed={seed} threads=2 train.batch={BATCH} train.sequence_length={self.length} "
            + settings
        )
        self.context = self.library.make("context_create", config)
        self.model = self.library.make("model_create", self.context, config)
        tensors, metadata = self.library.read("model", self.model, self.path)
        self.twin = Mapper(metadata).double()
        load_weights(self.twin, tensors)
        self.walk = Walk(self, FRAMES)
        self.trainer = self.library.make("trainer_create", self.model, self.walk.data, None, config)

    def update(self):
        self.relus = self.library.update(self.trainer)
        self.tensors, self.metadata = self.library.read("trainer", self.trainer, self.path)
        calibrate(self.twin, self.tensors)
        self.twin.scale = float(self.metadata["scale"])

    def displacements(self, walk, starts, ends):
        return as_rows(walk.positions[ends] - walk.positions[starts]) / self.twin.scale

    def twin_loss(self, update):
        draws = []
        for number in range(update * BATCH, (update + 1) * BATCH):
            random = SplitMix(self.seed, "sequence", number)
            middle = random.below(FRAMES - self.length) + self.length // 2
            draws += [(seen := random.near(middle), random.near(seen)) for _ in range(self.length)]
        seen, asked = np.array(draws).T
        walk = self.walk
        coarse = F.adaptive_avg_pool2d(
            torch.from_numpy(walk.frames[asked]).permute(0, 3, 1, 2).double(), PICTURE_SIDE
        )
        targets = (coarse + 0.5).floor().permute(0, 2, 3, 1).byte()
        return self.twin.loss(
            self.twin.input(walk.frames[seen]),
            self.displacements(walk, np.roll(seen, 1), seen),
            walk.headings[seen],
            torch.cat([self.displacements(walk, seen, asked), walk.headings[asked]], 1),
            self.twin.input(targets).permute(0, 2, 3, 1),
        )


def gradient_error(name, seed, folder):
    # After one step of SGD with no decay, the momentum holds the gradient.
    pair = Pair(name, seed, "train.optimizer=sgd train.weight_decay=0", folder)
    pair.update()
    with pair.relus:
        loss = pair.twin_loss(0)
    assert float(pair.metadata["trainer.recent_loss"]) == pytest.approx(loss.item(), 1e-5)
    loss.backward()
    return max(
        relative_error(pair.tensors[f"trainer.first_moment.{key}"], parameter.grad)
        for key, parameter in pair.twin.named_parameters()
    )


@pytest.mark.parametrize("name", MODELS)
def test_losses_and_gradients_agree(name, tmp_path):
    errors = [gradient_error(name, seed, tmp_path) for seed in SEEDS]
    assert max(errors) < 1e-4


@pytest.mark.parametrize("name", MODELS)
def test_outputs_agree_over_a_long_episode(name, tmp_path):
    pair = Pair(name, 0, "", tmp_path)
    for _ in range(5):
        pair.update()
    load_weights(pair.twin.eval(), pair.tensors)
    walk, now = Walk(pair, 200), np.arange(200)
    frames = pair.twin.input(walk.frames)
    steps = pair.displacements(walk, np.maximum(now - 1, 0), now)
    with torch.no_grad():
        latents = pair.twin(walk.frames, walk.odometry, walk.compass)
        pictures = pair.twin.pictures(latents, torch.cat([steps, walk.headings], 1))
    ours = torch.from_numpy(pair.library.encode(pair.model, walk.data))
    assert relative_error(ours, latents) < 2e-5
    loss = F.mse_loss(F.interpolate(pictures.permute(0, 3, 1, 2), pair.size)[:-1], frames[1:])
    scores = pair.library.make("model_evaluate", pair.model, walk.data, Size(0))
    assert pair.library.number(scores, "loss") == pytest.approx(float(loss), 2e-5)


def ten_step_error(seed, folder):
    settings = "train.learning_rate=1e-4 train.weight_decay=0.5 train.schedule=constant"
    pair = Pair("default", seed, settings, folder)
    stepper = torch.optim.AdamW(pair.twin.parameters(), 1e-4, weight_decay=0.5)
    state = pair.twin.state_dict()
    keys = [key for key, _ in pair.twin.named_parameters()]
    start = flatten(state, keys)
    for update in range(10):
        pair.update()
        stepper.zero_grad()
        with pair.relus:
            pair.twin_loss(update).backward()
        stepper.step()
    return relative_error(flatten(pair.tensors, keys) - start, flatten(state, keys) - start)


def test_ten_optimiser_steps_agree(tmp_path):
    assert max(ten_step_error(seed, tmp_path) for seed in SEEDS) < 5e-3
