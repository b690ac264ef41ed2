#include "analysis/options.h"

static const cm_option analysis_rows[] = {
    CM_INTS_OPTION(cm_analysis_params, bins, "[]", 1, 1024,
                   "Bins of each map, as [x, y]. By default they are about square, with 32 along "
                   "the longer side."),
    CM_REALS_OPTION(
        cm_analysis_params, extent, "[]", -1e15, 1e15,
        "What the maps cover, as [x0, x1, y0, y1]. By default, every position but stray ones."),
    CM_REAL_OPTION(
        cm_analysis_params, smoothing, 0, 0, 100,
        "Standard deviation, in bins, of the Gaussian that smooths the rate maps. If it is "
        "not set, cells are still scored on maps smoothed as the signal needs."),
    CM_CHOICE_OPTION(cm_analysis_params, signal, "auto", "auto|spikes|continuous",
                     "What the units' values are. Auto takes small multiples of one number for "
                     "counts of spikes."),
    CM_INT_OPTION(cm_analysis_params, min_spikes, 50, 0, 1e9,
                  "A unit with fewer spikes is not counted as any type of cell."),
    CM_REAL_OPTION(cm_analysis_params, min_speed, 0, 0, 1e15,
                   "Leave out the frames that are slower, in the poses' units a second."),
    CM_REALS_OPTION(cm_analysis_params, track, "[]", -1e15, 1e15,
                    "A linear track, as x, y of each of its 2 to 8 corners. Each position becomes "
                    "a distance along it."),
    CM_CHOICE_OPTION(cm_analysis_params, direction, "both", "both|forward|backward",
                     "Keep only the frames in which x, or the distance along the track, rises or "
                     "falls."),
    CM_REAL_OPTION(cm_analysis_params, block, 0, 0, 1e15,
                   "Length of a block in the poses' units. 0 picks the power of ten that makes "
                   "the arena 21 to 205 blocks long."),
    CM_REALS_OPTION(cm_analysis_params, period, "[]", 0, 1e15,
                    "Length at which each axis wraps, as [x, y], with 0 for one that does not."),
    CM_REALS_OPTION(cm_analysis_params, aliased, "[]", -1e15, 1e15,
                    "Two regions that look alike, as x0, x1, y0, y1 of one and then the other."),
    CM_REAL_OPTION(cm_analysis_params, gap, 10, 0, 1e6,
                   "Blocks of path left between the frames that are fitted and those scored, when "
                   "both come from one walk."),
    CM_INT_OPTION(cm_analysis_params, gap_frames, 32, 1, 1e9, "The fewest frames in that gap."),
    CM_REAL_OPTION(cm_analysis_params, within, 0, 0, 1e15,
                   "The largest error that counts as a hit, in the poses' units. 0 is 5 blocks."),
    CM_REAL_OPTION(cm_analysis_params, still, 0.01, 0, 1e6,
                   "A frame is moving if it is over this many blocks from the one before."),
    CM_INT_OPTION(cm_analysis_params, references, 10000, 1, 1e9,
                  "The most fitting frames that nearest-neighbour decoding searches."),
    CM_REAL_OPTION(cm_analysis_params, window, 0.5, 0, 1e6,
                   "Seconds of spikes, up to each frame, that the Poisson decoder without a prior "
                   "on motion counts. It is at least one frame."),
    CM_BOOL_OPTION(cm_analysis_params, neural, true,
                   "Whether running every analysis includes training the neural decoder."),
    CM_BOOL_OPTION(cm_analysis_params, ddc, true,
                   "Whether running every analysis on spikes includes fitting the DDC decoder."),
    CM_REAL_OPTION(cm_analysis_params, reach, 25, 0, 1e15,
                   "Distances are compared between frames within this many blocks of path."),
    CM_INT_OPTION(cm_analysis_params, steps, 0, 0, 1e9,
                  "If not 0, they are compared within this many frames instead."),
    CM_INT_OPTION(cm_analysis_params, pairs, 4000000, 100, 1e9,
                  "The most pairs of frames to compare. Any more are sampled evenly."),
    CM_INT_OPTION(cm_analysis_params, information_bins, 10, 2, 50,
                  "Equal-width bins on each axis, for mutual information and KL divergence."),
    CM_INT_OPTION(cm_analysis_params, shuffles, 100, 0, 100000,
                  "Shuffles in the test of each score."),
    CM_REAL_OPTION(cm_analysis_params, field_quantile, 0.9, 0, 1,
                   "A unit is active above this quantile of its own values."),
    CM_REAL_OPTION(cm_analysis_params, field_density, 0.0005, 1e-12, 1e6,
                   "A field's area is where its Gaussian is this dense, per square block."),
    CM_REAL_OPTION(cm_analysis_params, field_threshold, 0.3, 0, 1,
                   "A firing field is where the smoothed map is over this share of its peak."),
    CM_REAL_OPTION(cm_analysis_params, place_bin, 4, 1e-6, 1e6,
                   "Side, in blocks, of the bins on which place units are judged."),
    CM_INT_OPTION(cm_analysis_params, heading_bins, 24, 4, 360, "Bins of a heading tuning curve."),
};
const cm_option_table cm_analysis_options = CM_OPTION_TABLE("analysis", analysis_rows);

static cogmap_status check_rectangles(const char *key, const cm_list *list, size_t count,
                                      cogmap_error *error)
{
    if (list->count && list->count != 4 * count)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%s has %zu numbers; it needs %zu, in the order x0, x1, y0, y1", key,
                       list->count, 4 * count);
    for (size_t i = 0; i < list->count; i += 2)
        if (list->values[i] >= list->values[i + 1])
            return CM_FAIL(error, COGMAP_ERROR_OPTION,
                           "%s runs from %g to %g; the order is x0, x1, y0, y1, with x0 below x1 "
                           "and y0 below y1",
                           key, list->values[i], list->values[i + 1]);
    return COGMAP_OK;
}

cogmap_status cm_read_analysis_options(const cogmap_config *config, cm_analysis_params *params,
                                       cogmap_error *error)
{
    cm_config_read(config, NULL, &cm_analysis_options, params);
    if (params->bins.count > 2 || params->period.count > 2)
        return CM_FAIL(error, COGMAP_ERROR_OPTION, "%s has over two numbers; it must be [x, y]",
                       params->bins.count > 2 ? "analysis.bins" : "analysis.period");
    for (size_t axis = params->period.count; axis < 2; axis++)
        params->period.values[axis] = 0;
    if (params->track.count % 2 || params->track.count == 2)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "analysis.track has %zu numbers; it needs x and y for two corners or more",
                       params->track.count);
    CM_TRY(check_rectangles("analysis.extent", &params->extent, 1, error));
    return check_rectangles("analysis.aliased", &params->aliased, 2, error);
}
