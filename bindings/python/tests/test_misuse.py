"""Every public call, with each argument wrong in turn and each handle closed.

A crash would end the run. Whatever does not work must raise an exception that says why.
"""

import copy
import inspect

import cogmap
import numpy as np
import pytest

REFUSALS = (cogmap.Error, TypeError, ValueError, OverflowError)


@pytest.fixture(scope="module")
def calls(forest, walk, model, samples, ddc, site):
    """Functions with arguments that work."""
    frames, poses, latents = walk.frames[:12], walk.poses[:12], model.encode(walk)
    few = cogmap.Dataset(frames, poses)
    analyzer, system = cogmap.Analyzer(latents, walk, decoder_epochs=1), cogmap.System("linear")
    belief, localizer, seen = ddc.filter(), site.localizer(), samples.observations[:2]
    grids, eye = model.encode_grids(walk)[:, :2, :2], np.eye(2)
    quick_ddc = cogmap.DDC(samples=100, lags=0, state_units=2, observation_units=2, state_scale=1)

    def dataset(frames, poses, odometry, compass, times, starts, form, context):
        extras = {"odometry": odometry, "compass": compass, "times": times, "context": context}
        return cogmap.Dataset(frames, poses, episode_starts=starts, pixel_format=form, **extras)

    def analyze(latents, poses, episodes, times, training):
        return cogmap.Analyzer(latents, poses, episodes=episodes, times=times, training=training)

    def fit(states, observations, controls, functions, lengths):
        extras = {"controls": controls, "functions": functions, "lengths": lengths}
        return quick_ddc.fit(states, observations, **extras)

    return [
        (dataset, frames, poses, poses, poses[:, 2], np.arange(12), [0, 6], "bgr", None),
        (analyze, latents, walk.poses, walk.episodes, walk.times, (latents, walk)),
        (fit, *[samples.states[:10]] * 4, [50] * 10),
        (cogmap.Dataset.concatenate, [few, few]),
        (cogmap.Config, {"seed": 1}),
        (cogmap.Context, 1, "baseline"),
        (cogmap.Environment, "arena"),
        (forest.follow, poses),
        (forest.render, poses, 8),
        (forest.top_view, 1),
        (cogmap.Model.from_bytes, model.to_bytes()),
        (model.encode, few),
        (model.encode_grids, few),
        (model.evaluate, few, 1),
        (cogmap.Stream, model),
        (model.stream().step, frames[0], [0, 0, 0]),
        (cogmap.Trainer, copy.copy(model), few, cogmap.Dataset(walk.frames[20:32])),
        (cogmap.Trainer(copy.copy(model), walk).share, 0, 1),
        (analyzer.score_positions, walk.poses[:, :2]),
        (analyzer.grid_decoding, grids, None),
        (analyzer.stability, analyzer),
        (cogmap.controls.pixels, few, 4),
        (cogmap.controls.patches, few, 8, 4),
        (cogmap.controls.stack, latents, 2, walk.episodes),
        (cogmap.controls.shuffle, latents, 1),
        (cogmap.System.linear, eye / 2, eye, eye, eye),
        (cogmap.System.custom, lambda _, *shape: [np.ones((*shape[:2], 1))] * 2, [1.0]),
        (system.sample, 2, 3, 4),
        (system.infer_exactly, seen, 1),
        (system.infer_by_particles, seen, None),
        (ddc.infer, seen, None),
        (ddc.encode, samples.states[0], None),
        (cogmap.Filter, ddc),
        (belief.step, [0.5], None),
        (belief.mean, 1),
        (belief.covariance, 1),
        (belief.density, -1, 1, 8),
        (belief.restore_state, belief.save_state()),
        (cogmap.max_entropy, eye, [0.5, 0.5], [0.5, 0.5], 0.1),
        (site.localize, few, np.zeros((12, 3))),
        (cogmap.Localizer.from_bytes, site, localizer.to_bytes()),
        (localizer.step, frames[0], [0, 0, 0]),
        (localizer.hint, poses[0], 1, 1),
        (localizer.pose, 1),
        (localizer.hypotheses, 1),
        (cogmap.Report, analyzer.rate_maps(), "title"),
    ]


def corruptions(good, strangers):
    yield from (None, "text", "a\0b", b"bytes", -1, 0, 2**62, 2**64, 0.5, np.nan, [], [None], {})
    yield from strangers
    if isinstance(good, np.ndarray):
        yield from (good[:0], good[:1], good[1:], good[0], good[None], good.T, good[..., :0])
        yield from (good[..., 1:], good.astype(complex), np.full(good.shape, np.inf))
    if isinstance(good, bytes):
        yield from (good[:-1], good[:9], good + good)


def test_no_wrong_argument_crashes(calls, walk, ddc, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    closed = [copy.copy(walk), copy.copy(ddc), cogmap.Context(threads=1)]
    for handle in closed:
        handle.close()
    strangers, tried, refused = [*closed, object(), cogmap.Config(), cogmap.DDC()], 0, 0
    for function, *arguments in calls:
        function(*arguments)
        for index, good in enumerate(arguments):
            for bad in corruptions(good, strangers):
                tried += 1
                try:
                    function(*arguments[:index], bad, *arguments[index + 1 :])
                except REFUSALS:
                    refused += 1
    assert refused > 0.85 * tried


def test_every_member_of_a_closed_handle_says_so(forest, walk, model, ddc, site, tmp_path):
    (tmp_path / "experiment.yaml").write_text("world: arena\n")
    handles = [
        *map(copy.copy, (forest, walk, model, ddc, site)),
        *(model.stream(), ddc.filter(), site.localizer(), cogmap.System("linear")),
        *(cogmap.Config(), cogmap.Context(1), cogmap.Analyzer(walk.poses, walk)),
        cogmap.Trainer(model, walk),
        cogmap.Surveyor(walk, width=8, places=64),
        cogmap.Experiment(tmp_path / "experiment.yaml"),
    ]
    for handle in handles:
        handle.close()
        assert repr(handle) == f"<cogmap.{type(handle).__name__}: closed>"
        for name, member in inspect.getmembers(type(handle)):
            if name.startswith(("_", "close")):
                continue
            if isinstance(member, property):
                with pytest.raises(cogmap.ArgumentError, match="is closed"):
                    getattr(handle, name)
            elif inspect.isfunction(member) and takes_no_arguments(getattr(handle, name)):
                with pytest.raises(cogmap.ArgumentError, match="is closed"):
                    getattr(handle, name)()


def takes_no_arguments(method):
    parameters = inspect.signature(method).parameters.values()
    return all(p.default is not p.empty or p.kind is p.VAR_KEYWORD for p in parameters)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda w: cogmap.Dataset(w.frames / 255), TypeError, "must be uint8, from 0 to 255"),
        (lambda w: cogmap.Dataset(w.frames.swapaxes(1, 3)), ValueError, r"height, width, 3\)"),
        (lambda w: cogmap.Dataset(w.frames, w.poses[1:]), ValueError, r"must be \(300, 3\)"),
        (lambda w: cogmap.Dataset(w.frames, times=w.times / 1e9), TypeError, "nanoseconds"),
        (lambda w: cogmap.Model().encode(w.frames), TypeError, "must be a Dataset, not ndarray"),
        (lambda w: cogmap.Trainer(cogmap.Model(), w, epoch=1), ValueError, "train.epochs"),
        (lambda w: cogmap.Trainer(cogmap.Model(), w, threads=1), cogmap.OptionError, "threads"),
        (lambda w: cogmap.Model(epochs=1), cogmap.OptionError, "epochs"),
        (lambda w: cogmap.Model.load("absent"), OSError, "absent"),
        (lambda w: cogmap.Model.from_bytes(b"junk"), cogmap.FormatError, "."),
        (lambda w: cogmap.DDC().filter(), cogmap.ArgumentError, "call fit first"),
        (lambda w: cogmap.DDC().fit(w.poses, w.poses), ValueError, "sequences, steps, size"),
        (lambda w: copy.copy(cogmap.Model().stream()), TypeError, "cannot be pickled"),
    ],
)
def test_a_common_mistake_is_named(walk, call, kind, message):
    with pytest.raises(kind, match=message):
        call(walk)
