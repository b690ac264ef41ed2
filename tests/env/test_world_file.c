#include "support/allocations.h"
#include "worlds.h"

TEST(the_built_in_worlds_have_their_stated_sizes)
{
    const cogmap_result *forest = describe(open_world("forest", ""));
    ASSERT_VALUES(test_array(forest, "extent", COGMAP_FLOAT64, 4), -20, 20, -30, 35);
    ASSERT_VALUES(test_array(forest, "period", COGMAP_FLOAT64, 2), 0, 0);
    ck_assert_double_eq(test_number(forest, "eye_height"), 1.62);
    const double(*trees)[2] = test_array(forest, "trees", COGMAP_FLOAT64, 2 * 23);
    for (int i = 0; i < 13; i++)
        ck_assert(trees[i][0] > -12 && trees[i][0] < 11 && trees[i][1] > -5 && trees[i][1] < 8);

    const cogmap_result *corridor = describe(open_world("corridor", ""));
    ASSERT_VALUES(test_array(corridor, "period", COGMAP_FLOAT64, 2), 30, 0);
    ASSERT_VALUES(test_array(corridor, "regions.red_2", COGMAP_FLOAT64, 4), 12, 18, 0, 5);
}

TEST(a_built_in_world_as_a_file_or_as_text_is_the_same_world)
{
    const cogmap_environment *built_in = open_world("arena", "");
    const char *source = cm_result_find(describe(built_in), "source")->data;
    const char *like_text = "extent: [1].yaml";
    test_write_file(like_text, source, strlen(source));
    const uint8_t *expected = render(built_in, 1, 2, 3, 20, 20);
    ck_assert_mem_eq(expected, render(open_world(like_text, ""), 1, 2, 3, 20, 20), 1200);
    ck_assert_mem_eq(expected, render(open_world(source, ""), 1, 2, 3, 20, 20), 1200);
}

TEST(a_cylinder_fills_the_cells_whose_centres_are_in_its_sector)
{
    const cogmap_environment *world =
        open_world("{extent: [-9, 9, -9, 9], shapes: "
                   "[{cylinder: stone, x: [-5, 9], y: [-7, 7], arc: [100, 315]}]}",
                   "");
    for (int cell = 0; cell < 18 * 18; cell++) {
        const int column = cell % 18, row = cell / 18;
        const double x = column - 8.5, y = row - 8.5;
        const double bearing = fmod(atan2(y, x - 2) * 180 / CM_PI + 360, 360);
        uint8_t is_free;
        ASSERT_OK(cogmap_environment_is_free(world, (double[]){x, y}, 1, 0, &is_free, &test_error));
        ck_assert(is_free != (hypot(x - 2, y) < 7 && bearing > 100 && bearing < 315.01));
    }
}

TEST(a_tree_seed_moves_the_trees_and_nothing_else)
{
    const cogmap_environment *before = open_world("forest", "seed=9");
    const cogmap_environment *after = open_world("forest", "world.tree_seed=1");
    const cogmap_environment *reseeded = open_world("forest", "world.seed=2");
    const size_t size = 24 * 24 * 3;
    const uint8_t *cave = render(before, 2, -10, -CM_PI / 2, 24, 24);
    ck_assert_mem_eq(cave, render(after, 2, -10, -CM_PI / 2, 24, 24), size);
    ck_assert_mem_ne(cave, render(reseeded, 2, -10, -CM_PI / 2, 24, 24), size);
    ck_assert_double_gt(mean_difference(render(before, 2, -10, CM_PI / 2, 24, 24),
                                        render(after, 2, -10, CM_PI / 2, 24, 24), size),
                        5);
}

TEST(trees_scattered_anywhere_keep_off_the_river)
{
    const cogmap_result *forest = describe(open_world("forest", "world.trees_anywhere=true"));
    const double(*trees)[2] = test_array(forest, "trees", COGMAP_FLOAT64, 2 * 23);
    int outside_their_areas = 0;
    for (int i = 0; i < 23; i++) {
        ck_assert(trees[i][1] < 12 || trees[i][1] > 27);
        outside_their_areas += trees[i][1] < -5;
    }
    ck_assert_int_gt(outside_their_areas, 0);
}

TEST(trees_grow_on_any_soil)
{
    const cogmap_result *arena = describe(open_world("arena", "world.trees_anywhere=true"));
    const double *trees = test_array(arena, "trees", COGMAP_FLOAT64, 2 * 4);
    for (int i = 0; i < 2 * 4; i++)
        ck_assert_double_lt(fabs(trees[i]), 16); // on the sand within the walls
}

#define SMALL "extent: [0, 8, 0, 8]\n"

static const char *const mistakes[][2] = {
    {"ground: grass", "needs an extent"},
    {"extent: [0, 8, 0]", "world.yaml:1: extent must be [x0, x1, y0, y1]"},
    {"extent: [0, 8.5, 0, 8]", "whole numbers"},
    {"extent: [8, 0, 0, 8]", "lower edge before"},
    {"extent: [0, 513, 0, 8]", "at most 512"},
    {SMALL "shape: []", "did you mean \"shapes\""},
    {SMALL "ground: gras", "world.yaml:2: unknown block \"gras\"; did you mean \"grass\""},
    {SMALL "ground: air", "cannot be air"},
    {SMALL "sky: [0, 0, 256]", "0 to 255"},
    {SMALL "blocks: {air: {}}", "air cannot be redefined"},
    {SMALL "blocks: {a: {texture: wool}}", "texture"},
    {SMALL "blocks: {a: {parts: [[0, 2, 0, 1, 0, 1]]}}", "a part must be"},
    {SMALL "blocks: {a: {parts: [1, 2, 3, 4, 5]}}", "at most 4 parts"},
    {SMALL "shapes: [{x: [0, 1]}]", "either box"},
    {SMALL "shapes: [{box: stone, cylinder: air}]", "either box"},
    {SMALL "shapes: [{cylinder: stone, arc: [350, 10]}]", "lower edge before"},
    {SMALL "shapes: [{box: stone, z: [0, 65]}]", "-1 to 64"},
    {SMALL "shapes: [{box: air, z: [-1, 0]}]", "cannot be air"},
    {SMALL "shapes: [{box: stone, x: [50, 51]}]", "outside the extent"},
    {SMALL "shapes: [{box: stone, repeat: 2}]", "needs a step"},
    {SMALL "shapes: [{box: stone, repeat: 9, step: [0, 0, 9]}]", "must stay within"},
    {SMALL "trees: [{count: 30}]", "of 30 trees"},
    {SMALL "trees: [{count: 1}, {count: 4096}]", "at most 4096 trees"},
    {SMALL "regions: {home: 3}", "home must be"},
    {SMALL "walk: {sped: 2}", "speed"},
    {SMALL "walk: {path: rat.csv}", "world.yaml:2: a world cannot name a path"},
    {"extent: [0, 200, 0, 200]\nshapes: [{box: fence_x, z: [0, 2]}]", "visible faces"},
    {"extent: [0, 512, 0, 512]\nshapes: [{box: stone, z: [0, 64], repeat: 99, step: [0, 0, 0]}]",
     "cells in all"},
};

TEST_EACH(a_mistake_is_named, CM_COUNT(mistakes))
{
    test_write_file("world.yaml", mistakes[_i][0], strlen(mistakes[_i][0]));
    cogmap_environment *environment;
    ck_assert_int_ne(
        cogmap_environment_create(test_context(""), "world.yaml", NULL, &environment, &test_error),
        COGMAP_OK);
    ck_assert_msg(strstr(test_error.message, mistakes[_i][1]), "%s", test_error.message);
}

TEST(a_mistake_in_a_text_is_given_its_line)
{
    cogmap_environment *environment;
    ASSERT_FAILS(cogmap_environment_create(test_context(""), SMALL "lighting: dim", NULL,
                                           &environment, &test_error),
                 COGMAP_ERROR_OPTION, "world:2: ");
}

TEST(an_unknown_world_lists_the_known_ones)
{
    cogmap_environment *environment;
    ASSERT_FAILS(
        cogmap_environment_create(test_context(""), "forrest", NULL, &environment, &test_error),
        COGMAP_ERROR_FILE, "forest, corridor, arena");
}

TEST(building_a_world_can_be_cancelled)
{
    cogmap_context *context = test_context("");
    cogmap_environment *environment;
    cogmap_context_cancel(context);
    ck_assert_int_eq(cogmap_environment_create(context, "arena", NULL, &environment, NULL),
                     COGMAP_ERROR_CANCELLED);
}

static cogmap_status use_everything(void *context)
{
    cogmap_environment *world = NULL;
    cogmap_result *description = NULL, *view = NULL;
    cogmap_status status = cogmap_environment_create(context, "world.yaml", NULL, &world, NULL);
    if (status == COGMAP_OK)
        status = cogmap_environment_describe(world, &description, NULL);
    if (status == COGMAP_OK)
        status = cogmap_environment_top_view(world, 1, &view, NULL);
    cogmap_result_release(view);
    cogmap_result_release(description);
    cogmap_environment_release(world);
    return status;
}

TEST(a_failed_allocation_in_a_world_is_an_error)
{
    const char yaml[] =
        "extent: [0, 4, 0, 4]\nwrap: both\nclouds: 0\nregions: {a: [0, 1, 0, 1]}\nwalk: {gaze: 0}";
    test_write_file("world.yaml", yaml, strlen(yaml));
    fail_each_allocation(use_everything, test_context(""));
}
