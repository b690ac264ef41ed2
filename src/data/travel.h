// How well a reading of some poses explains where the body went: most bodies travel along one axis.
#pragma once

#include "data/log.h"
#include "data/vec3.h"

typedef struct {
    cm_vec3 position;
    cm_vec3 axes[3]; // the body's, in the world
} cm_pose3;

/** Room for the rows of a log that a check looks at: 0, stride, 2 stride and so on. */
typedef struct {
    const cm_log *log;
    cm_pose3 *poses;
    size_t count, stride;
} cm_path_sample;

cogmap_status cm_path_sample_create(const cm_log *log, cm_arena *arena, cm_path_sample *sample,
                                    cogmap_error *error);

/** Circular variance: 0 for directions that are all the same, and near 1 for any. */
typedef struct {
    double directed;
    double axial; // for which going backwards is the same as going forwards
} cm_scatter;

/** Over legs of a fiftieth of the path's extent, which are long beside a tracker's jitter. */
typedef struct {
    size_t legs;
    double extent;
    cm_vec3 direction; // the mean of their directions, in the body's frame
    cm_scatter misfit; // of those directions
    cm_scatter spread; // of the same in the world's frame, as if the body never turned
} cm_travel;

cm_travel cm_measure_travel(const cm_path_sample *sample);

/** Whether the turns of one reading explain the path, and far better than those of another. */
bool cm_fits_far_better(cm_travel better, cm_travel worse);
