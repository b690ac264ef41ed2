#include <pty.h>
#include <stdio.h>
#include <unistd.h>

#include "core/result.h"
#include "shell.h"

static const cm_entry *read_array(const char *path, const char *name)
{
    cogmap_result *arrays;
    ASSERT_OK(cogmap_file_read_arrays(path, &arrays, &test_error));
    ck_assert_ptr_nonnull(cm_result_find(release_later(arrays), name));
    return cm_result_find(arrays, name);
}

TEST(a_walk_is_trained_on_encoded_and_analysed)
{
    EXPECT(SIMULATE "--set walk.frames=600 -o walk", 0, "600 with a position");
    EXPECT(COGMAP "info walk", 0, "options.walk.route: one_way");
    EXPECT(TRAIN "--set train.frames=48 --validation walk -o new/model", 0, "validation loss");
    EXPECT(COGMAP "info new/model", 0, "units: 8");
    EXPECT(COGMAP "encode new/model walk -o codes", 0, "600 frames x 8 units");
    ck_assert_int_eq(strncmp(read_text("codes/poses.csv"), "episode,t,x,y,yaw\n", 18), 0);

    cogmap_context *context = test_context("");
    cogmap_model *model;
    cogmap_dataset *walk;
    float latents[600 * 8];
    ASSERT_OK(cogmap_model_load(context, "new/model", &model, &test_error));
    ASSERT_OK(cogmap_dataset_load(context, "walk", &walk, &test_error));
    ASSERT_OK(cogmap_model_encode(release_later(model), release_later(walk), latents,
                                  CM_COUNT(latents), &test_error));
    const cm_entry *written = read_array("codes/latents.npy", "array");
    ck_assert_uint_eq(written->count, CM_COUNT(latents));
    for (size_t i = 0; i < CM_COUNT(latents); i++)
        ck_assert_double_eq_tol(cm_entry_value(written, i), latents[i], 1e-5);

    EXPECT(COGMAP "analyze codes/latents.npy codes/poses.csv --set analysis.neural=false -o report "
                  "--fit-latents codes/latents.npy --fit-poses codes/poses.csv",
           0, "linear.mean_error");
    ck_assert(exists("report/report.html") && exists("report/metrics.json"));
}

TEST(anyones_counts_give_their_known_information)
{
    // One unit, of whole numbers, that fires in one of four equally visited bins: 2 bits.
    int64_t counts[400];
    FILE *table = fopen("poses.csv", "w");
    fputs("x,y\n", table);
    for (int i = 0; i < 400; i++) {
        counts[i] = i % 4 == 1 ? 3 : 0;
        fprintf(table, "%d.5,%d.5\n", i % 2, i % 4 / 2);
    }
    fclose(table);
    ASSERT_OK(cogmap_file_write_npy("counts.npy", counts, sizeof counts, COGMAP_INT64,
                                    (size_t[]){400, 1}, 2, &test_error));
    EXPECT(COGMAP "analyze counts.npy poses.csv -o report --set analysis.neural=false "
                  "--set analysis.bins=[2,2] --set analysis.extent=[0,2,0,2]",
           0, "mean_spatial_information: 2\n");
    ck_assert_double_eq(cm_entry_value(read_array("report/arrays.npz", "rate_maps"), 2), 3);

    ASSERT_OK(cogmap_file_write_npy("counts.npy", counts, sizeof counts, COGMAP_INT64,
                                    (size_t[]){1, 400}, 2, &test_error));
    EXPECT(COGMAP "analyze counts.npy poses.csv -o report", 1, "transpose");
    ASSERT_OK(cogmap_file_write_npy("counts.npy", counts, sizeof counts, COGMAP_INT64,
                                    (size_t[]){100, 2, 2}, 3, &test_error));
    EXPECT(COGMAP "analyze counts.npy poses.csv -o report", 1, "3 dimensions");
}

TEST(import_joins_its_recordings)
{
    EXPECT(SIMULATE "--set walk.frames=5 -o first && " SIMULATE "--set walk.frames=3 -o second", 0,
           "");
    EXPECT(COGMAP "import first second --set camera.size=8 -o both", 0,
           "8 frames of 8 x 8 in 2 episodes");
}

TEST(a_printed_world_walks_like_the_built_in_one)
{
    EXPECT(COGMAP "info --world corridor >own.yaml && " COGMAP
                  "simulate own.yaml --set walk.frames=2 -o walk && " COGMAP "info walk",
           0, "route: one_way");
}

TEST(a_failure_leaves_earlier_outputs_whole)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk && cp walk copy", 0, "");
    EXPECT("ulimit -f 8 && " SIMULATE "--set walk.frames=70 -o walk", 1, "walk: cannot");
    EXPECT(TRAIN "-o ./walk", 1, "also an input");
    EXPECT(TRAIN "--checkpoint walk -o model", 1, "also an input");
    EXPECT("cmp walk copy && ls -A", 0, "copy\noutput\nwalk\n");
}

TEST(a_terminal_gets_a_bar_and_a_file_gets_plain_lines)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk", 0, "");
    EXPECT(TRAIN "--set train.frames=24 -o model", 0, "Training 100%, ");
    ck_assert_ptr_null(strpbrk(read_text("output"), "\r\033"));

    int terminal, device;
    char line[512], screen[4096] = "";
    ck_assert_int_eq(openpty(&terminal, &device, NULL, NULL, NULL), 0);
    snprintf(line, sizeof line, TRAIN "--set train.frames=24 -o model 2>%s", ttyname(device));
    EXPECT(line, 0, "Wrote model");
    close(device);
    ssize_t size = 0, more;
    while ((more = read(terminal, screen + size, sizeof screen - 1 - size)) > 0)
        size += more;
    ck_assert_msg(strstr(screen, "\rTraining [####") && strstr(screen, "frames/s, loss "), "%s",
                  screen);
}
