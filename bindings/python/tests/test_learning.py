"""Models, trainers, analyses, maps and experiments."""

import copy
import pickle

import cogmap
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def test_a_model_survives_saving_and_pickling(model, walk, tmp_path):
    model.save(tmp_path / "model")
    for again in (cogmap.Model.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert_array_equal(again.encode(walk), model.encode(walk))


def test_streams_and_grids_agree_with_encoding(model, walk):
    latents, stream = model.encode(walk), model.stream()
    assert_allclose(model.encode_grids(walk).mean(axis=(1, 2)), latents, atol=1e-4)
    for start in walk.episode_starts:
        stream.reset()
        streamed = [stream.step(frame) for frame in walk.frames[start : start + 5]]
        assert_allclose(streamed, latents[start : start + 5], atol=1e-4)
    assert stream.predict().shape == (32, 32, 3)
    assert model.evaluate(walk, examples=2).predicted.shape == (2, 32, 32, 3)


def test_a_stream_passes_motion_to_a_model_that_uses_it(walk):
    mapper = cogmap.Model(preset="mapper")
    stream, motion = mapper.stream(), np.column_stack([walk.odometry[:, :2], walk.compass])
    streamed = [stream.step(walk.frames[i], motion[i]) for i in range(5)]
    assert_allclose(streamed, mapper.encode(walk)[:5], atol=1e-4)


def test_training_shows_a_bar_unless_told_not_to(walk, capsys):
    for progress in (True, False):
        model = cogmap.Model(size=32, width=8, sequence_length=4)
        history = cogmap.Trainer(model, walk, epochs=1).run(progress=progress)
        shown = capsys.readouterr().err
        assert ("Training: 100%" in shown and "loss" in shown) if progress else not shown
        assert history.frames[-1] == model.describe().trained_frames >= len(walk)
        assert model.describe().window == 4


def test_ranks_that_sum_their_gradients_keep_the_same_weights(walk):
    trainers = [cogmap.Trainer(cogmap.Model(size=32, width=8), walk, batch=4) for _ in range(2)]
    untrained = trainers[0].model.encode(walk)
    for rank, trainer in enumerate(trainers):
        trainer.share(rank, 2)
    first, second = (trainer.compute() for trainer in trainers)
    assert not np.array_equal(first, second)
    first[:] = second[:] = first + second
    for trainer in trainers:
        trainer.apply()
    assert_array_equal(*(trainer.model.encode(walk) for trainer in trainers))
    assert not np.array_equal(trainers[0].model.encode(walk), untrained)


def test_each_analysis_is_its_part_of_the_whole(model, forest):
    walk, aliased = forest.walk(frames=3000, size=8), [-20, 0, -30, 30, 0.1, 20, -30, 30]
    analyzer = cogmap.Analyzer(walk.poses, walk, decoder_epochs=1, aliased=aliased, shuffles=0)
    whole = analyzer.run()
    parts = {
        "": analyzer.rate_maps,
        "linear.": analyzer.linear_decoding,
        "nearest.": analyzer.nearest_decoding,
        "neural.": analyzer.neural_decoding,
        "distances.": analyzer.distances,
        "fields.": analyzer.place_fields,
        "place_units.": analyzer.place_units,
        "heading.": analyzer.heading_tuning,
        "navigation.": analyzer.vector_navigation,
        "aliasing.": analyzer.aliasing,
    }
    for prefix, analysis in parts.items():
        for name, value in analysis().items():
            assert_array_equal(value, whole[prefix + name])
    assert analyzer.stability(analyzer).mean_jaccard == 1
    assert analyzer.score_positions(walk.poses[:, :2] + [3, 4]).mean_error == pytest.approx(5)


def test_decoders_are_fitted_on_the_training_walk(walk):
    positions = walk.poses[:, :2]
    analyzer = cogmap.Analyzer(
        positions, positions, training=(positions, np.add(positions, [3, 4]))
    )
    assert analyzer.linear_decoding().mean_error == pytest.approx(5, abs=0.05)


def test_occupancy_is_x_by_y_as_in_numpy(walk):
    maps = cogmap.Analyzer(np.asfortranarray(walk.poses), walk, bins=(5, 3)).rate_maps()
    counts, *_ = np.histogram2d(*walk.poses.T[:2], bins=(maps.x_edges, maps.y_edges))
    assert_array_equal(maps.occupancy, counts)


def test_controls_match_numpy(walk):
    assert_allclose(cogmap.controls.pixels(walk, 32), walk.frames.reshape(300, -1) / 255, atol=1e-6)
    patches = cogmap.controls.patches(walk, side=8, patch=8)
    assert_allclose(patches.mean(axis=1), 0, atol=1e-4)
    column = np.arange(4.0)[:, None]
    stacked = cogmap.controls.stack(column, 2, episodes=[0, 0, 1, 1])
    assert_array_equal(stacked, [[0, 0], [1, 0], [2, 2], [3, 2]])
    shuffled = cogmap.controls.shuffle(np.arange(50)[:, None], seed=1)[:, 0]
    assert sorted(shuffled) == list(range(50)) != list(shuffled)


def test_a_localizer_repeats_the_bulk_call_across_saving_and_pickling(site, walk, tmp_path):
    few = cogmap.Dataset(walk.frames[:9], walk.poses[:9])
    track, localizer = site.localize(few, walk.odometry[:9], seed=2), site.localizer(seed=2)
    site.save(tmp_path / "map")
    for index in range(9):
        localizer.step(walk.frames[index], walk.odometry[index] if index else None)
        assert_array_equal(localizer.pose(), track.poses[index])
        if index == 3:
            localizer = pickle.loads(pickle.dumps(localizer))
        if index == 6:
            localizer.save(tmp_path / "state")
            localizer = cogmap.Localizer.load(cogmap.Map.load(tmp_path / "map"), tmp_path / "state")
    assert_array_equal(localizer.covariance(), track.covariances[-1])
    assert_array_equal(localizer.pose(lag=2), track.revised_poses[-3])
    hypotheses = localizer.hypotheses()
    assert_array_equal(hypotheses, track.hypotheses[-1, : len(hypotheses)])
    assert localizer.fix == ["lost", "ambiguous", "tracking"][track.fixes[-1]]
    assert localizer.steps == 9


def test_timed_steps_and_the_table_give_the_bulk_calls_map_frames(site, walk, tmp_path):
    few = cogmap.Dataset(walk.frames[:27:3], times=walk.times[:27:3])
    track, localizer = site.localize(few), site.localizer()
    for frame, time, nearest in zip(few.frames, few.times, track.map_frames, strict=True):
        localizer.step(frame, time=time)
        assert localizer.map_frame == nearest
    assert_array_equal(localizer.covariance(), track.covariances[-1])
    track.save_csv(tmp_path / "track.csv")
    table = np.genfromtxt(tmp_path / "track.csv", delimiter=",", names=True)
    assert_array_equal(table["map_frame"], track.map_frames)
    assert_array_equal(table["cov_yyaw"], track.covariances[:, 1, 2])


def test_an_extended_map_has_the_frames_of_both(site, walk):
    assert site.extend(walk, frames=64).describe()["posed_frames"] == 2 * len(walk)


def test_a_hinted_localizer_follows_odometry_without_frames(site):
    localizer = copy.copy(site).localizer(odometry_noise=0, turn_noise=0)
    localizer.hint([1, 2, np.pi / 2], 0.01, 0.001)
    localizer.step(None, [0, 0, 0])
    localizer.step(None, [1, 0, 0])
    assert_allclose(localizer.pose(), [1, 3, np.pi / 2], atol=0.2)
    localizer.reset()
    assert localizer.steps == 0


def test_a_surveyor_makes_the_same_map_in_steps(site, walk, tmp_path):
    surveyor = cogmap.Surveyor(walk, frames=640, width=8, places=64, hidden=16)
    surveyor.step()
    surveyor.save(tmp_path / "checkpoint")
    surveyor = cogmap.Surveyor.load(tmp_path / "checkpoint", walk)
    assert surveyor.progress[:3] == ("Mapping", 64, 640)
    assert surveyor.run().to_bytes() == site.to_bytes()
    assert repr(site) == f"<cogmap.Map: {len(site.places)} places>"


def test_an_experiment_gives_one_result_with_or_without_bars(tmp_path, capsys):
    path = tmp_path / "experiment.yaml"
    path.write_text("world: forest\nwalk.frames: 100000\nmodel.width: 8\ncamera.size: 32\n")
    quick = {"walk_frames": 400, "train_frames": 200, "controls": False, "neural": False}
    shown = cogmap.Experiment(path, tmp_path / "out", **quick).run()
    assert "Training" in capsys.readouterr().err
    assert (tmp_path / "out/report.html").exists()
    quiet = cogmap.Experiment(path, **quick).run(progress=False)
    errors = [name for name in shown if name.endswith("linear.mean_error")]
    assert errors
    assert [shown[name] for name in errors] == [quiet[name] for name in errors]
