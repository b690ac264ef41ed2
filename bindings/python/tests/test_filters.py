"""DDCs, filters, systems and samplers."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import cogmap
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

QUICK = {"lags": 1, "samples": 4000, "state_scale": 1, "state_units": 4, "observation_units": 4}


def noisy_copies(rng, sequences, steps):
    """Independent unit states seen through unit noise, so the best estimate is half of x."""
    states = rng.normal(size=(sequences, steps, 1))
    return states, states + rng.normal(size=states.shape)


def estimate(ddc, *step):
    belief = ddc.filter()
    belief.step(*step)
    return belief


def test_steps_repeat_the_bulk_call_across_pickling(ddc, samples):
    seen = samples.observations[:1, :8].copy()
    seen[0, 4] = np.nan
    bulk, belief = ddc.infer(seen, covariance=True), pickle.loads(pickle.dumps(ddc)).filter()
    for observation in seen[0]:
        belief.step(None if np.isnan(observation[0]) else observation)
        belief = pickle.loads(pickle.dumps(belief))
    assert belief.steps == 8
    for lag in range(4):
        assert_array_equal(belief.mean(lag), bulk.mean[0, -1, lag])
        assert_array_equal(belief.covariance(lag), bulk.covariance[0, -1, lag])
    assert belief.code().shape == ddc.encode(samples.states[0]).shape[1:]
    assert belief.density(-5, 5, 10, dimension=1, lag=1).sum() == pytest.approx(1)
    belief.reset()
    assert_array_equal(belief.mean(), ddc.filter().mean())


def test_a_rejected_observation_leaves_the_belief_alone(ddc):
    belief = estimate(ddc, 0.5)
    before = belief.save_state()
    for bad in ([np.inf], [1, 2], "1"):
        with pytest.raises((cogmap.ArgumentError, TypeError)):
            belief.step(bad)
    assert belief.save_state() == before


def test_an_unfitted_ddc_pickles_its_options(samples):
    ddc = pickle.loads(pickle.dumps(cogmap.DDC(**QUICK)))
    assert repr(ddc) == "<cogmap.DDC: not fitted>"
    assert ddc.fit(samples.states, samples.observations).describe().lags == 1


def test_a_list_of_unequal_sequences_is_an_array_with_lengths(samples):
    lengths, arrays = np.arange(40) + 11, (samples.states, samples.observations)
    lists = [[part[:length] for part, length in zip(a, lengths, strict=True)] for a in arrays]
    expected = cogmap.DDC(**QUICK).fit(*arrays, lengths=lengths)
    assert cogmap.DDC(**QUICK).fit(*lists).to_bytes() == expected.to_bytes()
    with pytest.raises(cogmap.ArgumentError, match="as many observations as states"):
        cogmap.DDC(**QUICK).fit(lists[0], samples.observations)


def test_controls_and_functions_reach_the_filter():
    controls, noise = np.random.default_rng(0).normal(size=(2, 40, 100, 1))
    ddc = cogmap.DDC(**QUICK).fit(2 * controls, noise, controls=controls, functions=-controls)
    belief = estimate(ddc, [0.0], [1.0])
    assert_allclose([belief.mean()[0], belief.functions()[0]], [2, -1], atol=0.1)


def test_a_sampler_is_learned_from_on_the_callers_thread():
    def fit():
        threads = set()

        def sampler(*arguments):
            threads.add(threading.get_ident())
            return noisy_copies(*arguments)

        ddc = cogmap.DDC(**QUICK).fit(sampler)
        assert threads == {threading.get_ident()}
        assert estimate(ddc, 1.0).mean()[0] == pytest.approx(0.5, abs=0.15)
        return ddc.to_bytes()

    with ThreadPoolExecutor() as pool:
        assert pool.submit(fit).result() == fit()


@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt])
def test_a_samplers_exception_is_the_calls(kind):
    failures = []

    def sampler(*arguments):
        if failures:
            raise failures.pop()
        return noisy_copies(*arguments)

    system = cogmap.System.custom(sampler)
    failures.append(failure := kind("from the sampler"))
    with pytest.raises(kind) as raised:
        cogmap.DDC(**QUICK).fit(system)
    assert raised.value is failure
    assert cogmap.DDC(**QUICK).fit(system).describe().state_size == 1


def test_a_sampler_that_ignores_the_sizes_asked_for_is_refused():
    system = cogmap.System.custom(lambda rng, *_: noisy_copies(rng, 2, 3))
    with pytest.raises(cogmap.ArgumentError, match=r"\(2, 3, 1\); it must be \(50, 60, 1\)"):
        system.sample(50, 60)


def test_adapting_finds_an_observations_offset():
    def sampler(rng, sequences, steps, parameters):
        states, seen = noisy_copies(rng, sequences, steps)
        return {"states": states, "observations": seen + parameters, "functions": seen - states}

    seen = cogmap.System.custom(sampler, [1.0]).sample(20, 100).observations
    adapted = cogmap.System.custom(sampler, [0.0]).adapt(seen, **QUICK)
    assert adapted.parameters[0] == pytest.approx(1, abs=0.25)


def test_reference_filters_match_a_closed_form():
    emission = np.array([[1.0, 0], [2, 1], [0, -1]])
    system = cogmap.System.linear(np.zeros((2, 2)), np.eye(2), emission, np.eye(3))
    seen = np.array([[[0.5, 1.0, -0.5]]])
    expected = np.linalg.solve(np.eye(2) + emission.T @ emission, emission.T @ seen[0, 0])
    assert_allclose(system.infer_exactly(seen).mean[0, 0, 0], expected, atol=1e-6)
    sampled = system.infer_by_particles(seen, particles=20000, seed=1)
    assert_allclose(sampled.mean[0, 0, 0], expected, atol=0.03)


def test_max_entropy_meets_a_mean_with_a_geometric_distribution():
    probabilities = cogmap.max_entropy([[0], [1], [2]], [10 / 7])
    assert_allclose(probabilities, np.array([1, 2, 4]) / 7, atol=1e-3)


def test_ragged_sequences_with_missing_sensors_are_inferred_as_each_alone():
    rng = np.random.default_rng(0)
    states = rng.normal(size=(40, 100, 1)).cumsum(axis=1)
    seen = states + rng.normal(size=(40, 100, 2))
    states[:, 40:50], seen[:, ::3, 0] = np.nan, np.nan
    ddc = cogmap.DDC(lags=1).fit(states, seen)
    ragged = ddc.infer([seen[0, :7], seen[1, :20]])
    assert [len(part) for part in ragged.mean] == [7, 20]
    assert_array_equal(ragged.mean[0], ddc.infer(seen[:1, :7]).mean[0])
    belief = estimate(ddc, seen[1, 0])
    assert belief.surprise == ragged.surprise[1][0]
    belief.step([500, np.nan])
    assert belief.surprise > 1000
    assert belief.mean()[0] == pytest.approx(500, abs=1)  # as the dynamics are linear


def test_a_step_beyond_the_training_data_is_flagged():
    ddc = cogmap.DDC(**QUICK).fit(noisy_copies)
    assert [estimate(ddc, seen).out_of_range for seen in (1.0, 50.0)] == [False, True]


def test_a_declared_angle_wraps():
    rng = np.random.default_rng(0)
    angles = (0.3 + 0.05 * rng.normal(size=(20, 200, 1))).cumsum(axis=1)
    seen = angles + 0.2 * rng.normal(size=angles.shape)
    ddc = cogmap.DDC(lags=0, state_angles=[0], observation_angles=[0]).fit(angles, seen)
    means = ddc.infer(seen).mean[:, :, 0]
    assert np.abs(means).max() <= np.pi
    assert np.angle(np.exp(1j * (means - angles))).std() < 0.11  # Kalman's is 0.094
