#include "data/dataset.h"
#include "data/image_motion.h"
#include "support/allocations.h"
#include "support/harness.h"

#define GROUND_UNIT (1.62 / tan(35 * CM_PI / 180)) // the eye's height, at the frame's lower edge

enum {
    FRAMES = 60
};

static cogmap_dataset *forest_walk(void)
{
    cogmap_environment *forest;
    cogmap_dataset *walk;
    ASSERT_OK(cogmap_environment_create(test_context(""), "forest", NULL, &forest, &test_error));
    release_later(forest);
    ASSERT_OK(
        cogmap_environment_walk(forest, test_config("walk.frames=60 seed=5"), &walk, &test_error));
    return release_later(walk);
}

static cm_image_motion align(cm_isa isa, const uint8_t *before, const uint8_t *after, cm_step guess)
{
    cm_pyramid pyramids[2];
    for (size_t i = 0; i < 2; i++) {
        const cm_frame frame = cm_rgb_frame(i ? after : before, 64, 64);
        cm_dispatch(isa, cm_build_pyramid)(&frame, &pyramids[i]);
    }
    return cm_dispatch(isa, cm_align_frames)(&CM_USUAL_CAMERA, &pyramids[0], &pyramids[1], guess);
}

TEST_EACH(most_steps_are_measured_closely_even_as_exposure_changes, test_isa_count())
{
    const cogmap_dataset *walk = forest_walk();
    const size_t allocations = allocation_count();
    size_t close = 0;
    for (size_t i = 1; i < FRAMES; i++) {
        uint8_t darker[64 * 64 * 3];
        for (size_t k = 0; k < sizeof darker; k++)
            darker[k] = (uint8_t)(cm_dataset_frame(walk, i)[k] * 2 / 3);
        const cm_step truth = cm_dataset_step(walk, i);
        const cm_step last = cm_dataset_step(walk, i - 1);
        const cm_step guess = {last.ahead / GROUND_UNIT, last.left / GROUND_UNIT, last.turn};
        const cm_step found = align((cm_isa)_i, cm_dataset_frame(walk, i - 1), darker, guess).step;
        close += hypot(found.ahead * GROUND_UNIT - truth.ahead,
                       found.left * GROUND_UNIT - truth.left) < 0.15 &&
                 fabs(found.turn - truth.turn) < CM_PI / 180;
    }
    ck_assert_uint_eq(allocation_count(), allocations);
    ck_assert_uint_ge(close, FRAMES * 2 / 3);
}

TEST_EACH(the_fit_tells_a_match_from_another_place_or_a_blank, test_isa_count())
{
    const cogmap_dataset *walk = forest_walk();
    const uint8_t *first = cm_dataset_frame(walk, 0), blank[64 * 64 * 3] = {0};
    const cm_step unknown = {NAN, NAN, NAN};
    const cm_image_motion same = align((cm_isa)_i, first, first, unknown);
    ck_assert_double_gt(same.fit, 0.3);
    ck_assert_double_lt(same.shift, 0.01);
    ck_assert_double_lt(align((cm_isa)_i, first, cm_dataset_frame(walk, 40), unknown).fit, 0.13);
    const cm_image_motion nothing = align((cm_isa)_i, blank, blank, unknown);
    ck_assert_double_eq_tol(nothing.fit, 0, 1e-6);
    ck_assert(cm_step_is_known(nothing.step));
}
