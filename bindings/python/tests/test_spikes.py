"""Spike times in."""

import cogmap
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

TIMES = np.arange(6001) / 30
POSITIONS = 50 + 50 * np.sin(TIMES)


def fire(centre):
    times = np.random.default_rng(centre).uniform(0, 200, 8000)
    return times[np.abs(50 + 50 * np.sin(times) - centre) < 8]


TRAINS = [fire(20), fire(70), np.array([])]


def test_every_form_of_spikes_gives_numpys_histogram():
    units = np.repeat([0, 1], [len(train) for train in TRAINS[:2]])
    forms = [(TRAINS, None), (dict(zip([9, 4, 6], TRAINS, strict=True)), None)]
    counts = np.stack([np.histogram(train, 200, (50, 150))[0] for train in TRAINS], 1)
    for spikes, owners in [*forms, (np.concatenate(TRAINS), units)]:
        frames = cogmap.Analyzer.from_spikes(
            spikes, POSITIONS, TIMES, units=owners, epochs=(50, 150), bin=0.5
        ).measure("frames")
        assert_array_equal(frames.latents, 2 * counts[:, : len(frames.unit_ids)])
        assert_allclose(frames.positions[:, 0], 50 + 50 * np.sin(frames.seconds), atol=0.01)


def test_a_report_on_spikes_leads_with_place_cells():
    analyzer = cogmap.Analyzer.from_spikes(TRAINS, POSITIONS, TIMES, neural=False, ddc=False)
    result = analyzer.run()
    assert_array_equal(result.unit_ids[result.is_place_cell], [0, 1])
    assert_allclose(result.field_peaks[:, 0], [20, 70], atol=4)
    html = result.report().html
    assert "along the track" in html
    assert "Place units" not in html


def test_clocks_that_do_not_overlap_are_refused():
    with pytest.raises(cogmap.ArgumentError, match="do not overlap"):
        cogmap.Analyzer.from_spikes(TRAINS, POSITIONS, TIMES + 1000)
