// The options analysis.*.
#pragma once

#include "core/config.h"

typedef enum {
    CM_SIGNAL_AUTO,
    CM_SIGNAL_SPIKES,
    CM_SIGNAL_CONTINUOUS
} cm_signal;

typedef enum {
    CM_RUNS_BOTH_WAYS,
    CM_RUNS_FORWARD,
    CM_RUNS_BACKWARD
} cm_direction;

typedef struct {
    cm_list bins, extent, period, aliased, track;
    double smoothing, block, reach, gap, within, still, min_speed, window;
    double field_quantile, field_density, field_threshold, place_bin;
    int64_t steps, pairs, information_bins, shuffles, heading_bins, gap_frames, references;
    int64_t min_spikes;
    int signal, direction;
    bool neural, ddc;
} cm_analysis_params;

extern const cm_option_table cm_analysis_options;

/** Both of the period's values are set, whatever its count. */
cogmap_status cm_read_analysis_options(const cogmap_config *config, cm_analysis_params *params,
                                       cogmap_error *error);
