#include "localize/route_file.h"

#include "localize/map.h"

#define LARGEST_WEIGHT 1e6

enum {
    MOST_FRAMES = INT32_MAX
};

void cm_put_route(cm_section file, const cm_route *route)
{
    const size_t count = route->keyframe_count;
    if (!count)
        return;
    cm_put_integer(file, "recorded_frames", route->recorded_frames);
    cm_put_real(file, "view_distance", route->view_distance);
    cm_put_real(file, "keyframe_progress", route->keyframe_progress);
    cm_put_tensor(file, "poses", route->poses, COGMAP_FLOAT64, CM_SHAPE(route->frame_count, 3));
    cm_put_tensor(file, "numbers", route->numbers, COGMAP_INT64, CM_SHAPE(route->frame_count));
    cm_put_tensor(file, "keyframes", route->keyframes, COGMAP_INT64, CM_SHAPE(count));
    cm_put_tensor(file, "usual", route->usual, COGMAP_FLOAT32, CM_SHAPE(CM_EDGE_SIZE));
    cm_put_tensor(file, "projection", route->projection, COGMAP_FLOAT32,
                  CM_SHAPE(CM_DESCRIPTOR_SIZE, route->dimensions));
    cm_put_tensor(
        file, "codes", route->codes, COGMAP_FLOAT32,
        CM_SHAPE(cm_route_room(route) / CM_KEYFRAME_BLOCK, route->dimensions, CM_KEYFRAME_BLOCK));
    cm_put_tensor(file, "pictures", route->pictures, COGMAP_UINT8,
                  CM_SHAPE(count, route->height, route->width, 3));
}

static size_t side_of(const cm_entry *tensor, size_t axis)
{
    return tensor && axis < tensor->rank ? tensor->shape[axis] : 0;
}

static bool is_usable(const cm_route *route)
{
    bool rises = true;
    for (size_t k = 0; k < route->keyframe_count; k++)
        rises &= route->keyframes[k] > (k ? route->keyframes[k - 1] : -1);
    return route->keyframe_count && rises &&
           (size_t)route->keyframes[route->keyframe_count - 1] < route->frame_count &&
           route->height >= CM_EDGE_HEIGHT && route->width >= CM_EDGE_WIDTH &&
           isnormal(route->view_distance) && route->view_distance > 0 &&
           isnormal(route->keyframe_progress) && route->keyframe_progress > 0;
}

cogmap_status cm_get_route(cm_section file, cm_route *route, cogmap_error *error)
{
    const cm_entry *pictures = cm_find_tensor(file, "pictures");
    *route = (cm_route){0};
    if (!pictures)
        return COGMAP_OK;
    const size_t count = side_of(pictures, 0);
    *route = (cm_route){file.container,
                        .frame_count = side_of(cm_find_tensor(file, "poses"), 0),
                        .keyframe_count = count,
                        .height = side_of(pictures, 1),
                        .width = side_of(pictures, 2),
                        .dimensions = cm_code_dimensions(count)};
    CM_TRY(cm_get_integer(file, "recorded_frames", 1, MOST_FRAMES, &route->recorded_frames, error));
    CM_TRY(cm_get_real(file, "view_distance", &route->view_distance, error));
    CM_TRY(cm_get_real(file, "keyframe_progress", &route->keyframe_progress, error));
    CM_TRY(cm_get_tensor(file, "poses", &route->poses, COGMAP_FLOAT64,
                         CM_SHAPE(route->frame_count, 3), error));
    CM_TRY(cm_get_tensor(file, "numbers", &route->numbers, COGMAP_INT64,
                         CM_SHAPE(route->frame_count), error));
    CM_TRY(
        cm_get_tensor(file, "keyframes", &route->keyframes, COGMAP_INT64, CM_SHAPE(count), error));
    CM_TRY(
        cm_get_tensor(file, "usual", &route->usual, COGMAP_FLOAT32, CM_SHAPE(CM_EDGE_SIZE), error));
    CM_TRY(cm_get_tensor(file, "projection", &route->projection, COGMAP_FLOAT32,
                         CM_SHAPE(CM_DESCRIPTOR_SIZE, route->dimensions), error));
    CM_TRY(cm_get_tensor(
        file, "codes", &route->codes, COGMAP_FLOAT32,
        CM_SHAPE(cm_route_room(route) / CM_KEYFRAME_BLOCK, route->dimensions, CM_KEYFRAME_BLOCK),
        error));
    CM_TRY(cm_get_tensor(file, "pictures", &route->pictures, COGMAP_UINT8,
                         CM_SHAPE(count, route->height, route->width, 3), error));
    CM_TRY(cm_check_bounded(file, "poses", CM_LARGEST_COORDINATE, error));
    CM_TRY(cm_check_bounded(file, "numbers", (double)route->recorded_frames, error));
    CM_TRY(cm_check_bounded(file, "usual", LARGEST_WEIGHT, error));
    CM_TRY(cm_check_bounded(file, "projection", LARGEST_WEIGHT, error));
    CM_TRY(cm_check_bounded(file, "codes", LARGEST_WEIGHT, error));
    return is_usable(route)
               ? COGMAP_OK
               : CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: the route's keyframes cannot be used",
                         cm_container_name(file));
}
