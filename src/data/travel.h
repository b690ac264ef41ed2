// How well a reading of some poses explains where the body went: most bodies keep to one way.
#pragma once

#include "data/log.h"
#include "data/vec3.h"

typedef struct {
    cm_vec3 position;
    cm_vec3 axes[3]; // the body's, in the world
} cm_rigid;

/** Room for the rows of a log that a check looks at: 0, stride, 2 stride and so on. */
typedef struct {
    const cm_log *log;
    cm_rigid *poses;
    size_t count, stride;
} cm_sample;

cogmap_status cm_sample_create(const cm_log *log, cm_arena *arena, cm_sample *sample,
                               cogmap_error *error);

/** 0 for directions that are all the same, and near 1 for any. */
typedef struct {
    double of_ways;
    double of_lines; // for which going backwards is the same as going forwards
} cm_scatter;

/** Over legs of a fiftieth of the path's extent, which are long beside a tracker's jitter. */
typedef struct {
    size_t legs;
    double extent;
    cm_vec3 way;       // the mean of their directions, in the body's frame
    cm_scatter misfit; // of those directions
    cm_scatter spread; // of the same in the world's frame, as if the body never turned
} cm_travel;

cm_travel cm_measure_travel(const cm_sample *sample);

/** Whether the turns of one reading explain the path, and far better than those of another. */
bool cm_fits_far_better(cm_travel better, cm_travel worse);
