#include "env/environment.h"
#include "worlds.h"

// Glowing blocks keep their colour whatever the light, and only this one has no green.
#define RED_BLOCK "blocks: {red: {colour: [255, 0, 0], light: 1}}\nclouds: 0\n"

static bool is_red(const uint8_t *pixel)
{
    return pixel[0] > 200 && pixel[1] < 40;
}

TEST(a_wall_lies_where_a_pinhole_camera_puts_it)
{
    // With 90 degrees over 400 rows, a block is 200 / 4 = 50 pixels at this depth.
    const cogmap_environment *world =
        open_world("extent: [-8, 8, -8, 8]\nfield_of_view: 90\neye_height: 1\n" RED_BLOCK
                   "shapes: [{box: red, x: [4, 5], y: [0, 2], z: [0, 3]}]",
                   "");
    const uint8_t *pixels = render(world, 0, 0, 0, 400, 300);
    for (int row = 0; row < 400; row++)
        for (int column = 0; column < 300; column++)
            ck_assert_msg(is_red(pixels + 3 * (row * 300 + column)) ==
                              (row >= 100 && row < 250 && column >= 50 && column < 150),
                          "row %d, column %d", row, column);
}

TEST(yaw_turns_counter_clockwise_from_x)
{
    const cogmap_environment *world =
        open_world("extent: [-8, 8, -8, 8]\n" RED_BLOCK
                   "shapes: [{box: red, x: [-1, 1], y: [4, 5], z: [0, 4]}]",
                   "");
    for (int quarter = 0; quarter < 4; quarter++)
        ck_assert(is_red(render(world, 0, 0, quarter * CM_PI / 2, 9, 9) + 3 * 40) ==
                  (quarter == 1));
    ck_assert(is_red(render(world, 0, -40, CM_PI / 2, 99, 99) + 3 * (49 * 99 + 49)));
}

// Whether a ray meets any block, by testing every one of them.
static bool ray_meets_block(const cm_world *world, const double *eye, const double *direction)
{
    static const cm_bounds cube = {{0, 0, 0}, {1, 1, 1}};
    for (int cell = 0; cell < 8 * 8 * 5; cell++) {
        const int at[3] = {cell % 8, cell / 8 % 8, cell / 64};
        const cm_block *block =
            cm_world_block(world, at[0] + CM_WORLD_MARGIN, at[1] + CM_WORLD_MARGIN, at[2]);
        for (size_t part = 0; block != world->blocks && part < CM_MAX(block->part_count, 1);
             part++) {
            const cm_bounds *box = block->part_count ? &block->parts[part] : &cube;
            double near = 0, far = INFINITY;
            for (int axis = 0; axis < 3; axis++) {
                const double a = (at[axis] + (double)box->low[axis] - eye[axis]) / direction[axis];
                const double b = (at[axis] + (double)box->high[axis] - eye[axis]) / direction[axis];
                near = fmax(near, fmin(a, b));
                far = fmin(far, fmax(a, b));
            }
            if (near <= far)
                return true;
        }
    }
    return false;
}

TEST_EACH(outlines_match_a_plain_ray_tracer, 3)
{
    if (_i >= test_isa_count())
        return;
    cm_random random = cm_random_seeded(1, "outlines", 0);
    cm_text yaml = {.arena = &test_arena};
    cm_text_printf(&yaml, "extent: [0, 8, 0, 8]\nclouds: 0\nsky: [0, 0, 0]\nhorizon: [0, 0, 0]\n"
                          "ground: black\nblocks:\n  black: {colour: [0, 0, 0]}\n"
                          "  cube: {colour: [200, 0, 0], light: 1}\n"
                          "  frame: {colour: [200, 0, 0], light: 1, parts: "
                          "[[0.2, 0.4, 0, 1, 0.5, 0.7], [0.6, 0.9, 0.1, 0.3, 0, 1]]}\nshapes:\n");
    for (int i = 0; i < 40; i++) {
        const size_t x = cm_random_below(&random, 8), y = cm_random_below(&random, 7) + 1;
        const size_t z = cm_random_below(&random, 5);
        cm_text_printf(&yaml, "  - {box: %s, x: [%zu, %zu], y: [%zu, %zu], z: [%zu, %zu]}\n",
                       i % 2 ? "cube" : "frame", x, x + 1, y, y + 1, z, z + 1);
    }
    const cogmap_environment *world = open_world_on(test_isa_context(_i, 1), yaml.data, "");

    int wrong = 0, hits = 0;
    for (int view = 0; view < 8; view++) {
        const int height = 9 + 3 * view, width = 30 - 2 * view;
        const double eye[3] = {cm_random_between(&random, 0, 8), cm_random_between(&random, -3, 1),
                               1.62};
        const double yaw = cm_random_between(&random, 0.8, 2.3),
                     pitch = tan(35 * CM_PI / 180) / height;
        const uint8_t *pixels = render(world, eye[0], eye[1], yaw, height, width);
        for (int pixel = 0; pixel < height * width; pixel++) {
            int covered = 0;
            for (int sample = 0; sample < 4; sample++) {
                const int column = pixel % width * 2 + sample % 2,
                          row = pixel / width * 2 + sample / 2;
                const double right = (column + 0.5 - width) * pitch;
                const double direction[3] = {cos(yaw) + right * sin(yaw),
                                             sin(yaw) - right * cos(yaw),
                                             (height - row - 0.5) * pitch};
                covered += ray_meets_block(&world->world, eye, direction);
            }
            hits += covered;
            wrong += fabs(pixels[3 * pixel] - 50.0 * covered) > 5;
        }
    }
    ck_assert_int_gt(hits, 2000);
    ck_assert_int_le(wrong, 1); // a ray may graze an edge
}

TEST(instruction_sets_and_threads_agree)
{
    const char *settings = "walk.frames=12 camera.size=[37,50]";
    const size_t size = 12 * 37 * 50 * 3;
    const cogmap_dataset *plain =
        walk(open_world_on(test_isa_context(0, 1), "forest", ""), settings);
    for (int isa = 0; isa < test_isa_count(); isa++) {
        const cogmap_dataset *fast =
            walk(open_world_on(test_isa_context(isa, 3), "forest", ""), settings);
        ck_assert_double_le(mean_difference(plain->frames, fast->frames, size), isa ? 0.02 : 0);
    }
}

TEST(distant_texture_does_not_shimmer)
{
    const cogmap_environment *world = open_world("extent: [0, 60, 0, 60]\nground: stone", "");
    const uint8_t *first = render(world, 5.3, 5.4, 0.7, 64, 64);
    const uint8_t *second = render(world, 5.5, 5.55, 0.7, 64, 64);
    const size_t row = 64 * 3, far = 32 * row, near = 60 * row;
    ck_assert_double_lt(mean_difference(first + far, second + far, 4 * row), 2);
    ck_assert_double_gt(mean_difference(first + near, second + near, 4 * row), 6);
}

TEST(one_frame_cannot_tell_the_red_rooms_apart)
{
    const cogmap_environment *corridor = open_world("corridor", "");
    cm_random random = cm_random_seeded(2, "poses", 0);
    const size_t size = 32 * 32 * 3;
    for (int i = 0; i < 200; i++) {
        const double x = (double)(1 + cm_random_below(&random, 6 * 1024 - 1)) / 1024;
        const double y = cm_random_between(&random, 0.1, 4.9),
                     yaw = cm_random_between(&random, -4, 4);
        const uint8_t *red = render(corridor, x, y, yaw, 32, 32);
        ck_assert_mem_eq(red, render(corridor, x + 12, y, yaw, 32, 32), size);
        ck_assert_mem_eq(red, render(corridor, x - 90, y, yaw, 32, 32), size);
        ck_assert_double_gt(mean_difference(red, render(corridor, x + 6, y, yaw, 32, 32), size),
                            10);
    }
}

TEST(a_roof_casts_shade_and_a_lamp_lifts_it)
{
#define ROOFED                                                                                   \
    "extent: [0, 30, 0, 30]\nground: tiles\nshapes:\n- {box: stone, x: [0, 30], y: [0, 30], z: " \
    "[3, 4]}\n"
    const size_t underfoot = 3 * (15 * 16 + 8);
    const int open = render(open_world("extent: [0, 30, 0, 30]\nground: tiles", ""), 13, 15, 0, 16,
                            16)[underfoot];
    const int shaded = render(open_world(ROOFED, ""), 13, 15, 0, 16, 16)[underfoot];
    const int lit =
        render(open_world(ROOFED "- {box: lamp, x: [15, 16], y: [15, 16], z: [3, 4]}", ""), 13, 15,
               0, 16, 16)[underfoot];
    ck_assert_int_lt(3 * shaded, open);
    ck_assert_int_gt(lit, 2 * shaded);
}

// Every texture on a wall and on the floor, under a roof with a lamp, turned about (0, 0).
static const cogmap_environment *turned_world(const char *lighting, int quarters)
{
    static const char *const blocks[] = {"grass",  "stone",  "leaves", "water", "log",
                                         "planks", "bricks", "tiles",  "lamp",  "torch"};
    cm_text yaml = {.arena = &test_arena};
    cm_text_printf(&yaml, "extent: [-6, 6, -6, 6]\nlighting: %s\nshapes:\n", lighting);
    cm_random random = cm_random_seeded(3, "turned", 0);
    for (int i = 0; i < 60; i++) {
        int x = (int)cm_random_below(&random, 12) - 6, y = (int)cm_random_below(&random, 12) - 6;
        for (int turn = 0; turn < quarters; turn++) {
            const int turned = -1 - y;
            y = x;
            x = turned;
        }
        const int z = (int)cm_random_below(&random, 5) - 1;
        cm_text_printf(&yaml, "- {box: %s, x: [%d, %d], y: [%d, %d], z: [%d, %d]}\n",
                       blocks[i % 10], x, x + 1, y, y + 1, z, z + 1);
    }
    cm_text_printf(&yaml,
                   "- {cylinder: bricks, x: [-3, 3], y: [-3, 3], z: [3, 4], arc: [%d, %d]}\n",
                   90 * quarters, 90 * quarters + 45);
    return open_world(yaml.data, "");
}

TEST_EACH(under_even_lighting_a_rotated_world_is_a_rotated_picture, 3)
{
    const int quarters = _i + 1;
    const cm_pose turn = {0, 0, quarters * CM_PI / 2};
    double differences[2] = {0};
    for (int sunny = 0; sunny < 2; sunny++) {
        const cogmap_environment *world = turned_world(sunny ? "sun" : "even", 0);
        const cogmap_environment *turned = turned_world(sunny ? "sun" : "even", quarters);
        for (int i = 0; i < 20; i++) {
            const cm_step at = {5 * cos(i + 0.3), 4 * sin(2.3 * i + 1), 0.7 * i + 0.1};
            const cm_pose to = cm_pose_compose(turn, at);
            differences[sunny] +=
                mean_difference(render(world, at.ahead, at.left, at.turn, 32, 32),
                                render(turned, to.x, to.y, to.yaw, 32, 32), 3072) /
                20;
        }
    }
    ck_assert_double_lt(differences[0], 0.01); // a rounded byte here and there
    ck_assert_double_gt(differences[1], 5);
}

TEST(the_top_view_has_y_up_and_takes_off_the_roof)
{
    const cogmap_environment *world =
        open_world("extent: [10, 16, -2, 2]\nroof: 3\n" RED_BLOCK
                   "shapes: [{box: red, x: [14, 16], y: [1, 2]}, {box: stone, z: [3, 4]}]",
                   "");
    cogmap_result *view;
    ASSERT_OK(cogmap_environment_top_view(world, 3, &view, &test_error));
    const uint8_t *image = test_array(release_later(view), "image", COGMAP_UINT8, 18 * 24 * 3);
    ASSERT_VALUES(test_array(view, "extent", COGMAP_FLOAT64, 4), 9, 17, -3, 3);
    for (int row = 0; row < 18; row++)
        for (int column = 0; column < 24; column++)
            ck_assert(is_red(image + 3 * (row * 24 + column)) ==
                      (row / 3 == 1 && column >= 15 && column < 21));
    ASSERT_FAILS(cogmap_environment_top_view(world, 0, &view, &test_error), COGMAP_ERROR_ARGUMENT,
                 "from 1 to");
}

TEST(any_finite_pose_can_be_drawn)
{
    const cogmap_environment *worlds[] = {open_world("arena", ""),
                                          open_world("extent: [0, 1, 0, 1]\nwrap: both", "")};
    const double poses[][3] = {
        {1e6, -1e6, 1e300}, {16.5, 0, 0}, {-1e-30, 16, CM_PI / 2}, {300, 0, CM_PI}};
    for (size_t i = 0; i < 2 * CM_COUNT(poses); i++) {
        const double *pose = poses[i / 2];
        const uint8_t *pixel = render(worlds[i % 2], pose[0], pose[1], pose[2], 1 + i, 1);
        ck_assert_int_gt(pixel[0] + pixel[1] + pixel[2], 0);
    }
}

TEST(bad_poses_and_sizes_are_refused)
{
    cogmap_context *context = test_context("");
    const cogmap_environment *world = open_world_on(context, "corridor", "");
    const double poses[] = {1, 1, 0, 1, NAN, 0};
    uint8_t pixels[24];
    ASSERT_FAILS(cogmap_environment_render(world, poses, 2, 2, 2, pixels, 24, &test_error),
                 COGMAP_ERROR_ARGUMENT, "pose 1");
    ASSERT_FAILS(cogmap_environment_render(world, poses, 1, 2, 2, pixels, 11, &test_error),
                 COGMAP_ERROR_ARGUMENT, "room for 11");
    ASSERT_FAILS(cogmap_environment_render(world, poses, 1, 0, 2, pixels, 0, &test_error),
                 COGMAP_ERROR_ARGUMENT, "sides");
    ASSERT_FAILS(cogmap_environment_render(world, NULL, 1, 2, 2, pixels, 12, &test_error),
                 COGMAP_ERROR_ARGUMENT, "poses is NULL");
    cogmap_context_cancel(context);
    ASSERT_FAILS(cogmap_environment_render(world, poses, 1, 2, 2, pixels, 12, &test_error),
                 COGMAP_ERROR_CANCELLED, "");
}
