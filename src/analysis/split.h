// Keeping the frames that are scored apart from those that are fitted.
#pragma once

#include "analysis/analyzer.h"

#define CM_FOLDS 5
#define CM_MOST_SEGMENTS 20

/**
 * A walk cut into blocks of time, or segments. Segment i is in fold
 * i % CM_FOLDS. Only its core is fitted to, which leaves a gap to every frame of another fold.
 */
typedef struct {
    size_t count;
    cm_range whole[CM_MOST_SEGMENTS], core[CM_MOST_SEGMENTS];
} cm_segments;

cogmap_status cm_cut_segments(const cm_study *study, const cm_walk *walk, cm_segments *segments);

#define CM_IN_GAP UINT8_MAX

/** With a training walk there is one fold, 0, and the frames of that walk are labelled 1. */
typedef struct {
    size_t folds;
    uint8_t *scored;  // the fold of each frame of the study's walk
    uint8_t *fitting; // the fold of each frame of the fitting walk, or CM_IN_GAP
} cm_split;

/** Also adds the text held_out to the result. */
cogmap_status cm_split_frames(const cm_study *study, cm_split *split);

void cm_output_held_out(const cm_study *study);

/** List the frames that a fold is fitted on or scored on, and count them. */
size_t cm_fitting_frames(const cm_study *study, const cm_split *split, size_t fold, size_t *frames);
size_t cm_scored_frames(const cm_study *study, const cm_split *split, size_t fold, size_t *frames);
