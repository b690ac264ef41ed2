// The order of the caller's rows in time, and how long each lasts.
#pragma once

#include "analysis/walk.h"

/**
 * Give a walk every row, in order: its rows, starts_episode, seconds, weights and interval. A pause
 * in the times, or a clock that starts again, begins an episode. `poses` gets the frames' poses,
 * converted and checked, in `scratch`.
 */
cogmap_status cm_time_frames(const cm_walk_arrays *arrays, cm_arena *arena, cm_arena *scratch,
                             cm_walk *walk, cm_pose **poses, cogmap_error *error);

/**
 * The frames of one episode within `reach` seconds of `frame`, and always those beside it.
 * `earlier` is the answer for any earlier frame, or is empty.
 */
static inline cm_range cm_frames_near(const cm_walk *walk, cm_range earlier, size_t frame,
                                      double reach)
{
    const double *seconds = walk->seconds;
    cm_range near = {earlier.begin, CM_MAX(earlier.end, frame + 1)};
    for (size_t i = earlier.end; i <= frame; i++)
        near.begin = walk->starts_episode[i] ? i : near.begin;
    while (near.begin + 1 < frame && (!seconds || seconds[frame] - seconds[near.begin] > reach))
        near.begin++;
    while (near.end < walk->frames && !walk->starts_episode[near.end] &&
           (near.end == frame + 1 || (seconds && seconds[near.end] - seconds[frame] <= reach)))
        near.end++;
    return near;
}
