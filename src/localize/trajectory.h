// What a localiser made of a whole data set: the arrays of its result, with a row for each frame.
#pragma once

#include "localize/localizer.h"

typedef struct {
    double *poses, *covariances;
} cm_estimates;

typedef struct {
    const cogmap_map *map;
    const cogmap_dataset *dataset;
    cm_estimates live, revised;
    double *hypotheses;
    int64_t *fixes, *map_frames;
} cm_trajectory;

/** Add the errors and scores, if the data set's poses can be the truth. Check both arenas. */
void cm_score_trajectory(const cm_trajectory *track, double within, cm_arena *scratch,
                         cogmap_result *result);
