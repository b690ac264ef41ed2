#include "core/random.h"
#include "support/allocations.h"
#include "worlds.h"

#define ROOM "{extent: [0, 10, 0, 10], shapes: [{box: stone, x: [6, 7], y: [0, 8]}]}"

typedef struct {
    double pose[3], odometry[3];
    uint8_t collided;
} outcome;

static cogmap_agent *make_agent(const cogmap_environment *world, const char *settings)
{
    cogmap_agent *agent;
    ASSERT_OK(cogmap_agent_create(world, test_config(settings), &agent, &test_error));
    return release_later(agent);
}

static cogmap_agent *agent_at(const char *world, const char *settings, cm_pose pose)
{
    cogmap_agent *agent = make_agent(open_world(world, ""), settings);
    ASSERT_OK(cogmap_agent_reset(agent, (double[]){pose.x, pose.y, pose.yaw}, &test_error));
    return agent;
}

static outcome step(cogmap_agent *agent, double ahead, double left, double turn)
{
    outcome made;
    if (cogmap_agent_step(agent, (double[]){ahead, left, turn}, made.pose, made.odometry,
                          &made.collided, 0, 0, NULL, 0, &test_error))
        ck_abort_msg("%s", test_error.message);
    return made;
}

static void assert_near(const double *actual, double x, double y, double angle)
{
    ck_assert_msg(fabs(actual[0] - x) + fabs(actual[1] - y) + fabs(actual[2] - angle) < 1e-6,
                  "(%g, %g, %g)", actual[0], actual[1], actual[2]);
}

TEST(a_step_is_in_the_body_frame_and_shows_what_is_rendered_there)
{
    const cogmap_environment *world = open_world(ROOM, "");
    cogmap_agent *agent = make_agent(world, "");
    ASSERT_OK(cogmap_agent_reset(agent, (double[]){3, 3, CM_PI / 2}, &test_error));
    const outcome made = step(agent, 2, 1, -1);
    assert_near(made.pose, 2, 5, CM_PI / 2 - 1);
    assert_near(made.odometry, 2, 1, -1);
    ck_assert(!made.collided);

    uint8_t pixels[6 * 8 * 3];
    ASSERT_OK(cogmap_agent_step(agent, NULL, NULL, NULL, NULL, 6, 8, pixels, 144, &test_error));
    ck_assert_mem_eq(pixels, render(world, made.pose[0], made.pose[1], made.pose[2], 6, 8), 144);
}

TEST(a_step_ends_at_a_wall_or_slides_along_it)
{
    cogmap_agent *agent = agent_at(ROOM, "agent.radius=0.5", (cm_pose){4.5, 2, 0});
    outcome made = step(agent, 4, 2, 0.5);
    assert_near(made.pose, 5.5, 2.5, 0.5);
    assert_near(made.odometry, 1, 0.5, 0.5);
    ck_assert(made.collided);
    ck_assert(!step(agent, -1, 0, 0).collided); // it is not stuck there

    agent = agent_at(ROOM, "agent.radius=0.5 agent.slide=true", (cm_pose){4.5, 2, 0});
    made = step(agent, 4, 2, 0);
    assert_near(made.pose, 5.5, 4, 0);
    ck_assert(made.collided);
    made = step(agent, 50, -50, 0); // into the corner between the wall and the world's edge
    ck_assert_double_lt(hypot(made.pose[0] - 5.5, made.pose[1] - 0.5), 1e-6);
}

TEST(odometry_runs_on_across_a_seam)
{
    const outcome made = step(agent_at("corridor", "", (cm_pose){89, 2, 0}), 20, 0, 0);
    assert_near(made.pose, 19, 2, 0);
    assert_near(made.odometry, 20, 0, 0);
}

static const char *const bodies[] = {"agent.radius=0.01", "agent.radius=0.01 agent.slide=true",
                                     "agent.radius=0.4", "agent.radius=0.4 agent.slide=true"};

TEST_EACH(no_motion_takes_an_agent_into_or_through_a_solid, CM_COUNT(bodies))
{
    cogmap_agent *agent = make_agent(open_world(maze, ""), bodies[_i]);
    cm_random random = cm_random_seeded(1, "motions", _i);
    outcome last = step(agent, 0, 0, 0);
    int collisions = 0, trespasses = 0;
    for (int i = 0; i < 1500; i++) {
        const outcome made = step(agent, cm_random_between(&random, -2, 6),
                                  cm_random_normal(&random), cm_random_normal(&random));
        collisions += made.collided;
        const double reach = 0.999 * (_i < 2 ? 0.01 : 0.4);
        for (int part = 0; part <= 100; part++) {
            const double share = _i % 2 ? 1 : part / 100.0; // a slide is not straight
            trespasses += is_in_maze_wall(made.pose[0] + reach * cos(part),
                                          made.pose[1] + reach * sin(part)) ||
                          is_in_maze_wall(last.pose[0] + share * (made.pose[0] - last.pose[0]),
                                          last.pose[1] + share * (made.pose[1] - last.pose[1]));
        }
        last = made;
    }
    ck_assert_int_eq(trespasses, 0);
    ck_assert(collisions > 300 && collisions < 1300);
}

TEST(resets_are_seeded_and_spread_over_the_largest_area)
{
    // A wall shuts off the last two columns.
    const cogmap_environment *world =
        open_world("{extent: [0, 7, 0, 4], shapes: [{box: stone, x: [4, 5]}]}", "");
    cogmap_agent *agent = make_agent(world, "seed=5"), *twin = make_agent(world, "seed=5");
    ck_assert_double_ne(step(agent, 0, 0, 0).pose[0],
                        step(make_agent(world, "seed=6"), 0, 0, 0).pose[0]);
    int quadrants[4] = {0};
    for (int i = 0; i < 1000; i++) {
        ASSERT_OK(cogmap_agent_reset(agent, NULL, &test_error));
        ASSERT_OK(cogmap_agent_reset(twin, NULL, &test_error));
        const outcome made = step(agent, 0, 0, 0);
        ck_assert_double_eq(made.pose[2], step(twin, 0, 0, 0).pose[2]);
        ck_assert_double_le(fmax(fabs(made.pose[0] - 2), fabs(made.pose[1] - 2)), 1.75);
        quadrants[2 * (made.pose[0] > 2) + (made.pose[1] > 2)]++;
    }
    for (int i = 0; i < 4; i++)
        ck_assert(quadrants[i] > 180 && quadrants[i] < 320); // five deviations
}

TEST(free_space_is_where_a_disc_fits)
{
    const cogmap_environment *world = open_world(ROOM, "");
    // 0.42 and 0.57 from the wall's corner; in the wall; near and beyond the edge; nowhere.
    const double points[] = {7.3, 8.3, 7.4, 8.4, 6.5, 1, 0.4, 5, -3, 5, NAN, 5, 1e300, 5};
    uint8_t answers[7];
    ASSERT_OK(cogmap_environment_is_free(world, points, 7, 0.5, answers, &test_error));
    ck_assert_mem_eq(answers, ((uint8_t[]){0, 1, 0, 0, 0, 0, 0}), 7);
    ASSERT_OK(cogmap_environment_is_free(world, points, 7, 0, answers, &test_error));
    ck_assert_mem_eq(answers, ((uint8_t[]){1, 1, 0, 1, 0, 0, 0}), 7);
    ASSERT_FAILS(cogmap_environment_is_free(world, points, 7, NAN, answers, &test_error),
                 COGMAP_ERROR_ARGUMENT, "radius");
}

TEST(a_refused_call_leaves_the_agent_where_it_was)
{
    cogmap_agent *agent = agent_at(ROOM, "", (cm_pose){2, 3, 1});
    const double bad[][3] = {{NAN, 0, 0}, {1e256, 0, 0}, {2, 2, INFINITY}};
    for (size_t i = 0; i < CM_COUNT(bad); i++) {
        ASSERT_FAILS(cogmap_agent_step(agent, bad[i], NULL, NULL, NULL, 0, 0, NULL, 0, &test_error),
                     COGMAP_ERROR_ARGUMENT, "must be finite");
        ASSERT_FAILS(cogmap_agent_reset(agent, bad[i], &test_error), COGMAP_ERROR_ARGUMENT,
                     "must be finite");
    }
    ASSERT_FAILS(cogmap_agent_reset(agent, (double[]){5.9, 3, 0}, &test_error),
                 COGMAP_ERROR_ARGUMENT, "from every obstacle");
    ASSERT_FAILS(cogmap_agent_step(agent, (double[]){1, 0, 0}, NULL, NULL, NULL, 2, 2,
                                   (uint8_t[11]){0}, 11, &test_error),
                 COGMAP_ERROR_ARGUMENT, "room for 11");
    assert_near(step(agent, 0, 0, 0).pose, 2, 3, 1);
    ASSERT_FAILS(cogmap_agent_create(open_world(ROOM, ""), test_config("agent.radius=4"), &agent,
                                     &test_error),
                 COGMAP_ERROR_OPTION, "lower agent.radius");
}

static cogmap_status make_and_release(void *world)
{
    cogmap_agent *agent;
    CM_TRY(cogmap_agent_create(world, NULL, &agent, NULL));
    cogmap_agent_release(agent);
    return COGMAP_OK;
}

TEST(only_making_an_agent_allocates)
{
    cogmap_environment *world = open_world(ROOM, "");
    fail_each_allocation(make_and_release, world);
    cogmap_agent *agent = make_agent(world, "");
    uint8_t pixels[12];
    cogmap_status status = COGMAP_OK;
    const size_t before = allocation_count();
    for (int i = 0; i < 10000; i++)
        status |= i % 100 ? cogmap_agent_step(agent, (double[]){1, 0, 0.3}, NULL, NULL, NULL, 2, 2,
                                              pixels, 12, NULL)
                          : cogmap_agent_reset(agent, NULL, NULL);
    ck_assert_uint_eq(allocation_count() - before, 0);
    ck_assert_int_eq(status, COGMAP_OK);
}
