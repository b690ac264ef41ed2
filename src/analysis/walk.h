// The frames of a walk that have a position, checked and laid out for the kernels.
#pragma once

#include "analysis/options.h"
#include "core/context.h"
#include "data/geodesy.h"

#define CM_FEWEST_PLACED_FRAMES 8

/** Sums of squares of anything larger overflow a float. */
#define CM_LARGEST_VALUE 1e15F

/** The caller's arrays, as cogmap_analyzer_create describes them. */
typedef struct {
    const float *latents;
    size_t frames, units;
    const double *poses;
    size_t pose_rows, pose_columns;
    const int64_t *episodes;
    size_t episode_count;
    const int64_t *times;
    size_t time_count;
    const cogmap_config *config; // says how the poses are meant; may be NULL
    bool are_checked;            // the poses have been read so already
    const cm_geodetic *origin;   // to put latitudes and longitudes about; NULL for their own
} cm_walk_arrays;

typedef struct {
    size_t frames, units;
    size_t given_frames, stray_frames, filtered_frames;
    size_t stride;               // floats from one frame's latent to the next; the padding is 0
    float *latents;              // frames x stride
    float *means, *lows, *highs; // of each unit
    double spike_size;           // what a spike adds to a latent; 0 for a continuous signal
    int64_t *unit_ids;           // NULL unless the units came as spikes
    cm_geodetic origin;          // of positions that were latitudes and longitudes
    double (*positions)[2];
    double *path;     // the distance travelled so far, without the jumps between episodes
    double *headings; // radians, or NaN
    int64_t first_time;
    double *seconds; // since that; NULL without times
    double interval; // the median, in seconds; 0 without times
    float *weights;  // how many intervals each frame lasts
    float *speeds;   // a second, or without times a frame
    int64_t *rows;   // in the caller's arrays
    bool *starts_episode;
    bool has_yaw; // otherwise the headings are those of travel
} cm_walk;

cogmap_status cm_walk_load(cogmap_context *context, const cm_walk_arrays *arrays,
                           const cm_analysis_params *params, cm_arena *arena, cm_walk *walk,
                           cogmap_error *error);

/** A view of the frames that came from some rows. What it says of each unit is the whole walk's. */
cm_walk cm_walk_part(const cm_walk *walk, cm_range rows);

cogmap_status cm_check_sizes(const cm_walk_arrays *arrays, cogmap_error *error);

/** Refuse an array, such as "times", that is neither absent nor one entry a frame. */
cogmap_status cm_check_column(const char *name, const void *values, size_t count, size_t frames,
                              cogmap_error *error);

static inline const float *cm_walk_latent(const cm_walk *walk, size_t frame)
{
    return walk->latents + frame * walk->stride;
}

/** From a frame to the end of its episode. */
static inline cm_range cm_episode_from(const cm_walk *walk, size_t frame)
{
    cm_range episode = {frame, frame + 1};
    while (episode.end < walk->frames && !walk->starts_episode[episode.end])
        episode.end++;
    return episode;
}

/** Whether an entry in a list of frames comes right after the one before, in one episode. */
static inline bool cm_follows_on(const cm_walk *walk, const size_t *frames, size_t index)
{
    return index > 0 && frames[index] == frames[index - 1] + 1 &&
           !walk->starts_episode[frames[index]];
}

static inline bool cm_unit_is_constant(const cm_walk *walk, size_t unit)
{
    return walk->lows[unit] == walk->highs[unit];
}

/** How many units are ever negative. */
static inline size_t cm_signed_units(const cm_walk *walk)
{
    size_t count = 0;
    for (size_t unit = 0; unit < walk->units; unit++)
        count += walk->lows[unit] < 0;
    return count;
}

static inline const char *cm_heading_source(const cm_walk *walk)
{
    return walk->has_yaw ? "yaw" : "travel";
}
