// The frames of a walk that have a position, checked and laid out for the kernels.
#pragma once

#include "core/context.h"

#define CM_FEWEST_PLACED_FRAMES 8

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
} cm_walk_arrays;

typedef struct {
    size_t frames, given_frames, units;
    size_t stride;               // floats from one frame's latent to the next; the padding is 0
    float *latents;              // frames x stride
    float *means, *lows, *highs; // of each unit
    double (*positions)[2];
    double *path;     // the distance travelled so far, without the jumps between episodes
    double *headings; // radians, or NaN
    double *seconds;  // since the first frame; NULL without times
    int64_t *rows;    // in the caller's arrays
    bool *starts_episode;
    bool has_yaw; // otherwise the headings are those of travel
} cm_walk;

/** `period` is the length at which each axis wraps, or 0. */
cogmap_status cm_walk_load(cogmap_context *context, const cm_walk_arrays *arrays,
                           const double period[2], cm_arena *arena, cm_walk *walk,
                           cogmap_error *error);

/** A view of the frames that came from some rows. What it says of each unit is the whole walk's. */
cm_walk cm_walk_part(const cm_walk *walk, cm_range rows);

/** Refuse an array, such as "times", that is neither absent nor one entry a frame. */
cogmap_status cm_check_column(const char *name, const void *values, size_t count, size_t frames,
                              cogmap_error *error);

static inline const float *cm_walk_latent(const cm_walk *walk, size_t frame)
{
    return walk->latents + frame * walk->stride;
}

static inline bool cm_unit_is_constant(const cm_walk *walk, size_t unit)
{
    return walk->lows[unit] == walk->highs[unit];
}

/** What to subtract so that a unit can be read as a firing rate, which is never negative. */
static inline float cm_unit_floor(const cm_walk *walk, size_t unit)
{
    return CM_MIN(walk->lows[unit], 0);
}

static inline const char *cm_heading_source(const cm_walk *walk)
{
    return walk->has_yaw ? "yaw" : "travel";
}
