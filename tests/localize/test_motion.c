// The step that a map reads from two frames, against the step that was taken.
#include "localize/observer.h"
#include "site.h"

// In blocks. The network learns nothing, and is not needed.
static cm_step visual_step(const cogmap_map *map, const cogmap_dataset *walk, size_t frame)
{
    const size_t size = cm_value_size(map->frames);
    const cm_motion_model *model = &map->site.motion_model;
    cm_appearance views[2];
    for (size_t i = 0; i < 2; i++) {
        views[i] = cm_appearance_create(map, &test_arena);
        cm_take_appearance(map, cm_frame_at(walk, frame - 1 + i),
                           CM_NEW(&test_arena, uint8_t, size), views[i]);
    }
    const cm_frame_pair pair = {cm_measure_change(map->context->isa, map->frames, views[0].picture,
                                                  views[1].picture,
                                                  CM_NEW(&test_arena, float, size)),
                                cm_align_pair(map->context->isa, map->site.focal_length,
                                              &model->steps, views[0].pyramid, views[1].pyramid)};
    cm_motion motion;
    ck_assert(cm_visual_motion(model, 1, &pair, &motion));
    return motion.mean;
}

// A quick turn changes the picture too much for flow, and is no reason to suppose the usual speed.
TEST(a_turn_on_the_spot_is_told_from_a_step_ahead)
{
    enum {
        TURNS = 18
    };
    const char *const slowly = "camera.size=64 walk.frames=400 walk.speed=0.5 walk.turn_rate=15";
    cogmap_dataset *survey = take_walk("forest", slowly), *turning;
    const cogmap_map *map = make_map(survey, NULL, TINY);
    double points[TURNS + 1][3];
    for (size_t i = 0; i <= TURNS; i++)
        cm_pose_store((cm_pose){survey->poses[0], survey->poses[1], 20 * CM_DEGREE * (double)i},
                      points[i]);
    ASSERT_OK(cogmap_environment_follow(open_world("forest"), *points, TURNS + 1, 3, NULL, &turning,
                                        &test_error));
    release_later(turning);
    cm_step sum = {0};
    double ahead = 0, true_ahead = 0;
    for (size_t i = 1; i <= TURNS; i++) {
        const cm_step step = visual_step(map, turning, i);
        sum.ahead += step.ahead, sum.turn += step.turn;
        ahead += visual_step(map, survey, 20 * i).ahead;
        true_ahead += cm_dataset_step(survey, 20 * i).ahead;
    }
    ck_assert_double_eq_tol(ahead / true_ahead, 1, 0.15);
    ck_assert_double_lt(fabs(sum.ahead), true_ahead / 2);
    ck_assert_double_eq_tol(sum.turn / (2 * CM_PI), 1, 0.2);
}

// As in a map of version 0.1 that could not measure its lens.
TEST(with_no_lens_flow_gives_the_turn_even_if_it_misjudges_the_speed)
{
    cm_motion_model model = {.steps = {.mean = {1, 0, 0}, .deviation = {0.01, 0, 0.2}}};
    cm_step_regression *flow = &model.regressions[CM_FLOW_AND_ALIGNMENT];
    *flow = (cm_step_regression){.is_fitted = 1, .errors.deviation = {2, 0, 0.01}};
    flow->weights[CM_ALIGNMENT_CUES][CM_YAW] = 0.1;
    const cm_frame_pair pair = {.change.flow = {3}};
    cm_motion motion;
    ck_assert(cm_visual_motion(&model, 1, &pair, &motion));
    ck_assert_double_eq_tol(motion.mean.turn, 0.3, 1e-9);
    flow->errors.deviation[CM_YAW] = 0.2;
    ck_assert(!cm_visual_motion(&model, 1, &pair, &motion));
}
