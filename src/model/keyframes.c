// While a camera moves, time measures its way better than the change of view does, which mostly
// shows turns and what is near. So the view only finds pauses, and the pace over a long stretch.
#include "model/keyframes.h"

#include "core/random.h"
#include "model/colours.h"

enum {
    SIDE = 8, // coarse enough to average a sensor's noise away
    VALUES = SIDE * SIDE * 3,
    SAMPLES = 64,
    LAG = 8,         // keyframes, after which the view should be a new one
    STRETCH = 512,   // keyframes over which a pace is measured
    SAME_PACE = 64,  // keyframes that are taken before it is measured again
    FEWEST_KEPT = 64 // of an episode, however slow
};

// Shares of the squared difference between two frames taken at random.
static const double no_change = 0.003, new_view = 0.65;

typedef uint8_t thumbnail[VALUES];

typedef struct {
    const thumbnail *pictures;
    double usual; // the squared difference
    cm_keyframes *kept;
} selection;

// About its mean, so that a flicker of the exposure is no change.
static double squared_difference(const selection *s, size_t a, size_t b)
{
    int32_t sum = 0, squares = 0;
    for (size_t i = 0; i < VALUES; i++) {
        const int16_t difference = (int16_t)(s->pictures[a][i] - s->pictures[b][i]);
        sum += difference;
        squares += difference * difference;
    }
    return squares - (double)sum * sum / VALUES;
}

static double usual_difference(const selection *s)
{
    cm_random random = cm_random_seeded(0, "keyframes", 0);
    double sum = 0;
    for (size_t i = 0; i < SAMPLES * SAMPLES; i++) {
        const size_t frame = s->kept->frames[cm_random_below(&random, s->kept->count)];
        sum +=
            squared_difference(s, frame, s->kept->frames[cm_random_below(&random, s->kept->count)]);
    }
    return sum / (SAMPLES * SAMPLES);
}

static void drop_pauses(const selection *s, const cogmap_dataset *dataset)
{
    cm_keyframes *kept = s->kept;
    kept->count = 0;
    for (size_t i = 0; i < dataset->episode_count; i++) {
        const cm_range episode = cm_dataset_episode(dataset, i);
        kept->episodes[i].begin = kept->count;
        for (size_t frame = episode.begin; frame < episode.end; frame++)
            if (frame == episode.begin ||
                squared_difference(s, frame, kept->frames[kept->count - 1]) > no_change * s->usual)
                kept->frames[kept->count++] = frame;
        kept->episodes[i].end = kept->count;
    }
}

// The least stride at which, around frames[at], the view is mostly new after LAG strides.
static size_t measure_stride(const selection *s, const size_t *frames, size_t count, size_t at)
{
    size_t stride = 1;
    for (; (stride + 1) * FEWEST_KEPT <= count; stride += 1 + stride / 4) {
        const size_t span = CM_MIN(STRETCH * stride, count - LAG * stride);
        const size_t first = CM_MIN(at - CM_MIN(at, span / 2), count - LAG * stride - span);
        size_t changed = 0;
        for (size_t i = 0; i < SAMPLES; i++) {
            const size_t *frame = frames + first + i * span / SAMPLES;
            changed += squared_difference(s, frame[0], frame[LAG * stride]) > new_view * s->usual;
        }
        if (2 * changed >= SAMPLES)
            break;
    }
    return stride;
}

static void thin_out(const selection *s, const size_t *moving, size_t episodes, size_t fixed_stride)
{
    cm_keyframes *kept = s->kept;
    kept->count = 0;
    for (cm_range *episode = kept->episodes; episode < kept->episodes + episodes; episode++) {
        const size_t *frames = moving + episode->begin, count = episode->end - episode->begin;
        episode->begin = kept->count;
        for (size_t at = 0, stride = fixed_stride; at < count; at += stride) {
            if (!fixed_stride && (kept->count - episode->begin) % SAME_PACE == 0)
                stride = measure_stride(s, frames, count, at);
            kept->frames[kept->count++] = frames[at];
        }
        episode->end = kept->count;
    }
}

cogmap_status cm_choose_keyframes(cogmap_context *context, const cogmap_dataset *dataset,
                                  size_t stride, cm_arena *arena, cm_keyframes *keyframes,
                                  cogmap_error *error)
{
    CM_SCRATCH(scratch);
    uint8_t *pictures = cm_arena_alloc(scratch, dataset->count, sizeof(thumbnail));
    keyframes->frames = CM_NEW(arena, size_t, dataset->count + 1);
    keyframes->episodes = CM_NEW(arena, cm_range, dataset->episode_count);
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(cm_arena_check(arena, error));
    const cm_frame first = cm_frame_at(dataset, 0);
    CM_TRY(cm_resize_frames(context, &first, dataset->count, pictures, SIDE, SIDE, error));

    // A long pause makes random frames look alike, so each round measures among the last one's.
    selection s = {(const thumbnail *)pictures, .kept = keyframes};
    for (size_t round = 0; round < 3; round++) {
        drop_pauses(&s, dataset);
        s.usual = usual_difference(&s);
    }
    const size_t *moving =
        cm_arena_copy(scratch, keyframes->frames, keyframes->count, sizeof *moving);
    CM_TRY(cm_arena_check(scratch, error));
    thin_out(&s, moving, dataset->episode_count, stride);
    keyframes->frames[keyframes->count] = dataset->count;
    return COGMAP_OK;
}
