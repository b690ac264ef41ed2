// Known paths, written in every convention and read back: as stated, and as the errors advise.
#include "core/random.h"
#include "data/check.h"
#include "data/samples.h"
#include "data/vec3.h"

enum {
    ROWS = 150,
    SEEDS = 8,
    DRAWS = 40 // of conventions, for each seed
};

static const char *const axis_names[] = {"x", "y", "z", "-x", "-y", "-z"};

// A vehicle that winds about, at a changing speed, somewhere near the origin.
static cm_pose *drive(cm_random *random)
{
    cm_pose *path = CM_NEW(&test_arena, cm_pose, ROWS);
    path[0] = (cm_pose){5 * cm_random_normal(random), 5 * cm_random_normal(random),
                        cm_random_between(random, -3, 3)};
    const double phase = cm_random_between(random, 0, 6),
                 bias = cm_random_between(random, -0.04, 0.04);
    for (int i = 1; i < ROWS; i++) {
        const double turn = bias + 0.12 * sin(phase + i / 11.0) + 0.02 * cm_random_normal(random);
        const double length = 0.3 + 0.15 * sin(i / 7.0);
        path[i] = cm_pose_compose(path[i - 1], (cm_step){length, length * turn / 2, turn});
    }
    return path;
}

// Each step is the truth's, so the two differ by a rigid motion; or with `may_mirror` a reflection.
static void assert_same_path(const double *read, const cm_pose *truth, size_t count,
                             bool may_mirror, const char *what)
{
    double worst[2] = {0};
    for (size_t i = 1; i < count; i++) {
        const cm_step a = cm_pose_between(cm_pose_from(read), cm_pose_from(read + 3 * i)),
                      b = cm_pose_between(truth[0], truth[i]);
        if (!cm_step_is_known(a))
            ck_abort_msg("%s: row %zu is not known", what, i);
        for (int side = 0; side < 2; side++) {
            const double sign = 1 - 2 * side;
            worst[side] = fmax(worst[side], hypot(a.ahead - b.ahead, sign * a.left - b.left) /
                                                    (1 + hypot(b.ahead, b.left)) +
                                                fabs(cm_wrap_angle(sign * a.turn - b.turn)));
        }
    }
    ck_assert_msg(worst[0] < 0.02 || (may_mirror && worst[1] < 0.02), "%s: out by %g", what,
                  worst[0]);
}

static const double *poses_as_advised(const char *text, const char **taken)
{
    cogmap_result *poses;
    *taken = try_poses("", text, &poses) == COGMAP_OK ? "" : advice();
    return poses_of(*taken, text, ROWS);
}

typedef struct {
    size_t up, forward, roof; // the last is the body's axis that points up
    size_t form, transform;
    bool is_left, is_w_first, is_tilted;
} convention;

static cm_vec3 axis(size_t index)
{
    cm_vec3 vector = {{0}};
    vector.v[index % 3] = index < 3 ? 1 : -1;
    return vector;
}

static cm_vec3 combine(const cm_vec3 basis[3], double a, double b, double c)
{
    return cm_plus3(cm_plus3(cm_scaled3(a, basis[0]), b, basis[1]), c, basis[2]);
}

static void to_quaternion(double r[3][3], double q[4])
{
    const double products[4][4] = {
        {1 + r[0][0] - r[1][1] - r[2][2], r[0][1] + r[1][0], r[0][2] + r[2][0], r[2][1] - r[1][2]},
        {r[0][1] + r[1][0], 1 - r[0][0] + r[1][1] - r[2][2], r[1][2] + r[2][1], r[0][2] - r[2][0]},
        {r[0][2] + r[2][0], r[1][2] + r[2][1], 1 - r[0][0] - r[1][1] + r[2][2], r[1][0] - r[0][1]},
        {r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1], 1 + r[0][0] + r[1][1] + r[2][2]}};
    size_t best = 0;
    for (size_t i = 1; i < 4; i++)
        best = products[i][i] > products[best][best] ? i : best;
    for (size_t i = 0; i < 4; i++)
        q[i] = products[best][i] / (2 * sqrt(products[best][best]));
}

// Forms: TUM's columns, a header, and KITTI's matrices. The body rocks a little as it goes.
static const char *spell(const cm_pose *path, size_t count, convention c)
{
    const cm_vec3 up = c.is_tilted ? (cm_vec3){{0, -0.8, -0.6}} : axis(c.up),
                  east = axis(!c.is_tilted && c.up % 3 == 0);
    const cm_vec3 world[] = {east, cm_cross3(up, east), up};
    const cm_vec3 body[] = {axis(c.forward), cm_cross3(axis(c.roof), axis(c.forward)),
                            axis(c.roof)};
    cm_text *text = new_text(c.form == 1 ? "t x y z qx qy qz qw\n" : "");
    for (size_t i = 0; i < count; i++) {
        const double sign = c.is_left ? -1 : 1, yaw = sign * path[i].yaw,
                     roll = 0.05 * sin((double)i);
        const cm_vec3 level[] = {combine(world, cos(yaw), sin(yaw), 0),
                                 combine(world, -sin(yaw), cos(yaw), 0), up};
        const cm_vec3 turned[] = {level[0], combine(level, 0, cos(roll), sin(roll)),
                                  combine(level, 0, -sin(roll), cos(roll))};
        const cm_vec3 place =
            combine(world, path[i].x, sign * path[i].y, 1 + 0.01 * cos((double)i));
        double r[3][3], p[3], q[4];
        for (size_t column = 0; column < 3; column++) {
            const cm_vec3 image =
                combine(turned, body[0].v[column], body[1].v[column], body[2].v[column]);
            for (size_t row = 0; row < 3; row++)
                *(c.transform ? &r[column][row] : &r[row][column]) = image.v[row];
            p[column] = c.transform == 1 ? -cm_dot3(image, place) : place.v[column];
        }
        to_quaternion(r, q);
        if (c.form == 2) {
            for (size_t row = 0; row < 3; row++)
                cm_text_printf(text, "%.6e %.6e %.6e %.6e ", r[row][0], r[row][1], r[row][2],
                               p[row]);
        } else {
            cm_text_printf(text, "%zu.1 %.5f %.5f %.5f", i, p[0], p[1], p[2]);
            for (size_t part = 0; part < 4; part++)
                cm_text_printf(text, " %.6f", q[(part + (c.is_w_first ? 3 : 0)) % 4]);
        }
        cm_text_printf(text, "\n");
    }
    return text->data;
}

static convention draw(cm_random *random)
{
    convention c = {
        cm_random_below(random, 6), cm_random_below(random, 6),     0,
        cm_random_below(random, 3), cm_random_below(random, 3),     cm_random_below(random, 2),
        cm_random_below(random, 2), cm_random_below(random, 7) == 0};
    do
        c.roof = cm_random_below(random, 6);
    while (c.roof % 3 == c.forward % 3);
    return c;
}

static const char *settings_for(convention c)
{
    static const char *const transforms[] = {"camera_to_world", "world_to_camera",
                                             "rotation_to_camera"};
    return cm_arena_printf(
        &test_arena,
        "table.up=%s table.forward=%s table.handedness=%s table.quaternion=%s table.transform=%s",
        c.is_tilted ? "fit" : axis_names[c.up], axis_names[c.forward], c.is_left ? "left" : "right",
        c.is_w_first ? "wxyz" : "xyzw", transforms[c.transform]);
}

// Without frames, nothing can show a mirror image.
TEST_EACH(poses_in_space_read_back_as_stated_or_as_advised, SEEDS)
{
    cm_random random = cm_random_seeded((uint64_t)_i, "space", 0);
    for (int i = 0; i < DRAWS; i++) {
        const cm_pose *path = drive(&random);
        const convention c = draw(&random);
        const char *text = spell(path, ROWS, c), *taken;
        const double *stated = poses_of(settings_for(c), text, ROWS);
        assert_same_path(stated, path, ROWS, c.is_tilted, settings_for(c));
        ck_assert(c.is_tilted || hypot(stated[0] - path->x, stated[1] - path->y) < 1e-3);
        const double *advised = poses_as_advised(text, &taken);
        assert_same_path(advised, path, ROWS, true,
                         cm_arena_printf(&test_arena, "%s in form %zu, advised \"%s\"",
                                         settings_for(c), c.form, taken));
    }
}

TEST_EACH(yaw_reads_back_in_any_unit_and_sense, SEEDS)
{
    static const struct {
        double sign, start; // the yaw of an angle of 0
        const char *settings;
    } ways[] = {{1, 0, "table.angles=counterclockwise"},
                {-1, 0, "table.angles=clockwise"},
                {-1, CM_PI / 2, "table.angles=bearing"},
                {-1, -CM_PI / 2, "table.angles=clockwise table.yaw_offset=-90"}};
    cm_random random = cm_random_seeded((uint64_t)_i, "yaw", 0);
    for (size_t draw = 0; draw < 4 * CM_COUNT(ways); draw++) {
        const cm_pose *path = drive(&random);
        const bool is_degrees = draw & 1, runs_on = draw & 2;
        cm_text *text = new_text("x,y,heading\n");
        double angle = 0;
        for (size_t i = 0; i < ROWS; i++) {
            const double wrapped =
                cm_wrap_angle(ways[draw / 4].sign * (path[i].yaw - ways[draw / 4].start));
            angle =
                runs_on ? angle + cm_wrap_angle(wrapped - angle) + (i ? 0 : 4 * CM_PI) : wrapped;
            cm_text_printf(text, "%.5f,%.5f,%.5f\n", path[i].x, path[i].y,
                           is_degrees ? angle / CM_DEGREE : angle);
        }
        const char *settings =
                       cm_arena_printf(&test_arena, "%s table.angle_unit=%s",
                                       ways[draw / 4].settings, is_degrees ? "degrees" : "radians"),
                   *taken;
        assert_same_path(poses_of(settings, text->data, ROWS), path, ROWS, false, settings);
        assert_same_path(poses_as_advised(text->data, &taken), path, ROWS, false, settings);
        ck_assert((*taken != 0) == (is_degrees || draw >= 4));
    }
}

TEST(degrees_that_stay_within_a_turn_are_shown_by_the_path)
{
    cm_pose path[ROWS] = {{0}};
    cm_text *text = new_text("x,y,yaw\n0,0,0\n");
    for (int i = 1; i < ROWS; i++) {
        const double turn = 5 * CM_DEGREE * sin(i / 15.0) - path[i - 1].yaw;
        path[i] = cm_pose_compose(path[i - 1], (cm_step){1, turn / 2, turn});
        cm_text_printf(text, "%.5f,%.5f,%.5f\n", path[i].x, path[i].y, path[i].yaw / CM_DEGREE);
    }
    const char *taken;
    assert_same_path(poses_as_advised(text->data, &taken), path, ROWS, false, "small degrees");
    ck_assert_str_eq(taken, "table.angle_unit=degrees");
}

TEST_EACH(a_mismatch_with_no_better_reading_is_accepted, SEEDS)
{
    cm_random random = cm_random_seeded((uint64_t)_i, "mismatch", 0);
    for (int kind = 0; kind < 25; kind++) {
        cm_pose *path = drive(&random);
        const double phase = cm_random_between(&random, 0, 6);
        cm_text *text = new_text("x,y,yaw\n");
        for (int i = 0; i < ROWS; i++) {
            const double yaws[] = {0,                                             // a route
                                   path[i].yaw + CM_PI / 2,                       // looking aside
                                   phase + i / 19.0 + sin(phase + i / 5.0),       // holonomic
                                   path[i].yaw + 0.8 * cm_random_normal(&random), // a rat's head
                                   phase + i / 24.0}; // panning on the spot
            path[i].yaw = cm_wrap_angle(yaws[kind % 5]);
            if (kind % 5 == 4)
                path[i].x = 1.3 + 0.02 * cm_random_normal(&random),
                path[i].y = 0.7 + 0.02 * cm_random_normal(&random);
            cm_text_printf(text, "%.5f,%.5f,%.5f\n", path[i].x, path[i].y, path[i].yaw);
        }
        assert_same_path(poses_of("", text->data, ROWS), path, ROWS, false, "a column");
        // A quaternion could have another axis ahead, so one that looks aside has to say so.
        const char *spatial = spell(path, ROWS, (convention){.up = 2, .roof = 2});
        assert_same_path(poses_of(kind % 5 == 1 ? "table.forward=x" : "", spatial, ROWS), path,
                         ROWS, false, "a quaternion");
    }
}

static const cogmap_dataset *walk(int seed)
{
    cogmap_environment *forest;
    cogmap_dataset *dataset;
    const cogmap_config *config =
        test_config(cm_arena_printf(&test_arena, "seed=%d walk.frames=%d", seed, ROWS));
    ASSERT_OK(cogmap_environment_create(test_context(""), "forest", NULL, &forest, &test_error));
    ASSERT_OK(cogmap_environment_walk(release_later(forest), config, &dataset, &test_error));
    return release_later(dataset);
}

static void save_frames(const cogmap_dataset *dataset)
{
    const size_t shape[] = {dataset->count, dataset->height, dataset->width, 3};
    ASSERT_OK(cogmap_file_write_npy("walk/frames.npy", dataset->frames,
                                    dataset->count * cm_dataset_frame_size(dataset), COGMAP_UINT8,
                                    shape, 4, &test_error));
}

TEST_EACH(frames_show_a_mirror_image_too, 4)
{
    cm_random random = cm_random_seeded((uint64_t)_i, "frames", 0);
    const cogmap_dataset *truth = walk(_i);
    save_frames(truth);
    for (int i = 0; i < 8; i++) {
        const convention c = draw(&random);
        write_text("walk/poses.txt", spell((const cm_pose *)truth->poses, ROWS, c));
        cogmap_dataset *dataset = NULL;
        const char *taken = try_import("", "walk", &dataset) == COGMAP_OK ? "" : advice();
        cm_release(dataset);
        assert_same_path(
            import(taken, "walk")->poses, (const cm_pose *)truth->poses, ROWS, false,
            cm_arena_printf(&test_arena, "%s, advised \"%s\"", settings_for(c), taken));
    }
}

static double *scaled(const double *rows, double a, double b, double c)
{
    double *copy = CM_NEW(&test_arena, double, 3 * (size_t)ROWS);
    for (size_t i = 0; i < ROWS; i++)
        cm_step_store((cm_step){a * rows[3 * i], b * rows[3 * i + 1], c * rows[3 * i + 2]},
                      &copy[3 * i]);
    return copy;
}

static cogmap_status create(const char *settings, const cogmap_dataset *source, const double *poses,
                            const double *odometry, const double *compass, cogmap_dataset **dataset)
{
    CM_TRY(cogmap_dataset_create(test_context(""), test_config(settings), source->frames, ROWS,
                                 source->height, source->width, COGMAP_PIXELS_RGB, poses, odometry,
                                 compass, NULL, NULL, 0, dataset, &test_error));
    release_later(*dataset);
    return COGMAP_OK;
}

TEST_EACH(arrays_in_memory_pass_the_same_check, 3)
{
    const cogmap_dataset *truth = walk(_i);
    const double degree = 1 / CM_DEGREE, foot = 1 / 0.3048;
    double bearings[ROWS], in_degrees[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        bearings[i] = CM_PI / 2 - truth->compass[i], in_degrees[i] = degree * bearings[i];
    const struct {
        const double *poses, *odometry, *compass;
        const char *cure;
    } cases[] = {
        {scaled(truth->poses, 1, 1, degree), NULL, NULL, "poses.angle_unit=degrees"},
        {scaled(truth->poses, 1, 1, degree), truth->odometry, truth->compass,
         "poses.angle_unit=degrees odometry.angle_unit=radians odometry.compass_unit=radians"},
        {scaled(truth->poses, 1, -1, -1), truth->odometry, NULL, "poses.handedness=left"},
        {scaled(truth->poses, 1, -1, 1), NULL, NULL,
         "poses.angles=clockwise poses.handedness=left"},
        {truth->poses, scaled(truth->odometry, foot, foot, 1), NULL, "odometry.scale=0.3048"},
        {truth->poses, scaled(truth->odometry, 100, -100, -1), NULL,
         "odometry.scale=[0.01,-0.01,-1]"},
        {truth->poses, scaled(truth->odometry, 1, 1, degree), NULL, "odometry.angle_unit=degrees"},
        {NULL, scaled(truth->odometry, 1, -1, -1), NULL, "odometry.scale=[1,-1,-1]"},
        {truth->poses, truth->odometry, bearings, "odometry.compass=bearing"},
        {truth->poses, truth->odometry, in_degrees,
         "odometry.compass_unit=degrees odometry.compass=bearing"},
    };
    cogmap_dataset *dataset;
    ASSERT_OK(create("", truth, truth->poses, truth->odometry, truth->compass, &dataset));
    for (size_t i = 0; i < CM_COUNT(cases); i++) {
        ASSERT_FAILS(
            create("", truth, cases[i].poses, cases[i].odometry, cases[i].compass, &dataset),
            COGMAP_ERROR_ARGUMENT, "Set");
        ck_assert_str_eq(advice(), cases[i].cure);
        ASSERT_OK(create(cases[i].cure, truth, cases[i].poses, cases[i].odometry, cases[i].compass,
                         &dataset));
        assert_near(dataset->odometry, truth->odometry, 3 * (size_t)ROWS);
        ck_assert(!cases[i].poses ||
                  fabs(cm_wrap_angle(dataset->compass[9] - truth->compass[9])) < 1e-9);
        ASSERT_OK(create("poses.check=false", truth, cases[i].poses, cases[i].odometry,
                         cases[i].compass, &dataset));
        if (cases[i].poses)
            assert_near(dataset->poses, cases[i].poses, 3 * (size_t)ROWS);
    }
}

TEST(what_a_file_was_stated_to_mean_is_not_converted_or_doubted_again)
{
    cm_pose poses[] = {{1, 2, 90}, {3, 4, 45}};
    ASSERT_FAILS(cm_check_poses(NULL, poses, NULL, 2, &(cm_geodetic){0}, &test_error),
                 COGMAP_ERROR_ARGUMENT, "poses.angle_unit=degrees");
    poses[0].yaw = 90;
    ASSERT_OK(cm_check_poses(test_config("table.angle_unit=degrees table.handedness=left"), poses,
                             NULL, 2, &(cm_geodetic){0}, &test_error));
    ASSERT_NEAR((double *)poses, 1, 2, 90);
}
