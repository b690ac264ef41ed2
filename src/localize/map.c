#include "localize/map.h"

#include <zlib.h>

#include "model/network.h"
#include "nn/parameters.h"

static const cm_option map_rows[] = {
    CM_INT_OPTION(cm_map_params, frames, 300000, 1, 1e12,
                  "Views to learn from. Unless set, it grows with map.places, and is at most 300 "
                  "for each frame with a pose."),
    CM_INT_OPTION(cm_map_params, batch, 64, 2, 4096, "Views in each update."),
    CM_REAL_OPTION(cm_map_params, learning_rate, 0.005, 0, 1e6, "The peak of AdamW's one cycle."),
    CM_INT_OPTION(cm_map_params, places, 2000, 64, 65536,
                  "The most places. They lie on a lattice over x, y and yaw, which is made as fine "
                  "as this and the recordings allow. Unless set, a large site gets up to 6000."),
    CM_INT_OPTION(
        cm_map_params, keyframes, 10000, 64, 1000000,
        "The most keyframes. If the recordings have more distinct views, they lie farther apart."),
    CM_INT_OPTION(cm_map_params, headings, 12, 4, 64, "Steps of that lattice in a full turn."),
    CM_REALS_OPTION(cm_map_params, period, "[]", 0, 1e12,
                    "[x, y]: the lengths after which a world repeats, with 0 along an axis that "
                    "does not. Unless set, it is measured from where the poses jump and the "
                    "odometry does not."),
    CM_REAL_OPTION(cm_map_params, field_of_view, 0, 0, 160,
                   "The camera's, in degrees from left to right. 0 measures it from the turns in "
                   "the recording."),
    CM_REAL_OPTION(
        cm_map_params, distortion, 1, 0, 2,
        "How far views are warped to stand for other paths. Less is more precise near "
        "the map's own path, or where the site is small beside the distance to what is seen."),
    CM_INTS_OPTION(cm_map_params, frame_size, "[32, 64]", 8, 512,
                   "What the network sees: the side of a square, or [height, width], in multiples "
                   "of 8. Unless set, no larger than the frames. A model to start from brings its "
                   "own, and its width and blocks."),
    CM_CHOICE_OPTION(cm_map_params, stem, "patches", "patches|resnet",
                     "The encoder's first layer: patches of 4 x 4 pixels, or a 7 x 7 convolution "
                     "and max pooling, which is slower. A model to start from has the latter."),
    CM_INT_OPTION(cm_map_params, width, 16, 1, 256, "Channels of the encoder's first stage."),
    CM_INT_OPTION(cm_map_params, blocks, 1, 1, 8, "Residual blocks in each stage of the encoder."),
    CM_INT_OPTION(cm_map_params, hidden, 128, 1, 4096, "Units between the encoder and the places."),
};
const cm_option_table cm_map_options = CM_OPTION_TABLE("map", map_rows);

CM_DEFINE_HANDLE(map);

static void destroy(void *object)
{
    cogmap_map *map = object;
    cm_release(map->route.storage);
    cm_release(map->packed);
    cm_release(map->context);
}

cogmap_status cm_map_frame_size(const cm_map_params *params, size_t *height, size_t *width,
                                cogmap_error *error)
{
    const cm_list *size = &params->frame_size;
    if (size->count != 1 && size->count != 2)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "map.frame_size has %zu numbers; give one, or [height, width]", size->count);
    *height = (size_t)size->values[0];
    *width = (size_t)size->values[size->count - 1];
    if (*height % CM_ENCODER_STRIDE || *width % CM_ENCODER_STRIDE)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "map.frame_size is %zu x %zu; it needs multiples of %d", *height, *width,
                       CM_ENCODER_STRIDE);
    return COGMAP_OK;
}

static cogmap_status build_graph(cogmap_map *map, size_t place_count, cogmap_error *error)
{
    const cm_map_params *params = &map->params;
    size_t height, width;
    CM_TRY(cm_map_frame_size(params, &height, &width, error));
    cm_graph *g = &map->graph;
    g->arena = &map->object.arena;
    map->frames = cm_graph_plain_input(g, height, width, 3);
    map->target = cm_graph_plain_input(g, 1, 1, place_count + 1);
    const cm_model_params encoder = {.width = params->width, .blocks = params->blocks};
    const cm_convolution_spec patches = {"stem.conv", (size_t)params->width, .kernel = 4,
                                         .stride = 4, .norm = "stem.norm",   .rectified = true};
    cm_value *x =
        params->stem == CM_RESNET_STEM
            ? cm_add_encoder(g, map->frames, &encoder)
            : cm_add_resnet_stages(g, cm_add_convolution(g, map->frames, patches), &encoder);
    x = cm_add_convolution(g, x,
                           (cm_convolution_spec){"hidden", (size_t)params->hidden, .flat = true,
                                                 .norm = "hidden.norm", .rectified = true});
    map->logits = cm_add_convolution(g, x,
                                     (cm_convolution_spec){"places", place_count + 1, .flat = true,
                                                           .biased = true, .loss = CM_CROSS_ENTROPY,
                                                           .target = map->target});
    return cm_arena_check(g->arena, error);
}

static void add_places(cogmap_map *map, const cm_node *places, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const cm_mode place = {.probability = 1 / (double)count,
                               .mean = cm_node_pose(&map->lattice, &places[i])};
        cm_mode_absorb(&map->lattice, &map->anywhere, &place);
        cm_node_set_add(&map->places, places[i]);
    }
    // A straight route has a width too.
    cm_mode_widen(&map->anywhere, 0.5, map->lattice.pitch[CM_YAW] / 2);
}

cogmap_status cm_map_build(cogmap_context *context, const cm_map_params *params,
                           const cm_site *site, const cm_route *route, const cm_node *places,
                           size_t place_count, cogmap_map **map, cogmap_error *error)
{
    cogmap_map *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->context = cm_retain(context);
    self->params = *params;
    self->site = *site;
    self->route = *route;
    cm_retain(route->storage);
    self->lattice = cm_lattice_of(site->origin, site->spacing * site->coarseness, site->coarseness,
                                  params->period.values, (size_t)params->headings);
    self->motion_model = cm_motion_model_in(site->motion_model, self->lattice.spacing);
    self->places = cm_node_set_create(&self->object.arena, place_count);
    const cogmap_status status = build_graph(self, place_count, error);
    if (status == COGMAP_OK)
        add_places(self, places, place_count);
    return CM_DELIVER(status, self, map);
}

int64_t cm_map_fingerprint(const cogmap_map *map)
{
    const uLong places =
        crc32_z(0, (const Bytef *)map->places.nodes, map->places.count * sizeof(cm_node));
    return (int64_t)crc32_z(places, (const Bytef *)&map->lattice, sizeof map->lattice);
}

size_t cogmap_map_places(const cogmap_map *map)
{
    return map ? map->places.count : 0;
}

void cm_map_list_places(const cogmap_map *map, cogmap_result *result)
{
    double *poses =
        cm_result_array(result, "places", COGMAP_FLOAT64, CM_SHAPE(map->places.count, 3));
    for (size_t i = 0; poses && i < map->places.count; i++)
        cm_pose_store(
            cm_from_local(&map->lattice, cm_node_pose(&map->lattice, &map->places.nodes[i])),
            poses + 3 * i);
    cm_result_real(result, "spacing", map->site.spacing);
    cm_result_real(result, "resolution", map->lattice.spacing);
}

cogmap_status cogmap_map_describe(const cogmap_map *map, cogmap_result **description,
                                  cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_REQUIRE(description, error);
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    const double half_view = fabs(cm_half_view(map->site.focal_length));
    cm_map_list_places(map, result);
    cm_result_real(result, "field_of_view", half_view > 0 ? 2 * half_view / CM_DEGREE : NAN);
    cm_result_integer(result, "parameters", (int64_t)cm_graph_trainable(&map->graph));
    cm_result_integer(result, "frame_height", (int64_t)map->frames->height);
    cm_result_integer(result, "frame_width", (int64_t)map->frames->width);
    cm_result_integer(result, "frames", CM_MAX(map->route.recorded_frames, map->site.posed_frames));
    cm_result_integer(result, "posed_frames", map->site.posed_frames);
    cm_result_integer(result, "poses_are_estimated", map->site.poses_are_estimated);
    cm_result_integer(result, "held_out_frames", map->site.held_out_frames);
    cm_result_integer(result, "keyframe_count", (int64_t)map->route.keyframe_count);
    cm_result_real(result, "view_distance",
                   map->route.keyframe_count ? map->route.view_distance : NAN);
    cm_result_real(result, "origin_latitude", map->site.geodetic_origin.latitude);
    cm_result_real(result, "origin_longitude", map->site.geodetic_origin.longitude);
    cm_config_record(&cm_map_options, &map->params, result);
    return cm_result_finish(result, COGMAP_OK, description, error);
}
