"""The contrastive coder against its PyTorch twin in float64."""

import numpy as np
import pytest
import torch
from cogmap.torch import Contrastive
from library import Library, calibrate, load_weights
from test_coder import relative_error, smooth_frames
from test_mapper import SplitMix

FRAMES, HORIZON, SCALE = 40, 5, 3
MODELS = {  # options, frame size, batch and sequence length
    "default": ("", (32, 32), 8, 4),
    "pairs": ("model.width=5 model.memory=0", (16, 48), 9, 2),
    "geometry": (f"model.width=4 model.geometry=0.5 model.scale={SCALE}", (16, 16), 25, 3),
}


def drawn_frames(seed, batch, length):
    for number in range(batch):
        random = SplitMix(seed, "sequence", number)
        first = random.below(FRAMES - 1)
        for i in range(length):
            yield first + (1 + random.below(min(HORIZON, FRAMES - first - 1)) if i else 0)
            random.bits()  # which of the keyframe's frames


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", MODELS)
def test_losses_gradients_and_latents_agree(name, seed, tmp_path):
    settings, size, batch, length = MODELS[name]
    library, path = Library(), tmp_path / "model"
    # After one step of SGD with no decay, the momentum holds the gradient.
    config = library.config(
        f"model.preset=contrastive camera.size=[{size[0]},{size[1]}] model.horizon={HORIZON} "
        f"{settings} seed={seed} threads=2 train.batch={batch} train.sequence_length={length} "
        "train.optimizer=sgd train.weight_decay=0"
    )
    context = library.make("context_create", config)
    model = library.make("model_create", context, config)
    tensors, metadata = library.read("model", model, path)
    twin = Contrastive(metadata).double()
    load_weights(twin, tensors)
    frames = smooth_frames(FRAMES, size)
    poses = np.random.default_rng(seed).normal(5_400_000, 2, (FRAMES, 3))
    poses[::7], poses[:, 2] = np.nan, np.nan
    data = library.dataset(context, frames, poses=poses)
    trainer = library.make("trainer_create", model, data, None, config)

    relus = library.update(trainer)
    tensors, metadata = library.read("trainer", trainer, path)
    calibrate(twin, tensors)
    drawn = list(drawn_frames(seed, batch, length))
    positions = torch.from_numpy(poses[drawn, :2] - 5_400_000) / SCALE
    with relus:
        loss = twin.loss(twin.input(frames[drawn]), positions)
    loss.backward()
    assert float(metadata["trainer.recent_loss"]) == pytest.approx(loss.item(), 1e-5)
    for key, parameter in twin.named_parameters():
        assert relative_error(tensors[f"trainer.first_moment.{key}"], parameter.grad) < 1e-4

    load_weights(twin.eval(), tensors)
    slow = np.stack([frames[0] + (i / 20) ** 2 * (frames[1] - 1.0 * frames[0]) for i in range(20)])
    frames = np.concatenate([slow.astype(np.uint8), frames])
    ours = torch.from_numpy(library.encode(model, library.dataset(context, frames)))
    with torch.no_grad():
        images = twin.input(frames)
        assert relative_error(ours, twin.encode(images, (len(frames),), None, None)) < 2e-5
