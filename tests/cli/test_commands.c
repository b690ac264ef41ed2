#include <pty.h>
#include <stdio.h>
#include <unistd.h>

#include "core/result.h"
#include "io/image.h"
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
    EXPECT(SIMULATE "--set walk.frames=20 --set seed=9 -o other", 0, "");
    EXPECT(TRAIN "--set train.frames=48 --validation other -o new/model", 0, "validation loss");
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

TEST(spike_times_are_analysed_in_their_epochs_and_compared_with_others)
{
    // Laps of a line; three units fire at their own places, and swap two of those after 100 s.
    FILE *tracking = fopen("tracking.csv", "w"), *spikes = fopen("spikes.csv", "w");
    fputs("t,x,y\n", tracking);
    fputs("unit,t\n", spikes);
    for (int i = 0; i <= 4000; i++) {
        const double time = i / 20.0, x = fabs(fmod(time * 11 + 3 * sin(time), 120) - 60);
        fprintf(tracking, "%.2f,%.3f,0\n", time, x);
        fprintf(spikes, "%d,%.2f\n", 100 * (i < 2000 ? (int)(x / 20.1) : 2 - (int)(x / 20.1)),
                time + 0.01);
    }
    fclose(tracking);
    fclose(spikes);
    EXPECT(
        "echo 0,100 >first.csv; echo 100,200 >second.csv; " COGMAP
        "analyze spikes.csv tracking.csv --epochs first.csv --changed-epochs second.csv -o report "
        "--set analysis.neural=false --set analysis.ddc=false",
        0, "place_cells: 3\n");
    ck_assert_double_eq(cm_entry_value(read_array("report/arrays.npz", "unit_ids"), 2), 200);
    const cm_entry *correlations = read_array("report/remapping/arrays.npz", "map_correlation");
    ck_assert(cm_entry_value(correlations, 0) < -0.4 && cm_entry_value(correlations, 1) > 0.9);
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

TEST(a_recording_is_encoded_at_a_large_models_own_size)
{
    uint8_t stripes[80 * 80 * 3];
    for (size_t i = 0; i < sizeof stripes; i++)
        stripes[i] = i / 3 % 2 ? 255 : 0;
    cm_bytes png;
    ASSERT_OK(cm_png_encode(stripes, 80, 80, &test_arena, &png, &test_error));
    ASSERT_OK(cm_file_write("photos/1.png", png.data, png.size, &test_error));
    cogmap_model *model;
    ASSERT_OK(cogmap_model_create(test_context(""), test_config("camera.size=80 model.width=4"),
                                  &model, &test_error));
    ASSERT_OK(cogmap_model_save(release_later(model), "model", &test_error));

    EXPECT(COGMAP "import photos --set camera.size=80 -o sharp && " COGMAP
                  "encode model sharp -o a",
           0, "");
    EXPECT(COGMAP "encode model photos -o b && cmp a/latents.npy b/latents.npy", 0, "Wrote b");
}

TEST(an_experiment_runs_to_its_report)
{
    const char experiment[] = "world: corridor\nwalk.frames: 400\ncamera.size: 16\n"
                              "analysis.neural: false\nexperiment.controls: false\n"
                              "models: {coder: {model.width: 4, model.heads: 2}}\n";
    test_write_file("tiny.yaml", experiment, strlen(experiment));
    EXPECT(COGMAP "run tiny.yaml --threads 1 --set train.frames=400 -o out", 0,
           "Wrote out/report.html");
    ck_assert_ptr_nonnull(strstr(read_text("output"), "100%, "));
    ck_assert(exists("out/report.html") && exists("out/metrics.json"));
}
