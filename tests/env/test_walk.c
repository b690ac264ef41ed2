#include "env/environment.h"
#include "env/planner.h"
#include "support/allocations.h"
#include "worlds.h"

#define BLIND " camera.size=1" // for tests of the poses alone

static double step_length(const cogmap_dataset *dataset, size_t frame)
{
    return hypot(dataset->odometry[3 * frame], dataset->odometry[3 * frame + 1]);
}

static const char *const gaits[] = {
    "walk.clearance=0 walk.frames=4000" BLIND,
    "walk.clearance=0 walk.frames=4000 walk.speed=4" BLIND,
    "walk.clearance=0 walk.frames=4000 walk.route=forage" BLIND,
    "walk.clearance=0 walk.frames=4000 walk.route=forage walk.speed=5 walk.turn_rate=3" BLIND,
};

TEST_EACH(no_step_crosses_a_solid, CM_COUNT(gaits))
{
    const cogmap_dataset *dataset = walk(open_world(maze, ""), gaits[_i]);
    int crossings = 0;
    double travelled = 0;
    for (size_t i = 1; i < dataset->count; i++) {
        const double *from = dataset->poses + 3 * (i - 1), *to = from + 3;
        for (int part = 0; part <= 100; part++)
            crossings += is_in_maze_wall(from[0] + (to[0] - from[0]) * part / 100,
                                         from[1] + (to[1] - from[1]) * part / 100);
        travelled += i >= 3000 ? step_length(dataset, i) : 0;
    }
    ck_assert_int_eq(crossings, 0);
    ck_assert_double_gt(travelled, 400); // it has not got stuck
}

TEST(the_search_finds_the_shortest_way_or_ends)
{
    const cm_world *world = &open_world(maze, "")->world;
    cm_occupancy_grid plan;
    cm_planner search;
    ASSERT_OK(cm_occupancy_create(&test_arena, world, 0, &plan, &test_error));
    ASSERT_OK(cm_planner_create(&test_arena, &plan, &search, &test_error));
    ck_assert(!cm_planner_search(&search, (cm_point){1, 1}, 30 * 32 + 2));

    // From one side of the wall at x = 13 to the other: up to y = 12.25, across it and down again.
    ck_assert(cm_planner_search(&search, (cm_point){12.75, 10.25}, 20 * 32 + 28));
    double length = 0;
    for (size_t i = 1; i < search.count; i++)
        length += cm_point_distance(search.points[i - 1], search.points[i]);
    ck_assert_double_eq_tol(length, 2 + 1.5 + 2, 1e-9);
}

TEST(the_forest_walk_is_smooth_and_goes_everywhere)
{
    const cogmap_environment *forest = open_world("forest", "");
    const double(*trees)[2] = test_array(describe(forest), "trees", COGMAP_FLOAT64, 46);
    const cogmap_dataset *dataset = walk(forest, "walk.frames=10000" BLIND);
    bool seen[13][8] = {{false}};
    double sum = 0, squares = 0, sharpest = 0, nearest_tree = INFINITY;
    int places = 0, wet = 0;
    for (size_t i = 1; i < dataset->count; i++) {
        const double x = dataset->poses[3 * i], y = dataset->poses[3 * i + 1];
        bool *place = &seen[(int)(y + 30) / 5][(int)(x + 20) / 5];
        places += !*place;
        *place = true;
        wet += y > 13 && y < 26 && (x < 3 || x > 6);
        for (int tree = 0; tree < 23; tree++)
            nearest_tree =
                fmin(nearest_tree, fmax(fabs(x - trees[tree][0]), fabs(y - trees[tree][1])));
        sum += step_length(dataset, i);
        squares += pow(step_length(dataset, i), 2);
        sharpest = fmax(sharpest, fabs(dataset->odometry[3 * i + 2]));
    }
    ck_assert_int_ge(places, 85); // of 104, of which the river takes 14
    ck_assert_int_eq(wet, 0);
    ck_assert_double_ge(nearest_tree, 1.5);
    ck_assert_double_eq_tol(sum / 1e4, 1, 0.15);
    ck_assert_double_gt(sqrt(squares / 1e4 - pow(sum / 1e4, 2)), 0.2);
    ck_assert_double_le(sharpest, 25 * CM_PI / 180 + 1e-9);
}

TEST(the_corridor_is_walked_one_way_and_odometry_ignores_its_seam)
{
    const cogmap_dataset *dataset = walk(open_world("corridor", ""), "walk.frames=3000" BLIND);
    double x = dataset->poses[0], y = dataset->poses[1], yaw = dataset->poses[2];
    for (size_t i = 1; i < dataset->count; i++) {
        const double *motion = dataset->odometry + 3 * i, *pose = dataset->poses + 3 * i;
        const double onwards = motion[0] * cos(yaw) - motion[1] * sin(yaw);
        x += onwards;
        y += motion[0] * sin(yaw) + motion[1] * cos(yaw);
        yaw += motion[2];
        ck_assert(onwards > 0 && pose[0] >= 0 && pose[0] < 30 && pose[1] >= 1 && pose[1] <= 4);
        ck_assert(fabs(remainder(x - pose[0], 30)) + fabs(y - pose[1]) +
                      fabs(cm_wrap_angle(yaw - dataset->compass[i])) <
                  1e-8);
    }
    ck_assert_double_eq_tol(x / 3000, 1, 0.15);
}

TEST_EACH(rendering_a_logged_pose_gives_its_frame, 2)
{
    const cogmap_environment *world = open_world(_i ? "corridor" : "arena", "");
    const cogmap_dataset *dataset = walk(world, "walk.frames=50 camera.size=[12,20]");
    for (size_t i = 0; i < 50; i++) {
        const double *pose = dataset->poses + 3 * i;
        ck_assert_mem_eq(render(world, pose[0], pose[1], pose[2], 12, 20),
                         cm_dataset_frame(dataset, i), 12 * 20 * 3);
    }
}

#define SHORT "walk.frames=40 walk.episodes=3 camera.size=8 walk.compass_noise=5 "

TEST(a_walk_without_poses_is_otherwise_the_same)
{
    const cogmap_environment *world = open_world(maze, "");
    const cogmap_dataset *posed = walk(world, SHORT "seed=3");
    const cogmap_dataset *other = walk(world, SHORT "seed=4");
    const cogmap_dataset *bare = walk(world, SHORT "seed=3 walk.poses=false");
    ck_assert_ptr_null(bare->poses);
    ck_assert_mem_eq(posed->frames, bare->frames, 40 * 8 * 8 * 3);
    ck_assert_mem_eq(posed->odometry, bare->odometry, sizeof(double[40][3]));
    ck_assert_mem_eq(posed->compass, bare->compass, sizeof(double[40]));
    ck_assert_mem_ne(posed->poses, other->poses, sizeof(double[3]));
    ck_assert_mem_eq(bare->episode_starts, ((int64_t[]){0, 13, 26}), sizeof(int64_t[3]));
    ck_assert_double_eq(step_length(bare, 13), 0);
}

TEST(the_world_and_the_walk_are_seeded_apart)
{
    const cogmap_environment *world = open_world(maze, "seed=1");
    const cogmap_dataset *first = walk(world, SHORT "seed=3");
    const cogmap_dataset *repainted = walk(open_world(maze, "world.seed=9"), SHORT "seed=3");
    ck_assert_mem_eq(first->poses, repainted->poses, sizeof(double[40][3]));
    ck_assert_mem_ne(first->frames, repainted->frames, 40 * 8 * 8 * 3);

    const cogmap_environment *reseeded = open_world(maze, "seed=2");
    walk(reseeded, SHORT "seed=4");
    ck_assert_mem_eq(first->frames, walk(reseeded, SHORT "seed=3")->frames, 40 * 8 * 8 * 3);
}

TEST(noise_has_its_stated_size_and_leaves_the_walk_alone)
{
    const cogmap_environment *world = open_world("corridor", "");
    const cogmap_dataset *clean = walk(world, "walk.frames=4000" BLIND);
    const cogmap_dataset *noisy = walk(world, "walk.frames=4000 walk.odometry_noise=0.2 "
                                              "walk.turn_noise=2 walk.compass_noise=15" BLIND);
    ck_assert_mem_eq(clean->poses, noisy->poses, sizeof(double[4000][3]));
    double stretch = 0, turn = 0, compass = 0;
    for (size_t i = 1; i < 4000; i++) {
        stretch += pow(step_length(noisy, i) / step_length(clean, i) - 1, 2);
        turn += pow(noisy->odometry[3 * i + 2] - clean->odometry[3 * i + 2], 2);
        compass += pow(cm_wrap_angle(noisy->compass[i] - clean->poses[3 * i + 2]), 2);
    }
    ck_assert_double_eq_tol(sqrt(stretch / 4000), 0.2, 0.01);
    ck_assert_double_eq_tol(sqrt(turn / 4000) * 180 / CM_PI, 2, 0.1);
    ck_assert_double_eq_tol(sqrt(compass / 4000) * 180 / CM_PI, 15, 0.7);
}

TEST(foraging_covers_the_arena_evenly)
{
    const cogmap_dataset *dataset = walk(open_world("arena", ""), "walk.frames=20000" BLIND);
    int visits[64] = {0};
    for (size_t i = 0; i < dataset->count; i++)
        visits[(int)(dataset->poses[3 * i] + 16) / 4 * 8 +
               (int)(dataset->poses[3 * i + 1] + 16) / 4]++;
    for (int bin = 0; bin < 64; bin++)
        ck_assert_msg(visits[bin] > 20000 / 64 / 3 && visits[bin] < 20000 / 64 * 3, "bin %d has %d",
                      bin, visits[bin]);
}

TEST(foraging_covers_the_cylinder_evenly_and_stays_within_it)
{
    const cogmap_dataset *dataset = walk(open_world("cylinder", ""), "walk.frames=20000" BLIND);
    int visits[2][8] = {{0}}; // two rings of equal area, in eight sectors
    double farthest = 0;
    for (size_t i = 0; i < dataset->count; i++) {
        const cm_pose pose = cm_dataset_pose(dataset, i);
        farthest = fmax(farthest, hypot(pose.x, pose.y));
        visits[hypot(pose.x, pose.y) > 11.2 / sqrt(2)]
              [(int)(atan2(pose.y, pose.x) * 4 / CM_PI + 8) % 8]++;
    }
    ck_assert(farthest > 11 && farthest < 12);
    for (int bin = 0; bin < 16; bin++)
        ck_assert(visits[bin / 8][bin % 8] > 20000 / 16 / 2 &&
                  visits[bin / 8][bin % 8] < 20000 / 8);
}

TEST(impossible_walks_are_refused)
{
    const char *const cases[][2] = {{"walk.clearance=8", "walk.clearance"},
                                    {"walk.route=one_way", "a world that wraps"},
                                    {"walk.frames=2 walk.episodes=3", "walk.episodes"}};
    const cogmap_environment *world = open_world(maze, "");
    cogmap_dataset *dataset;
    for (size_t i = 0; i < CM_COUNT(cases); i++)
        ASSERT_FAILS(
            cogmap_environment_walk(world, test_config(cases[i][0]), &dataset, &test_error),
            COGMAP_ERROR_OPTION, cases[i][1]);
}

typedef struct {
    const cogmap_environment *world;
    const cogmap_config *config;
} walk_request;

static cogmap_status walk_and_follow(void *state)
{
    const walk_request *request = state;
    cogmap_dataset *dataset;
    CM_TRY(cogmap_environment_walk(request->world, request->config, &dataset, NULL));
    cogmap_dataset_release(dataset);
    CM_TRY(cogmap_environment_follow(request->world, (double[]){1, 1, 9, 1}, 2, 2, request->config,
                                     &dataset, NULL));
    cogmap_dataset_release(dataset);
    return COGMAP_OK;
}

TEST(a_failed_allocation_in_a_walk_is_an_error)
{
    walk_request request = {open_world(maze, ""),
                            test_config("walk.frames=3 walk.resample=true" BLIND)};
    fail_each_allocation(walk_and_follow, &request);
}
