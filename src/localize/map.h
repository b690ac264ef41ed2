#pragma once

#include <cogmap/map.h>

#include "localize/motion.h"
#include "localize/route.h"
#include "model/colours.h"
#include "model/presets.h"
#include "nn/pass.h"

enum {
    CM_ENCODER_STRIDE = 8
};

enum {
    CM_PATCH_STEM,
    CM_RESNET_STEM
};

typedef struct {
    int64_t frames, batch, places, keyframes, headings, width, blocks, hidden;
    int stem;
    cm_list frame_size, period;
    double learning_rate, field_of_view, distortion;
} cm_map_params;

extern const cm_option_table cm_map_options;

/** From a hypothesis's covariance to that of its error: two factors, and a deviation to add. */
typedef struct {
    double position, yaw, unknown;
} cm_error_scale;

/** What a survey measures. Lengths are in the unit of the caller's poses. */
typedef struct {
    double origin[2], spacing;
    double coarseness;   // how many spacings the network blurs into one, which is the local unit
    double focal_length; // in half widths of a frame; negative if yaw turns the other way; or 0
    double interval;     // between frames, in seconds; 0 if it is not known
    cm_motion_model motion_model;
    cm_colours colours;
    int64_t normalizes_light;       // of a picture, after `colours`
    cm_error_scale calibrations[2]; // without odometry, and with it
    int64_t posed_frames, held_out_frames;
    int64_t poses_are_estimated; // so the frame of reference is the map's own
    cm_geodetic geodetic_origin; // of the poses
} cm_site;

/** The angle from the middle of a frame to its side, with the focal length's sign; or 0. */
static inline double cm_half_view(double focal_length)
{
    return focal_length != 0 ? atan(1 / focal_length) : 0;
}

struct cogmap_map {
    cm_object object;
    cogmap_context *context;
    cm_map_params params;
    cm_site site;
    cm_route route;

    cm_lattice lattice;
    cm_motion_model motion_model; // in local units
    cm_node_set places;           // a weight is the usual novelty there: see cm_examine_map
    cm_mode anywhere;             // the moments of all the places

    cm_graph graph;
    cm_value *frames, *target;
    cm_value *logits; // one for each place, and a last one for a view that is not on the map
    cm_packed *packed;
};

cogmap_status cm_map_frame_size(const cm_map_params *params, size_t *height, size_t *width,
                                cogmap_error *error);

/** A map with its graph, but no weights yet. */
cogmap_status cm_map_build(cogmap_context *context, const cm_map_params *params,
                           const cm_site *site, const cm_route *route, const cm_node *places,
                           size_t place_count, cogmap_map **map, cogmap_error *error);

/** Tells one map from another, so that a saved state finds its own. */
int64_t cm_map_fingerprint(const cogmap_map *map);

/** Add "places", "spacing" and "resolution" to a result. */
void cm_map_list_places(const cogmap_map *map, cogmap_result *result);

void cm_put_map(cm_section file, const cogmap_map *map);

/** The map may keep the file. */
cogmap_status cm_get_map(cogmap_context *context, cm_section file, cogmap_map **map,
                         cogmap_error *error);

/** Whether a tensor's values all lie within +-bound. */
cogmap_status cm_check_bounded(cm_section file, const char *name, double bound,
                               cogmap_error *error);

/** cm_copy_tensor, for a tensor whose values must all lie within +-bound. */
cogmap_status cm_get_bounded(cm_section file, const char *name, void *destination, cogmap_type type,
                             size_t rank, const size_t *shape, double bound, cogmap_error *error);
