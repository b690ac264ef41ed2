// Choosing a route's keyframes, and the codes that frames are matched against.
#include "analysis/statistics.h"
#include "ddc/resampling.h"
#include "localize/survey.h"
#include "tensor/linalg.h"

#define CHANGED_VIEW 0.6 // the cosine of two descriptors, at their best shift
#define KEYFRAME_PROGRESS 0.5
#define WHITENING 0.15 // 0.5 would even out the variances wholly, and raise the noise with them
#define FAINTEST_COMPONENT 1e-6
#define LONGEST_PROGRESS 8 // between keyframes; more is a jump

enum {
    USUAL_SAMPLES = 400,
    DISTANCE_SAMPLES = 120,
    PROJECTION_SAMPLES = 4096
};

static void find_edges(cm_isa isa, cm_frame frame, float edges[CM_EDGE_SIZE])
{
    cm_dispatch(isa, cm_find_edges)(&frame, edges);
}

static void average_edges(cm_isa isa, const cm_posed_frames *posed, float usual[CM_EDGE_SIZE])
{
    const size_t samples = CM_MIN(posed->count, USUAL_SAMPLES);
    for (size_t sample = 0; sample < samples; sample++) {
        float edges[CM_EDGE_SIZE];
        find_edges(isa, cm_posed_frame(posed, sample * posed->count / samples), edges);
        for (size_t i = 0; i < CM_EDGE_SIZE; i++)
            usual[i] += edges[i] / (float)samples;
    }
}

static void describe(cm_isa isa, const float *edges, const float *usual, size_t reach,
                     float *descriptors)
{
    cm_dispatch(isa, cm_describe_edges)(edges, usual, reach, descriptors);
    cm_dispatch(isa, cm_normalize_rows)(descriptors, 2 * reach + 1, CM_DESCRIPTOR_SIZE);
}

// How far the camera goes from a frame before its view has changed; 0 if its episode ends first.
static double distance_to_new_view(cm_isa isa, const cm_posed_frames *posed, const float *usual,
                                   size_t from)
{
    float edges[CM_EDGE_SIZE], shifted[CM_SHIFTS][CM_DESCRIPTOR_SIZE], later[CM_DESCRIPTOR_SIZE];
    find_edges(isa, cm_posed_frame(posed, from), edges);
    describe(isa, edges, usual, CM_WIDEST_SHIFT, *shifted);
    for (size_t to = from + 1, due = to; to < posed->count && posed->follows[to]; to++) {
        if (to < due)
            continue;
        due = to + cm_divide_up(to - from, 3);
        find_edges(isa, cm_posed_frame(posed, to), edges);
        describe(isa, edges, usual, 0, later);
        float likeness = -1;
        for (size_t shift = 0; shift < CM_SHIFTS; shift++)
            likeness = fmaxf(likeness, cm_dispatch(isa, cm_weighted_sum)(shifted[shift], later,
                                                                         CM_DESCRIPTOR_SIZE));
        const cm_step step = cm_posed_step(posed, from, to);
        if (likeness < CHANGED_VIEW && cm_step_distance(step) > 0)
            return cm_step_distance(step);
    }
    return 0;
}

// A view that never changes, or separate photographs, get a share of the site's size.
static double measure_view_distance(cm_isa isa, const cm_posed_frames *posed, const float *usual)
{
    const size_t samples = CM_MIN(posed->count, DISTANCE_SAMPLES);
    float shares[DISTANCE_SAMPLES];
    size_t count = 0;
    double low;
    const double size = hypot(cm_measure_extent(posed, 0, &low), cm_measure_extent(posed, 1, &low));
    for (size_t sample = 0; sample < samples; sample++) {
        shares[count] =
            (float)(distance_to_new_view(isa, posed, usual, sample * posed->count / samples) /
                    size);
        count += shares[count] > 0;
    }
    return size * (count ? fmax(cm_quantile(shares, count, 0.5), 1 / CM_FARTHEST)
                         : 1 / sqrt((double)posed->count));
}

// Returns their number.
static size_t choose_keyframes(const cm_posed_frames *posed, double least_progress, cm_route *route,
                               size_t *keyframes)
{
    size_t count = 1, steps = 1;
    double total = least_progress;
    keyframes[0] = 0;
    for (size_t i = 1; i < posed->count; i++) {
        const double progress =
            cm_progress_of(cm_posed_step(posed, keyframes[count - 1], i), route->view_distance);
        if (progress < least_progress)
            continue;
        keyframes[count++] = i;
        if (posed->follows[i] && progress < LONGEST_PROGRESS * least_progress)
            total += progress, steps++;
    }
    route->keyframe_progress = total / (double)steps;
    return count;
}

typedef struct {
    const cm_survey *survey;
    cm_isa isa;
    const cm_route *route;
    uint8_t *pictures;
    float (*edges)[CM_EDGE_SIZE];
    float *codes;
} job;

static void look_at_keyframe(void *argument, size_t k, size_t worker)
{
    (void)worker;
    const job *self = argument;
    const size_t height = self->route->height, width = self->route->width;
    const cm_frame frame = cm_posed_frame(&self->survey->posed, self->survey->keyframes[k]);
    cm_resize(self->isa, &frame, self->pictures + k * height * width * 3, height, width);
    find_edges(self->isa, frame, self->edges[k]);
}

static void encode_keyframe(void *argument, size_t k, size_t worker)
{
    (void)worker;
    const job *self = argument;
    float code[CM_DESCRIPTOR_SIZE];
    cm_encode_edges(self->route, self->isa, self->edges[k], 0, code);
    for (size_t d = 0; d < self->route->dimensions; d++)
        self->codes[cm_code_index(self->route, k, d)] = code[d];
}

// The keyframes' principal components. What all of them share says little, so it is played down.
// With few keyframes X, the eigenvectors u of X X^T are found sooner, and give X^T u / |X^T u|.
static cogmap_status fit_projection(const job *self, float *projection, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    const size_t size = CM_DESCRIPTOR_SIZE, dimensions = self->route->dimensions;
    const size_t count = CM_MIN(self->route->keyframe_count, PROJECTION_SAMPLES),
                 side = CM_MIN(count, size);
    double *rows = CM_NEW(scratch, double, count *size),
           *vectors = CM_NEW(scratch, double, side *side);
    double *components = count < size ? CM_NEW(scratch, double, side *size) : vectors,
           variances[CM_DESCRIPTOR_SIZE];
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t row = 0; row < count; row++) {
        float descriptor[CM_DESCRIPTOR_SIZE];
        describe(self->isa, self->edges[row * self->route->keyframe_count / count],
                 self->route->usual, 0, descriptor);
        for (size_t i = 0; i < size; i++)
            rows[row * size + i] = descriptor[i];
    }
    if (count < size)
        cm_matmul(CM_AS_IS, CM_TRANSPOSED, count, count, size, rows, rows, 0, vectors);
    else
        cm_gram(count, size, rows, 0, vectors);
    CM_TRY(cm_eigen_symmetric(side, vectors, variances, error));
    if (count < size)
        cm_matmul(CM_AS_IS, CM_AS_IS, count, size, count, vectors, rows, 0, components);

    const size_t kept = CM_MIN(dimensions, count);
    for (size_t d = 0; d < kept && variances[side - 1 - d] > FAINTEST_COMPONENT; d++) {
        const double variance = variances[side - 1 - d], length = count < size ? sqrt(variance) : 1;
        const double weight = pow(1 + variance * (double)kept / (double)count, -WHITENING) / length;
        for (size_t i = 0; i < size; i++)
            projection[i * dimensions + d] =
                (float)(weight * components[(side - 1 - d) * size + i]);
    }
    return COGMAP_OK;
}

// A map that is extended keeps all its frames, of which the survey has only the keyframes.
static cogmap_status list_frames(const cm_survey *survey, cm_arena *arena, cm_route *route,
                                 cogmap_error *error)
{
    const cm_posed_frames *posed = &survey->posed;
    const cm_route *base = survey->base ? &survey->base->route : &(cm_route){0};
    const size_t first = base->keyframe_count;
    route->frame_count = base->frame_count + posed->count - first;
    route->recorded_frames = base->recorded_frames + (int64_t)(posed->dataset->count - first);
    cm_pose *poses = CM_NEW(arena, cm_pose, route->frame_count);
    int64_t *numbers = CM_NEW(arena, int64_t, route->frame_count),
            *keyframes = CM_NEW(arena, int64_t, route->keyframe_count);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < route->frame_count; i++) {
        const bool is_old = i < base->frame_count;
        const size_t index = i - base->frame_count + first;
        poses[i] = is_old ? base->poses[i] : posed->poses[index];
        numbers[i] = is_old ? base->numbers[i]
                            : base->recorded_frames + (int64_t)(posed->frames[index] - first);
    }
    for (size_t k = 0; k < route->keyframe_count; k++) {
        const size_t index = survey->keyframes[k];
        keyframes[k] =
            index < first ? base->keyframes[index] : (int64_t)(base->frame_count + index - first);
    }
    route->poses = poses, route->numbers = numbers, route->keyframes = keyframes;
    return COGMAP_OK;
}

cogmap_status cm_lay_route(cm_survey *survey, cogmap_context *context, const cm_map_params *params,
                           cm_route *route, cm_arena *arena, cogmap_error *error)
{
    const cm_posed_frames *posed = &survey->posed;
    CM_TRY(cm_map_frame_size(params, &route->height, &route->width, error));
    route->height = CM_MAX(route->height, CM_EDGE_HEIGHT),
    route->width = CM_MAX(route->width, CM_EDGE_WIDTH);
    cm_arena *storage = &((cm_object *)route->storage)->arena;
    float *usual = CM_NEW(storage, float, CM_EDGE_SIZE);
    survey->keyframes = CM_NEW(arena, size_t, posed->count);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_arena_check(storage, error));
    average_edges(context->isa, posed, usual);
    route->usual = usual;
    route->view_distance = survey->base ? survey->base->route.view_distance
                                        : measure_view_distance(context->isa, posed, usual);
    double least_progress = KEYFRAME_PROGRESS;
    while ((route->keyframe_count = choose_keyframes(
                posed, least_progress, route, survey->keyframes)) > (size_t)params->keyframes)
        least_progress *= 1.05;

    CM_SCRATCH(scratch);
    const size_t count = route->keyframe_count;
    route->dimensions = cm_code_dimensions(count);
    float *projection = CM_NEW(storage, float, CM_DESCRIPTOR_SIZE * route->dimensions);
    job self = {survey,
                context->isa,
                route,
                cm_arena_alloc(storage, count, route->height * route->width * 3),
                cm_arena_alloc(scratch, count, sizeof *self.edges),
                CM_NEW(storage, float, cm_route_room(route) * route->dimensions)};
    route->pictures = self.pictures, route->projection = projection, route->codes = self.codes;
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(list_frames(survey, storage, route, error));
    cm_parallel_for(context, count, look_at_keyframe, &self);
    CM_TRY(cm_check_cancelled(context, error));
    CM_TRY(fit_projection(&self, projection, error));
    cm_parallel_for(context, count, encode_keyframe, &self);
    return COGMAP_OK;
}
