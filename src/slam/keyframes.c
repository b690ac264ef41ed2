#include "slam/keyframes.h"

#include <stdlib.h>

#define KEYFRAME_SHIFT 0.12 // of half the picture
#define FADED_FIT 0.2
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

static cm_image_motion follow(cm_isa isa, const cm_camera_model *camera, const cm_pyramid *key,
                              const cm_pyramid *now, cm_step guess)
{
    cm_align_kernel *align = cm_dispatch(isa, cm_align_frames);
    const cm_image_motion near = align(camera, key, now, guess);
    if (near.fit > FADED_FIT)
        return near;
    const cm_image_motion wide = align(camera, key, now, (cm_step){NAN, NAN, NAN});
    return wide.fit > near.fit ? wide : near;
}

void cm_track_run(cm_isa isa, const cogmap_dataset *dataset, const cm_camera_model *camera,
                  cm_range run, size_t most_keyframes, cm_tracked_frame *frames)
{
    cm_pyramid pyramids[2], *key = &pyramids[0], *now = &pyramids[1];
    cm_pyramid_of(isa, dataset, run.begin, key);
    size_t keyframe = run.begin;
    cm_step offset = {0}, velocity = {NAN, NAN, NAN};
    for (size_t i = run.begin + 1; i < run.end && most_keyframes > 0; i++) {
        frames[i].is_keyframe = i + 1 == run.end;
        if (is_unchanged(dataset, keyframe, i)) {
            frames[i].motion = (cm_image_motion){.fit = key->contrast};
            offset = velocity = (cm_step){0};
            continue;
        }
        cm_pyramid_of(isa, dataset, i, now);
        const cm_image_motion motion = frames[i].motion =
            follow(isa, camera, key, now, cm_step_compose(offset, velocity));
        const double elapsed = (double)(i - keyframe);
        if (motion.fit > CM_CHANCE_FIT)
            velocity = (cm_step){motion.step.ahead / elapsed, motion.step.left / elapsed,
                                 motion.step.turn - offset.turn};
        else
            velocity.turn /= 2;
        offset = motion.step;

        // A plain scene cannot fit as well as a rich one, even when nothing has moved.
        if (motion.shift > KEYFRAME_SHIFT || motion.fit < fmin(FADED_FIT, key->contrast) ||
            motion.fit < CM_CHANCE_FIT / 2) {
            cm_pyramid *spare = key;
            key = now, now = spare;
            keyframe = i;
            offset = (cm_step){0};
            frames[i].is_keyframe = true;
            most_keyframes--;
        }
    }
}
