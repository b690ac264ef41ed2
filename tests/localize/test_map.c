#include "localize/map.h"
#include "model/model.h"
#include "site.h"
#include "support/allocations.h"

static const cogmap_result *bytes_of(const cogmap_map *map)
{
    cogmap_result *bytes;
    ASSERT_OK(cogmap_map_save_bytes(map, &bytes, &test_error));
    return release_later(bytes);
}

// The same walk in another unit, and about another origin.
static cogmap_dataset *converted(cogmap_dataset *walk, double unit, double origin)
{
    for (size_t i = 0; i < 3 * walk->count; i++) {
        if (i % 3 != 2) {
            walk->poses[i] = origin + unit * walk->poses[i];
            walk->odometry[i] *= unit;
        }
    }
    return walk;
}

// Blocks; a desk in metres; and UTM metres, in which a float could not tell rooms apart.
static const double frames_of_reference[][2] = {{1, 0}, {0.03, 0}, {0.01, 5400000}};

TEST_EACH(a_map_is_learned_in_any_unit_and_far_from_the_origin, CM_COUNT(frames_of_reference))
{
    const double unit = frames_of_reference[_i][0], origin = frames_of_reference[_i][1];
    cogmap_dataset *survey =
        converted(take_walk("corridor", "walk.frames=900 seed=1"), unit, origin);
    for (size_t i = 0; i < 30; i++)
        survey->poses[3 * (29 * i + 5) + 2] = NAN;
    const cogmap_map *map = make_map(survey, NULL, SMALL "map.frames=24000 map.learning_rate=0.01");
    ck_assert_double_eq(test_number(describe(map), "posed_frames"), 870);
    ck_assert_double_eq_tol(map->params.period.values[0] / unit, LAP, 0.1);
    ck_assert_double_eq(map->params.period.values[1], 0);
    const cogmap_result *track =
        follow(map, converted(take_walk("corridor", "walk.frames=150"), unit, origin));
    ck_assert_double_lt(test_number(track, "score.moving.median_error") / unit, 0.7);
    ck_assert_double_gt(test_number(track, "score.moving.share_within"), 0.9);
}

TEST_EACH(the_field_of_view_is_measured_from_turns_either_way, 2)
{
    cogmap_dataset *walk = take_walk("forest", "walk.frames=300 walk.speed=0.2 walk.turn_rate=8");
    for (size_t i = 0; _i && i < walk->count; i++)
        walk->poses[3 * i + 2] *= -1;
    cogmap_result *world;
    ASSERT_OK(cogmap_environment_describe(open_world("forest"), &world, &test_error));
    const cogmap_map *map = make_map(walk, NULL, TINY);
    ck_assert_double_eq_tol(test_number(describe(map), "field_of_view"),
                            test_number(release_later(world), "field_of_view"), 6);
    ck_assert(_i ? map->site.focal_length < 0 : map->site.focal_length > 0);
}

TEST(a_camera_that_never_turns_has_no_field_of_view_unless_told)
{
    cogmap_dataset *drive = drive_from(1, 20);
    ck_assert_double_nan(test_number(describe(make_map(drive, NULL, TINY)), "field_of_view"));
    const cogmap_map *told = make_map(drive, NULL, TINY "map.field_of_view=70");
    ck_assert_double_eq_tol(test_number(describe(told), "field_of_view"), 70, 1e-9);
    ck_assert_double_eq_tol(told->site.motion_model.steps.mean.ahead, 1, 1e-9);
}

TEST(stepping_gives_the_same_bytes_and_leaves_an_earlier_map_alone)
{
    cogmap_dataset *drive = drive_from(1, 20);
    cogmap_surveyor *surveyor;
    cogmap_map *early, *late;
    ASSERT_OK(cogmap_surveyor_create(test_context("threads=2"), drive, NULL, test_config(TINY),
                                     &surveyor, &test_error));
    release_later(surveyor);
    ASSERT_OK(cogmap_surveyor_step(surveyor, &test_error));
    ASSERT_OK(cogmap_surveyor_map(surveyor, &early, &test_error));
    const cogmap_result *early_bytes = bytes_of(release_later(early));
    int64_t frames, total;
    double loss;
    cogmap_surveyor_progress(surveyor, &frames, &total, &loss);
    ck_assert(frames == 8 && total == 16 && !cogmap_surveyor_done(surveyor));
    ck_assert_double_eq_tol(loss, log((double)cogmap_map_places(early)), 1);
    for (int i = 0; i < 2; i++)
        ASSERT_OK(cogmap_surveyor_step(surveyor, &test_error));
    ASSERT_OK(cogmap_surveyor_map(surveyor, &late, &test_error));
    assert_same_entry(bytes_of(release_later(late)),
                      bytes_of(make_map(drive, NULL, TINY "threads=2")), "bytes");
    assert_same_entry(bytes_of(early), early_bytes, "bytes");
}

TEST(a_map_starts_from_a_models_encoder)
{
    cogmap_model *model;
    ASSERT_OK(cogmap_model_create(test_context(""),
                                  test_config("camera.size=[16,24] model.width=4 seed=5"), &model,
                                  &test_error));
    const cogmap_map *map =
        make_map(drive_from(1, 20), release_later(model), TINY "map.learning_rate=0");
    ck_assert_double_eq(test_number(describe(map), "frame_width"), 24);
    const cm_parameter *stem = map->graph.parameters;
    ck_assert_str_eq(stem->name, "stem.conv.weight");
    ck_assert_mem_eq(map->packed->weights + stem->offset, model->weights + stem->offset,
                     stem->size * sizeof(float));

    cogmap_map *refused;
    ASSERT_OK(
        cogmap_model_create(map->context, test_config("model.preset=mapper"), &model, &test_error));
    ASSERT_FAILS(cogmap_map_create(map->context, drive_from(1, 20), release_later(model), NULL,
                                   &refused, &test_error),
                 COGMAP_ERROR_ARGUMENT, "mapper");
}

TEST(a_saved_map_is_the_same_map_and_a_state_knows_its_own)
{
    const cogmap_dataset *drive = drive_from(7, 8);
    const cogmap_map *map = make_map(drive_from(1, 20), NULL, TINY);
    cogmap_map *loaded;
    ASSERT_OK(cogmap_map_save(map, "map", &test_error));
    ASSERT_OK(cogmap_map_load(test_context(""), "map", &loaded, &test_error));
    assert_same_entry(bytes_of(release_later(loaded)), bytes_of(map), "bytes");
    assert_same_entry(follow(loaded, drive), follow(map, drive), "covariances");

    cogmap_localizer *localizer;
    ASSERT_FAILS(
        cogmap_localizer_load(map, STORED "localizer.safetensors", &localizer, &test_error),
        COGMAP_ERROR_ARGUMENT, "another map");
    ASSERT_FAILS(cogmap_localizer_load(map, "map", &localizer, &test_error), COGMAP_ERROR_FORMAT,
                 "localizer");
}

TEST(a_released_map_saves_and_loads_as_the_same_map)
{
    const cogmap_dataset *drive = drive_from(7, 8);
    const cogmap_map *map = stored_map("");
    cogmap_map *loaded;
    ASSERT_OK(cogmap_map_save(map, "map", &test_error));
    ASSERT_OK(cogmap_map_load(test_context(""), "map", &loaded, &test_error));
    const cogmap_result *track = follow(release_later(loaded), drive);
    assert_same_entry(track, follow(map, drive), "covariances");
    ck_assert_int_eq(*(const int64_t *)test_array(track, "map_frames", COGMAP_INT64, 8), -1);
}

TEST(a_route_with_unusable_keyframes_is_refused)
{
    cogmap_map *map = make_map(drive_from(1, 20), NULL, TINY), *loaded;
    ((int64_t *)map->route.keyframes)[map->route.keyframe_count - 1] = 20;
    const cm_entry *bytes = bytes_of(map)->entries;
    ASSERT_FAILS(
        cogmap_map_load_bytes(map->context, bytes->data, bytes->count, &loaded, &test_error),
        COGMAP_ERROR_FORMAT, "keyframes");
}

TEST(a_map_with_unusable_numbers_is_refused)
{
    cogmap_map *map = make_map(drive_from(1, 20), NULL, TINY), *loaded;
    const cm_site site = map->site;
    const char *const complaints[] = {"spacing", "origin", "motion", "twice"};
    for (size_t i = 0; i < CM_COUNT(complaints); i++, map->site = site) {
        double *const numbers[] = {&map->site.spacing, map->site.origin,
                                   map->site.motion_model.steps.deviation};
        if (i < CM_COUNT(numbers))
            *numbers[i] = i ? NAN : -1;
        else
            map->places.nodes[1] = map->places.nodes[0];
        const cm_entry *bytes = bytes_of(map)->entries;
        ASSERT_FAILS(
            cogmap_map_load_bytes(map->context, bytes->data, bytes->count, &loaded, &test_error),
            COGMAP_ERROR_FORMAT, complaints[i]);
    }
}

static cogmap_status try_map(cogmap_context *context, cogmap_dataset *dataset, const char *settings)
{
    cogmap_map *map;
    return cogmap_map_create(context, dataset, NULL, test_config(settings), &map, &test_error);
}

TEST(what_cannot_be_mapped_is_named)
{
    cogmap_context *context = test_context("");
    cogmap_dataset *drive = drive_from(1, 20);
    ASSERT_FAILS(try_map(context, drive_from(1, 7), ""), COGMAP_ERROR_ARGUMENT,
                 "7 of 7 frames have a pose");
    ASSERT_FAILS(try_map(context, converted(drive_from(1, 20), 0, 3), ""), COGMAP_ERROR_ARGUMENT,
                 "same position");
    ASSERT_FAILS(try_map(context, converted(drive_from(1, 20), 1e200, 0), ""),
                 COGMAP_ERROR_ARGUMENT, "frame 0");
    ASSERT_FAILS(try_map(context, drive, "map.frame_size=20"), COGMAP_ERROR_OPTION,
                 "multiples of 8");
    ASSERT_FAILS(try_map(context, drive, "map.frame_size=[8,8,8]"), COGMAP_ERROR_OPTION,
                 "3 numbers");
    ASSERT_FAILS(try_map(context, drive, "map.period=30"), COGMAP_ERROR_OPTION, "[x, y]");
    cogmap_context_cancel(context);
    ASSERT_FAILS(try_map(context, drive, TINY), COGMAP_ERROR_CANCELLED, "");
}

static cogmap_status make_save_and_load(void *state)
{
    void **inputs = state;
    cogmap_map *made = NULL, *loaded = NULL;
    cogmap_result *saved = NULL, *description = NULL;
    cogmap_status status = cogmap_map_create(inputs[0], inputs[1], NULL, inputs[2], &made, NULL);
    if (status == COGMAP_OK)
        status = cogmap_map_save_bytes(made, &saved, NULL);
    if (status == COGMAP_OK)
        status = cogmap_map_load_bytes(inputs[0], saved->entries->data, saved->entries->count,
                                       &loaded, NULL);
    if (status == COGMAP_OK)
        status = cogmap_map_describe(loaded, &description, NULL);
    cogmap_map_release(made);
    cogmap_map_release(loaded);
    cogmap_result_release(saved);
    cogmap_result_release(description);
    return status;
}

TEST(a_map_survives_each_failed_allocation)
{
    fail_each_allocation(make_save_and_load,
                         (void *[]){test_context(""), drive_from(1, 8),
                                    test_config(TINY "map.frames=2 map.batch=2 map.frame_size=8")});
}
