// What is measured of a recording before a network learns it, the views that it learns from, and
// what is measured of the network afterwards.
#pragma once

#include "core/random.h"
#include "localize/map.h"
#include "model/warp.h"

/** The frames that have a position and a heading. */
typedef struct {
    const cogmap_dataset *dataset;
    size_t count;
    size_t *frames; // in the data set, rising
    bool *follows;  // whether the one before is of the same episode
    cm_pose *poses; // in the caller's unit
    double period[2];
} cm_posed_frames;

/** A map that is ready to learn. Its arrays are in an arena of its owner's. */
typedef struct {
    cogmap_dataset *dataset; // at a size that views can be drawn from
    cm_posed_frames posed;
    cogmap_map *base;    // that is being extended, or NULL; its keyframes are the first frames
    size_t *keyframes;   // indices of the posed frames
    bool *is_held_out;   // of each posed frame, to calibrate on
    double *draw_totals; // running totals of each one's chance of being drawn
    cogmap_map *layout;  // with no weights
} cm_survey;

/**
 * `params` holds the options, of which those that `config` does not set are fitted to the site.
 * With `is_settled`, all are kept. Release the survey whatever the outcome.
 */
cogmap_status cm_survey_site(cm_survey *survey, cogmap_context *context,
                             const cogmap_dataset *dataset, cm_map_params params,
                             const cogmap_config *config, bool is_settled, cm_arena *arena,
                             cogmap_error *error);
void cm_survey_release(cm_survey *survey);

/** The map that has these weights, with what can be measured only of a network that has learned. */
cogmap_status cm_finish_map(const cm_survey *survey, const float *weights, cogmap_map **map,
                            cogmap_error *error);

// The parts of those.

/** An episode with positions but no yaw faces the way that it travels. */
cogmap_status cm_find_posed_frames(const cogmap_dataset *dataset, cm_arena *arena,
                                   cm_posed_frames *posed, cogmap_error *error);

static inline cm_frame cm_posed_frame(const cm_posed_frames *posed, size_t index)
{
    return cm_frame_at(posed->dataset, posed->frames[index]);
}

cm_step cm_posed_step(const cm_posed_frames *posed, size_t from, size_t to);

/** The lowest position along an axis, and the length from there to the highest. */
double cm_measure_extent(const cm_posed_frames *posed, size_t axis, double *low);

/** The length after which the world repeats along an axis, or 0. */
double cm_measure_period(const cm_posed_frames *posed, size_t axis);

/** Choose the keyframes and make their codes. The route comes with its storage. */
cogmap_status cm_lay_route(cm_survey *survey, cogmap_context *context, const cm_map_params *params,
                           cm_route *route, cm_arena *arena, cogmap_error *error);

/** The focal length that explains how turns move the picture, or 0 if none does. */
cogmap_status cm_measure_focal_length(cm_isa isa, const cm_posed_frames *posed,
                                      double *focal_length, cogmap_error *error);

/** Sets the site's motion model and interval, of a map that has no weights yet. */
cogmap_status cm_fit_motion_model(cogmap_map *map, const cm_posed_frames *posed,
                                  cogmap_error *error);

/** As many places as suit the site, and no fewer than the options have. */
cogmap_status cm_count_places(const cm_survey *survey, const cm_map_params *params,
                              const cm_site *site, double view_distance, int64_t *places,
                              cogmap_error *error);

/**
 * Find the finest lattice on which the poses, turned as views are, touch no more nodes than the set
 * holds, and on which keyframes still share cells. Leaves those nodes in the set, and lowers the
 * site's spacing to its own. A node's weight is the number of frames that it stands for.
 */
cogmap_status cm_lay_places(const cm_survey *survey, cogmap_context *context,
                            const cm_map_params *params, size_t keyframes, cm_site *site,
                            cm_node_set *places, cogmap_error *error);

/** A frame's chance of being drawn is greater where frames are few, and 0 if it is held out. */
void cm_weigh_frames(const cm_survey *survey);

/**
 * Try a map's network on its own frames. Sets each place's weight to the probability given to "not
 * on the map" there, which is high where a view is like its mirror image, as in a corridor. And
 * measures the site's coarseness.
 */
cogmap_status cm_examine_map(cogmap_map *map, const cm_survey *survey, double *coarseness,
                             cogmap_error *error);

/** Hold out stretches that other passes cover. Returns the number of their frames. */
size_t cm_hold_out(const cm_survey *survey, cm_arena *scratch);

/** Localise the held-out stretches on a map that is without their keyframes. */
cogmap_status cm_calibrate_covariance(const cm_survey *survey, cogmap_map *map,
                                      cogmap_error *error);

/** The most by which a view is turned from its frame, in radians. */
double cm_widest_turn(double focal_length);

/** Draw a view as the network's input, and the answer that it should give. */
void cm_draw_view(const cm_survey *survey, cm_random random, float *view, float *target);
