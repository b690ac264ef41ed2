// What is measured of a recording before a network learns it, and the views that it learns from.
#pragma once

#include "core/random.h"
#include "localize/map.h"
#include "localize/picture.h"

/** The frames that have a whole pose. */
typedef struct {
    const cogmap_dataset *dataset;
    size_t count;
    size_t *frames; // in the data set, rising
    bool *follows;  // whether the one before is of the same episode
    cm_pose *poses; // local, once the places are laid
} cm_posed_frames;

/** The most by which a view is turned from its frame, in radians. */
double cm_widest_turn(double focal_length);

/** The homography of a camera that has turned to the left. */
void cm_turn_camera(double focal_length, double turn, float homography[3][3]);

/** The focal length that best explains how turns move the picture, or 0 if none does. */
double cm_measure_focal_length(cm_isa isa, const cm_posed_frames *posed, const cm_colours *colours);

/** The length after which the world repeats along an axis, or 0. */
double cm_measure_period(const cm_posed_frames *posed, size_t axis);

/**
 * Find the finest lattice on which the poses, turned as views are, touch no more nodes than the set
 * holds. Leaves those nodes in the set, sets the site's origin and spacing, and makes the poses
 * local. A node's weight is the number of frames that it stands for.
 */
cogmap_status cm_lay_places(cogmap_context *context, const cm_map_params *params,
                            cm_posed_frames *posed, cm_site *site, cm_node_set *places,
                            cogmap_error *error);

/** Takes its scratch memory from the arena. */
cogmap_status cm_fit_motion_model(const cogmap_map *map, const cm_posed_frames *posed,
                                  cm_arena *arena, cm_motion_model *model, cogmap_error *error);

/**
 * Try a map's network on its own frames. Sets each place's weight to the probability given to "not
 * on the map" there, which is high where a view is like its mirror image, as in a corridor. And
 * measures the site's coarseness.
 */
cogmap_status cm_examine_map(cogmap_map *map, const cm_posed_frames *posed, double *coarseness,
                             cogmap_error *error);

/** The same model in a unit of length that is `factor` times as long. */
void cm_rescale_motion_model(cm_motion_model *model, double factor);

/** Running totals of each frame's chance of being drawn, which is greater where frames are few. */
void cm_weigh_frames(const cogmap_map *map, const cm_posed_frames *posed, double *totals);

/** Draw a view as the network's input, and the answer that it should give. */
void cm_draw_view(const cogmap_map *map, const cm_posed_frames *posed, const double *totals,
                  cm_random random, float *view, float *target);
