#include "localize/route.h"

#include "localize/route_kernels.h"
#include "tensor/gemm.h"

#define VIEW_TURN (30 * CM_DEGREE) // changes the view as the route's view_distance does
#define LIKELY_KEYFRAME 0.02F

enum {
    MOST_DIMENSIONS = CM_DESCRIPTOR_SIZE / 2,
    ROWS = CM_SHIFTS + 1,        // as products are quickest six rows at a time
    MOST_FINELY_MATCHED = 700000 // values in all the codes
};

double cm_progress_of(cm_step step, double view_distance)
{
    return cm_step_distance(step) / view_distance + fabs(step.turn) / VIEW_TURN;
}

void cm_encode_edges(const cm_route *route, cm_isa isa, const float *edges, size_t reach,
                     float *codes)
{
    float descriptors[CM_SHIFTS * CM_DESCRIPTOR_SIZE];
    const size_t count = 2 * reach + 1, size = route->dimensions;
    cm_dispatch(isa, cm_describe_edges)(edges, route->usual, reach, descriptors);
    cm_dispatch(isa, cm_gemm)(
        &(cm_product){count, size, CM_DESCRIPTOR_SIZE, descriptors, route->projection, codes,
                      .a_stride = CM_DESCRIPTOR_SIZE, .b_stride = size, .c_stride = size});
    cm_dispatch(isa, cm_normalize_rows)(codes, count, size);
}

// A large route is matched at the even shifts alone, which are the odd rows.
void cm_match_keyframes(const cm_route *route, cm_isa isa, cm_frame frame, cm_matches matches)
{
    float edges[CM_EDGE_SIZE], codes[ROWS * MOST_DIMENSIONS] = {0},
                                            cosines[ROWS * CM_KEYFRAME_BLOCK];
    cm_dispatch(isa, cm_find_edges)(&frame, edges);
    cm_encode_edges(route, isa, edges, CM_WIDEST_SHIFT, codes);
    for (size_t i = 0; i < CM_COUNT(cosines); i++)
        cosines[i] = -1;
    const size_t size = route->dimensions, odd = route->keyframe_count * size > MOST_FINELY_MATCHED;
    cm_product product = {ROWS >> odd,
                          CM_KEYFRAME_BLOCK,
                          size,
                          .a = codes + odd * size,
                          .c = cosines + odd * CM_KEYFRAME_BLOCK,
                          .a_stride = size << odd,
                          .b_stride = CM_KEYFRAME_BLOCK,
                          .c_stride = (size_t)CM_KEYFRAME_BLOCK << odd};
    for (size_t first = 0; first < route->keyframe_count; first += CM_KEYFRAME_BLOCK) {
        product.b = route->codes + first * size;
        cm_dispatch(isa, cm_gemm)(&product);
        cm_dispatch(isa, cm_choose_shifts)(cosines, matches.scores + first, matches.shifts + first);
    }
    cm_dispatch(isa, cm_standardize_scores)(matches.scores, route->keyframe_count);
}

// Squared, in spacings, of which a radian counts as two.
static double separation(const cm_lattice *lattice, cm_pose local, cm_pose pose)
{
    const double scale = 1 / lattice->spacing;
    double offset[3];
    cm_pose_offset(lattice, local,
                   (cm_pose){(pose.x - lattice->origin[0]) * scale,
                             (pose.y - lattice->origin[1]) * scale, pose.yaw},
                   offset);
    return offset[0] * offset[0] + offset[1] * offset[1] + 4 * offset[CM_YAW] * offset[CM_YAW];
}

int64_t cm_nearest_frame(const cm_route *route, const cm_lattice *lattice, cm_pose pose,
                         const float *probabilities)
{
    if (!route->keyframe_count)
        return -1;
    size_t keyframe = 0;
    double least = INFINITY;
    for (size_t k = 0; k < route->keyframe_count; k++) {
        const double cost = separation(lattice, pose, route->poses[route->keyframes[k]]) +
                            (probabilities[k] < LIKELY_KEYFRAME);
        if (cost < least)
            least = cost, keyframe = k;
    }
    const size_t reach = 3, last = keyframe + reach;
    const size_t end =
        last < route->keyframe_count ? (size_t)route->keyframes[last] : route->frame_count;
    size_t nearest = (size_t)route->keyframes[keyframe - CM_MIN(keyframe, reach)];
    least = INFINITY;
    for (size_t i = nearest; i < end; i++) {
        const double cost = separation(lattice, pose, route->poses[i]);
        if (cost < least)
            least = cost, nearest = i;
    }
    return route->numbers[nearest];
}
