"""Models in PyTorch and back. tests/twin compares their gradients with the library's."""

import copy

import cogmap
import numpy as np
import pytest

torch = pytest.importorskip("torch")
load = pytest.importorskip("cogmap.torch").load

MODELS = {
    "small": {"preset": "small", "width": 8},
    "autoencoder": {"preset": "paper", "kind": "autoencoder", "width": 8},
    "unet": {"preset": "resnet18-unet", "width": 4, "blocks": 1, "position_code": True},
    "mapper": {"preset": "mapper", "width": 4},
    "contrastive": {"preset": "contrastive", "width": 4},
    "blind": {"preset": "mapper", "width": 4, "blind": True},
}


@pytest.fixture(scope="module", params=MODELS)
def trained(request, walk):
    model = cogmap.Model(size=32, **MODELS[request.param])
    cogmap.Trainer(model, walk, frames=64, batch=2).run(progress=False)
    return model


def episodes(walk):
    """The walk's two episodes, as a batch."""
    return [x.reshape(2, -1, *x.shape[1:]) for x in (walk.frames, walk.odometry, walk.compass)]


def assert_same_latents(network, model, walk):
    expected = model.encode(walk)
    found = network(*episodes(walk)).detach().flatten(0, 1)
    np.testing.assert_allclose(found, expected, atol=1e-4 * np.abs(expected).max())


def test_a_model_goes_to_pytorch_and_back_unchanged(trained, walk, tmp_path):
    network = load(trained)
    assert_same_latents(network, trained, walk)
    copy.deepcopy(network).double().to(memory_format=torch.channels_last).save(tmp_path / "model")
    assert (tmp_path / "model").read_bytes() == trained.to_bytes()
    assert load(tmp_path / "model").to_model().to_bytes() == trained.to_bytes()


def test_what_pytorch_learns_runs_in_the_library(trained, walk):
    network = load(trained).train()
    network.probe = torch.nn.Linear(trained.units, 2)
    optimizer = torch.optim.Adam(network.parameters(), 1e-2)
    for _ in range(3):
        optimizer.zero_grad()
        latents = network(*(x[:, :20] for x in episodes(walk)))
        (network.probe(latents) - 1).square().mean().backward()
        optimizer.step()
    changed = network.to_model()
    assert np.abs(changed.encode(walk) - trained.encode(walk)).max() > 0.01
    assert_same_latents(network.eval(), changed, walk)


def test_training_in_the_library_keeps_the_input_scaling_that_pytorch_used(walk):
    fresh = cogmap.Model(size=32, **MODELS["mapper"])
    network = load(fresh)
    assert network.to_model().to_bytes() == fresh.to_bytes()
    torch.nn.init.eye_(network.view.weight)
    cogmap.Trainer(model := network.to_model(), walk, frames=32, batch=2).run(progress=False)
    assert load(model).scale == network.scale
    assert load(model).input.mean.equal(network.input.mean)


def test_the_mapper_starts_afresh_where_motion_is_unknown_as_in_the_library(walk):
    model = cogmap.Model(size=32, **MODELS["mapper"])
    odometry = np.array(walk.odometry[:40])
    odometry[[9, 10, 25]] = np.nan
    gappy = cogmap.Dataset(walk.frames[:40], odometry=odometry, compass=walk.compass[:40])
    found = load(model)(gappy.frames, gappy.odometry, gappy.compass).detach()
    np.testing.assert_allclose(found, model.encode(gappy), atol=1e-4)


def test_floats_are_frames_from_zero_to_one_and_take_gradients(model, walk):
    network = load(model)
    frames = torch.tensor(walk.frames[:3] / 255, requires_grad=True)
    torch.testing.assert_close(network(frames), network(walk.frames[:3]), atol=1e-4, rtol=0)
    network(frames)[1, 0].backward()
    assert [bool(frame.any()) for frame in frames.grad] == [True, True, False]


def test_mistakes_are_named_and_nothing_is_overwritten(walk, tmp_path):
    network = load(cogmap.Model(size=32, **MODELS["mapper"]))
    with pytest.raises(cogmap.ArgumentError, match=r"must be \(steps, 32, 32, 3\)"):
        network(walk.frames[:, :16])
    with pytest.raises(cogmap.ArgumentError, match="needs odometry and a compass"):
        network(walk.frames)
    with pytest.raises(cogmap.ArgumentError, match=r"odometry has .* must be \(300, 3\)"):
        network(walk.frames, walk.odometry[1:], walk.compass)

    network.save(path := tmp_path / "model")
    saved = path.read_bytes()
    torch.nn.init.constant_(network.view.bias, np.nan)
    with pytest.raises(cogmap.FormatError, match=r"view\.bias"):
        network.save(path)
    network.view = torch.nn.Linear(3, 3)
    with pytest.raises(cogmap.FormatError, match=r"view\.weight"):
        network.save(path)
    del network.view
    with pytest.raises(cogmap.ArgumentError, match="has lost view"):
        network.save(path)
    assert path.read_bytes() == saved


def test_a_hidden_layers_activity_is_pytorchs(walk):
    model = cogmap.Model(preset="contrastive", width=4)
    network = load(model)
    assert model.layers == ["patches", "vision", "features", "hidden", "units", "code", "memory"]
    expected = network.vision(network.patches(network.input(walk.frames))).permute(0, 2, 3, 1)
    np.testing.assert_allclose(model.activity(walk, "vision"), expected.detach(), atol=1e-4)
    with pytest.raises(cogmap.ArgumentError, match=r'no layer "visoin".*vision'):
        model.activity(walk, "visoin")
