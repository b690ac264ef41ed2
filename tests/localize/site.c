#include "site.h"

const char *belief_setting(int index)
{
    return index ? "localize.belief=ddc" : "localize.belief=particles";
}

cogmap_environment *open_world(const char *name)
{
    cogmap_environment *world;
    ASSERT_OK(cogmap_environment_create(test_context(""), name, NULL, &world, &test_error));
    return release_later(world);
}

cogmap_dataset *take_walk(const char *world, const char *settings)
{
    char all[256];
    cm_format(all, sizeof all, "camera.size=32 walk.odometry_noise=0.1 walk.turn_noise=1 seed=7 %s",
              settings);
    cogmap_dataset *walk;
    ASSERT_OK(cogmap_environment_walk(open_world(world), test_config(all), &walk, &test_error));
    return release_later(walk);
}

cogmap_dataset *drive_from(double x, size_t frames)
{
    double *points = CM_NEW(&test_arena, double, 3 * frames);
    for (size_t i = 0; i < frames; i++) {
        points[3 * i] = x + (double)i;
        points[3 * i + 1] = 2.4;
    }
    cogmap_dataset *drive;
    ASSERT_OK(cogmap_environment_follow(open_world("corridor"), points, frames, 3,
                                        test_config("camera.size=32 walk.odometry_noise=0.05"),
                                        &drive, &test_error));
    return release_later(drive);
}

cogmap_map *stored_map(const char *context_settings)
{
    cogmap_map *map;
    ASSERT_OK(cogmap_map_load(test_context(context_settings), STORED "map.safetensors", &map,
                              &test_error));
    return release_later(map);
}

cogmap_map *make_map(cogmap_dataset *dataset, cogmap_model *model, const char *settings)
{
    cogmap_map *map;
    ASSERT_OK(cogmap_map_create(test_context(settings), dataset, model, test_config(settings), &map,
                                &test_error));
    return release_later(map);
}

const cogmap_result *describe(const cogmap_map *map)
{
    cogmap_result *description;
    ASSERT_OK(cogmap_map_describe(map, &description, &test_error));
    return release_later(description);
}

const cogmap_result *follow(const cogmap_map *map, const cogmap_dataset *walk)
{
    cogmap_result *track;
    ASSERT_OK(cogmap_map_localize(map, walk, NULL, 0, NULL, &track, &test_error));
    return release_later(track);
}

cogmap_localizer *new_localizer(const cogmap_map *map, const char *settings)
{
    cogmap_localizer *localizer;
    ASSERT_OK(cogmap_localizer_create(map, test_config(settings), &localizer, &test_error));
    return release_later(localizer);
}

void step_frame(cogmap_localizer *localizer, const cogmap_dataset *drive, size_t frame,
                bool with_odometry)
{
    ASSERT_OK(cogmap_localizer_step(
        localizer, cm_dataset_frame(drive, frame), drive->height, drive->width, 3 * drive->width,
        COGMAP_PIXELS_RGB, with_odometry ? drive->odometry + 3 * frame : NULL, &test_error));
}

void step_frames(cogmap_localizer *localizer, const cogmap_dataset *drive, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        step_frame(localizer, drive, i, true);
}

double corridor_distance(const double *a, const double *b)
{
    return hypot(remainder(a[0] - b[0], LAP), a[1] - b[1]);
}

double present_error(cogmap_localizer *localizer, const cogmap_dataset *drive, size_t frame)
{
    double pose[3];
    ASSERT_OK(cogmap_localizer_pose(localizer, 0, pose, NULL, &test_error));
    return corridor_distance(pose, drive->poses + 3 * frame);
}

void assert_same_entry(const cogmap_result *a, const cogmap_result *b, const char *name)
{
    const cm_entry *first = cm_result_find(a, name), *second = cm_result_find(b, name);
    ck_assert_msg(first && second && first->count == second->count &&
                      !memcmp(first->data, second->data, first->count * cm_type_size(first->type)),
                  "%s differs", name);
}

void assert_same_state(const cogmap_localizer *a, const cogmap_localizer *b)
{
    cogmap_result *first, *second;
    ASSERT_OK(cogmap_localizer_save_bytes(a, &first, &test_error));
    ASSERT_OK(cogmap_localizer_save_bytes(b, &second, &test_error));
    assert_same_entry(release_later(first), release_later(second), "bytes");
}
