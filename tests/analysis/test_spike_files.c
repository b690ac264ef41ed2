// Reading spikes and epochs, and real recordings against others' answers.
#include <stdio.h>
#include <stdlib.h>

#include "core/result.h"
#include "made_up.h"

static const char *write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    return path;
}

static void assert_two_spikes(const char *path, const char *units_path)
{
    cogmap_result *spikes;
    ASSERT_OK(cogmap_file_read_spikes(NULL, path, units_path, NULL, &spikes, &test_error));
    const double *times = reals(release_later(spikes), "times", 2);
    ck_assert(fabs(times[0] - 1.5) < 1e-12 && times[1] == 2);
    ck_assert(!memcmp(test_array(spikes, "units", COGMAP_INT64, 2), ((int64_t[]){12, 3}),
                      2 * sizeof(int64_t)));
}

static const char *const tables[] = {
    "t,unit\n1.5,12\n2,3\n",
    "cluster_id;Spike time (s);amplitude\r\n12;1,5;7\r\n3;2,0;9\r\n;;\r\n",
    ",spikeTimes,clusterId\n0,1.5,12\n1,2,3\n",
    "time_ms\tneuron\n1500\t12\n2000\t3\n",
    "1.5 12\n2 3\n",
    "12,1.5\n3,2\n"};

TEST_EACH(a_table_of_spikes_reads_alike_however_it_was_saved, CM_COUNT(tables))
{
    assert_two_spikes(write_text("spikes.csv", tables[_i]), NULL);
}

TEST(spikes_and_their_units_may_be_arrays_in_two_files)
{
    ASSERT_OK(cogmap_file_write_npy("t.npy", (double[]){1.5, 2}, 16, COGMAP_FLOAT64,
                                    (size_t[]){2, 1}, 2, &test_error));
    ASSERT_OK(cogmap_file_write_npy("u.npy", (uint8_t[]){12, 3}, 2, COGMAP_UINT8, (size_t[]){2}, 1,
                                    &test_error));
    assert_two_spikes("t.npy", "u.npy");
    assert_two_spikes("t.npy", write_text("u.txt", "12\n3\n"));
    cogmap_result *spikes;
    ASSERT_OK(cogmap_file_read_spikes(NULL, "t.npy", NULL,
                                      write_text("e.csv", "label,stop_time,start_time\nrun,9,1\n"),
                                      &spikes, &test_error));
    const double *epoch = reals(release_later(spikes), "epochs", 2);
    ck_assert(epoch[0] == 1 && epoch[1] == 9);
}

TEST(files_of_spikes_that_could_mean_two_things_are_refused)
{
    const char *const cases[][3] = {{"100,12\n200,3\n", NULL, "either column"},
                                    {"t,tetrode\n1.5,12\n", NULL, "which are the units"},
                                    {"t,unit,unit\n1.5,1,2\n", NULL, "could be the units"},
                                    {"t,unit\n1.5,1\n,2\n", NULL, "s.csv:3"},
                                    {"t,unit\n1.5,1.25\n", NULL, "whole number"},
                                    {"1.5\n2.5\n", "1\n2\n3\n", "2 spikes, but u.csv has 3"}};
    cogmap_result *spikes;
    for (size_t i = 0; i < CM_COUNT(cases); i++)
        ASSERT_FAILS(cogmap_file_read_spikes(NULL, write_text("s.csv", cases[i][0]),
                                             cases[i][1] ? write_text("u.csv", cases[i][1]) : NULL,
                                             NULL, &spikes, &test_error),
                     COGMAP_ERROR_FORMAT, cases[i][2]);
}

TEST_WITH_DATA(grid_scores_and_spacings_are_those_of_opexebo)
{
    cogmap_result *file;
    ASSERT_OK(
        cogmap_file_read_arrays(test_data_path("grid-cells/rate_maps.npy"), &file, &test_error));
    const float *maps = test_array(release_later(file), "array", COGMAP_FLOAT32, 16 * 1600);
    const made_up walk = blank_walk(1600, 16);
    for (size_t bin = 0; bin < 1600; bin++) {
        const size_t x = bin / 40, y = bin % 40;
        memcpy(pose_of(&walk, bin), (double[]){(double)x + 0.5, (double)y + 0.5},
               2 * sizeof(double));
        for (size_t unit = 0; unit < 16; unit++)
            latent_of(&walk, bin)[unit] = maps[unit * 1600 + bin];
    }
    const cogmap_result *cells =
        measure(analyzer_of(&walk, "analysis.extent=[0,40,0,40] analysis.shuffles=0"), "cells");
    FILE *table = fopen(test_data_path("grid-cells/expected.csv"), "r");
    char line[80];
    ck_assert(table && fgets(line, sizeof line, table));
    for (size_t unit = 0; unit < 16; unit++) {
        ck_assert(fgets(line, sizeof line, table));
        char *last = strrchr(line, ',');
        const double spacing = strtod(last + 1, NULL);
        *last = '\0';
        ck_assert_double_eq_tol(reals(cells, "grid_scores", 16)[unit],
                                strtod(strrchr(line, ',') + 1, NULL), 0.02);
        if (strstr(line, "hexagonal"))
            ck_assert_double_eq_tol(reals(cells, "grid_spacings", 16)[unit], spacing,
                                    0.03 * spacing);
        ck_assert((reals(cells, "border_scores", 16)[unit] > 0.5) ==
                  (strstr(line, "border") != NULL));
    }
    fclose(table);
}

TEST_WITH_DATA(the_w_maze_has_place_cells_whose_spikes_give_the_position)
{
    cogmap_result *spikes, *tracking;
    ASSERT_OK(cogmap_file_read_spikes(
        NULL, cm_arena_string(&test_arena, test_data_path("w-maze/spike_times.npy")),
        cm_arena_string(&test_arena, test_data_path("w-maze/spike_units.npy")), NULL, &spikes,
        &test_error));
    ASSERT_OK(cogmap_file_read_poses(NULL, test_data_path("w-maze/tracking.csv"), &tracking,
                                     &test_error));
    const size_t count = 320994, rows = 67951;
    cogmap_analyzer *analyzer;
    ASSERT_OK(cogmap_analyzer_from_spikes(
        test_context(""), NULL, reals(release_later(spikes), "times", count),
        test_array(spikes, "units", COGMAP_INT64, count), count, NULL, 0,
        reals(release_later(tracking), "poses", 3 * rows), rows, 3,
        test_array(tracking, "times", COGMAP_INT64, rows), rows, NULL, 0, &analyzer, &test_error));
    const cogmap_result *cells = measure(release_later(analyzer), "cells");
    const uint8_t *is_place_cell = test_array(cells, "is_place_cell", COGMAP_UINT8, 25);
    ck_assert(test_number(cells, "place_cells") >= 15 && !is_place_cell[19]);
    ck_assert(test_number(cells, "is_open_field") == 0);
    ck_assert_double_eq_tol(reals(cells, "mean_rates", 25)[19], 127, 1);
    ck_assert_double_lt(test_number(measure(analyzer, "poisson"), "mean_error"), 92);
    ck_assert_double_lt(test_number(measure(analyzer, "poisson_filter"), "mean_error"), 60);
}
