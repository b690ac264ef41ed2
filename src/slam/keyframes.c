#include "slam/keyframes.h"

#include <stdlib.h>

#define KEYFRAME_SHIFT 0.12 // of half the picture
#define FADED_FIT 0.2
#define FIRST_SPEED 0.3 // a frame, in the unit of the image's steps, as is the next
#define LONGEST_GUESS 1
#define STILL_DIFFERENCE 1 // of a byte, on average

void cm_pyramid_of(cm_isa isa, const cogmap_dataset *dataset, size_t frame, cm_pyramid *pyramid)
{
    const cm_frame pixels =
        cm_rgb_frame(cm_dataset_frame(dataset, frame), dataset->height, dataset->width);
    cm_dispatch(isa, cm_build_pyramid)(&pixels, pyramid);
}

size_t cm_cut_into_runs(const cogmap_dataset *dataset, size_t length, cm_arena *arena,
                        cm_range **runs)
{
    *runs = CM_NEW(arena, cm_range, dataset->count / length + dataset->episode_count);
    size_t count = 0;
    for (size_t episode = 0; *runs && episode < dataset->episode_count; episode++) {
        const cm_range frames = cm_dataset_episode(dataset, episode);
        for (size_t first = frames.begin; first + 1 < frames.end; first += length)
            (*runs)[count++] = (cm_range){first, CM_MIN(first + length + 1, frames.end)};
    }
    return count;
}

static bool is_unchanged(const cogmap_dataset *dataset, size_t before, size_t after)
{
    const uint8_t *a = cm_dataset_frame(dataset, before), *b = cm_dataset_frame(dataset, after);
    const size_t size = cm_dataset_frame_size(dataset);
    size_t difference = 0;
    for (size_t i = 0; i < size && difference <= STILL_DIFFERENCE * size; i++)
        difference += (size_t)abs(a[i] - b[i]);
    return difference <= STILL_DIFFERENCE * size;
}

typedef struct {
    cm_isa isa;
    const cm_camera_model *camera;
    cm_pyramid *key, *now;
} tracker;

// Alignment finds only an optimum near its guess, so one that fits poorly is tried from others.
static cm_image_motion retry(const tracker *self, cm_image_motion best, cm_step guess)
{
    if (best.fit > FADED_FIT)
        return best;
    const cm_image_motion other =
        cm_dispatch(self->isa, cm_align_frames)(self->camera, self->key, self->now, guess);
    return other.fit > best.fit ? other : best;
}

// As the last step went, or else by the usual `length` to either side of straight ahead.
static cm_image_motion follow(const tracker *self, cm_step guess, double length)
{
    cm_image_motion best = retry(self, (cm_image_motion){.fit = -INFINITY}, guess);
    for (int side = 1; side >= -1; side -= 2)
        best =
            retry(self, best, (cm_step){length / sqrt(2), side * length / sqrt(2), best.step.turn});
    return best;
}

static cm_step scaled(cm_step step, double factor)
{
    return (cm_step){factor * step.ahead, factor * step.left, factor * step.turn};
}

// After a jerk, the step that follows is a better guess than the one before.
static void retrace(const tracker *self, const cogmap_dataset *dataset, cm_range run,
                    cm_tracked_frame *frames)
{
    cm_step velocity = {NAN, NAN, NAN};
    for (size_t after = run.end - 1, before; after > run.begin; after = before) {
        for (before = after - 1; before > run.begin && !frames[before].is_keyframe;)
            before--;
        cm_image_motion *motion = &frames[after].motion;
        if (motion->fit <= FADED_FIT && motion->shift > 0 && cm_step_is_known(velocity)) {
            cm_pyramid_of(self->isa, dataset, before, self->key);
            cm_pyramid_of(self->isa, dataset, after, self->now);
            *motion = retry(self, *motion, scaled(velocity, (double)(after - before)));
        }
        if (motion->fit > CM_CHANCE_FIT)
            velocity = scaled(motion->step, 1 / (double)(after - before));
    }
}

void cm_track_run(cm_isa isa, const cogmap_dataset *dataset, const cm_camera_model *camera,
                  cm_range run, size_t most_keyframes, cm_tracked_frame *frames)
{
    cm_pyramid pyramids[2];
    tracker self = {isa, camera, &pyramids[0], &pyramids[1]};
    cm_pyramid_of(isa, dataset, run.begin, self.key);
    size_t keyframe = run.begin;
    cm_step offset = {0}, velocity = {NAN, NAN, NAN};
    double speed = FIRST_SPEED;
    for (size_t i = run.begin + 1; i < run.end && most_keyframes > 0; i++) {
        frames[i].is_keyframe = i + 1 == run.end;
        if (is_unchanged(dataset, keyframe, i)) {
            frames[i].motion = (cm_image_motion){.fit = self.key->contrast};
            offset = velocity = (cm_step){0};
            continue;
        }
        cm_pyramid_of(isa, dataset, i, self.now);
        const double elapsed = (double)(i - keyframe);
        const cm_image_motion motion = frames[i].motion =
            follow(&self, cm_step_compose(offset, velocity), fmin(speed * elapsed, LONGEST_GUESS));
        if (motion.fit > CM_CHANCE_FIT)
            velocity = (cm_step){motion.step.ahead / elapsed, motion.step.left / elapsed,
                                 motion.step.turn - offset.turn};
        else
            velocity.turn /= 2;
        if (motion.fit > FADED_FIT)
            speed = (speed + cm_step_distance(velocity)) / 2;
        offset = motion.step;

        // A plain scene cannot fit as well as a rich one, even when nothing has moved.
        if (motion.shift > KEYFRAME_SHIFT || motion.fit < fmin(FADED_FIT, self.key->contrast) ||
            motion.fit < CM_CHANCE_FIT / 2) {
            cm_pyramid *spare = self.key;
            self.key = self.now, self.now = spare;
            keyframe = i;
            offset = (cm_step){0};
            frames[i].is_keyframe = true;
            most_keyframes--;
        }
    }
    retrace(&self, dataset, run, frames);
}
