#include "core/random.h"
#include "localize/modes.h"
#include "support/harness.h"

static cm_lattice wrapping_lattice(void)
{
    return cm_lattice_of((double[]){100, -50}, 2.3, 1, (double[]){30, 0}, 12);
}

TEST(a_poses_code_reads_back_as_that_pose_with_no_doubt)
{
    const cm_lattice lattice = wrapping_lattice();
    cm_random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        const cm_pose pose = {cm_random_between(&random, 100, 130),
                              cm_random_between(&random, -99, 99),
                              cm_random_between(&random, -CM_PI, CM_PI)};
        double misread[3];
        cm_node corners[CM_CORNERS];
        cm_lattice_corners(&lattice, cm_to_local(&lattice, pose), corners);
        const cm_modes modes = cm_modes_of_code(&lattice, corners, CM_CORNERS, 1.5);
        ck_assert_uint_eq(modes.count, 1);
        ck_assert_double_eq_tol(modes.modes[0].probability, 1, 1e-6);
        cm_step_store(cm_pose_between(pose, cm_from_local(&lattice, modes.modes[0].mean)), misread);
        for (size_t axis = 0; axis < 3; axis++) {
            ck_assert_double_eq_tol(misread[axis], 0, 1e-5);
            ck_assert_double_lt(modes.modes[0].covariance[axis][axis], 1e-6);
        }
    }
}

TEST(two_distant_poses_are_two_modes_with_the_likelier_first)
{
    const cm_lattice lattice = wrapping_lattice();
    cm_node nodes[2 * CM_CORNERS];
    cm_lattice_corners(&lattice, (cm_pose){1, 1, 0}, nodes);
    cm_lattice_corners(&lattice, (cm_pose){6.5, 1.5, 2}, nodes + CM_CORNERS);
    for (size_t i = 0; i < CM_COUNT(nodes); i++)
        nodes[i].weight *= i < CM_CORNERS ? 0.3F : 0.6F;
    const cm_modes modes = cm_modes_of_code(&lattice, nodes, CM_COUNT(nodes), 1.5);
    ck_assert_uint_eq(modes.count, 2);
    ck_assert_double_eq_tol(modes.modes[0].probability, 0.6, 1e-6);
    ck_assert_double_eq_tol(modes.modes[0].mean.x, 6.5, 1e-5);
    ck_assert_double_eq_tol(modes.modes[1].probability, 0.3, 1e-6);
}

TEST(modes_combine_and_compare_the_short_way_round)
{
    const cm_lattice lattice = wrapping_lattice();
    cm_mode a = {.probability = 0.1, .mean = {0, 0, 3}},
            b = {.probability = 0.3, .mean = {0, 2, -3}};
    cm_mode_widen(&a, 1, 0.1);
    cm_mode_widen(&b, 1, 0.1);
    const double turn = 2 * CM_PI - 6;
    ck_assert_double_eq_tol(cm_mode_distance(&lattice, &a, &b), 4 / 2. + turn * turn / 0.02, 1e-9);
    cm_mode_absorb(&lattice, &a, &b);
    ck_assert_double_eq_tol(a.mean.y, 1.5, 1e-12);
    ck_assert_double_eq_tol(a.mean.yaw, 3 + 0.75 * turn, 1e-12);
    ck_assert_double_eq_tol(a.covariance[1][1], 1 + 0.25 * 0.75 * 4, 1e-12);
    ck_assert_double_eq_tol(a.covariance[1][CM_YAW], 0.25 * 0.75 * 2 * turn, 1e-12);
}

TEST(a_full_set_adds_to_old_nodes_and_refuses_new_ones)
{
    cm_node_set set = cm_node_set_create(&test_arena, 100);
    for (int i = 0; i < 200; i++)
        ck_assert(cm_node_set_add(&set, (cm_node){{(float)(i % 100 - 50), 7, 1}, (float)i}));
    ck_assert(!cm_node_set_add(&set, (cm_node){{0, 8, 1}, 1}));
    ck_assert_ptr_null(cm_node_set_find(&set, &(cm_node){{0, 8, 1}, 0}));
    ck_assert_float_eq(cm_node_set_find(&set, &(cm_node){{-47, 7, 1}, 0})->weight, 3 + 103);
}
