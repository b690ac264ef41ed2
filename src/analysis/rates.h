// Reading latents as firing rates.
#pragma once

#include "analysis/analyzer.h"

/** What one spike adds to a frame's value, or 0 if the latents are not counts of spikes. */
double cm_spike_size(const cm_walk *walk, cm_signal signal);

/**
 * The walk with no negative values, for the measures that are defined on rates. A unit that has
 * some keeps what rises above its baseline and its noise; any other is as it was.
 */
cogmap_status cm_as_rates(const cm_study *study, const cm_walk *walk, cm_walk *rates);
