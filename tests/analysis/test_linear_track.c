// Real hippocampal units, against pynapple's answers.
#include <stdio.h>
#include <stdlib.h>

#include "core/result.h"
#include "made_up.h"

enum {
    FRAMES = 8000,
    UNITS = 30,
    MAP_VALUES = UNITS * 32 * 24
};

static const cm_entry *read_array(const char *name, size_t count)
{
    cogmap_result *file;
    ASSERT_OK(cogmap_file_read_arrays(test_data_path(name), &file, &test_error));
    const cm_entry *array = cm_result_find(release_later(file), "array");
    ck_assert_uint_eq(array->count, count);
    return array;
}

static made_up read_recording(void)
{
    made_up walk = blank_walk(FRAMES, UNITS);
    const cm_entry *rates = read_array("linear-track/rates.npy", FRAMES * UNITS);
    for (size_t i = 0; i < rates->count; i++)
        walk.latents[i] = (float)cm_entry_value(rates, i);
    cogmap_result *table;
    ASSERT_OK(cogmap_file_read_poses(NULL, test_data_path("linear-track/positions.csv"), &table,
                                     &test_error));
    memcpy(walk.poses, reals(release_later(table), "poses", 3 * FRAMES), sizeof(double[FRAMES][3]));
    return walk;
}

TEST_WITH_DATA(rate_maps_and_information_equal_those_of_pynapple)
{
    const made_up walk = read_recording();
    const cogmap_result *result =
        analyze(cogmap_analyzer_run, analyzer_of(&walk, "analysis.bins=[32,24] analysis.neural=no "
                                                        "analysis.extent=[0,640,0,480]"));
    const double *maps = reals(result, "rate_maps", MAP_VALUES);
    const cm_entry *expected = read_array("linear-track/expected_rate_maps.npy", MAP_VALUES);
    for (size_t i = 0; i < MAP_VALUES; i++) {
        const double rate = cm_entry_value(expected, i);
        ck_assert(isnan(rate) ? isnan(maps[i]) : fabs(maps[i] - rate) < 1e-4);
    }

    FILE *table = fopen(test_data_path("linear-track/expected_information.csv"), "r");
    char line[80];
    ck_assert(table && fgets(line, sizeof line, table));
    for (size_t unit = 0; unit < UNITS; unit++) {
        ck_assert(fgets(line, sizeof line, table));
        ck_assert_double_eq_tol(reals(result, "spatial_information", UNITS)[unit],
                                strtod(strchr(line, ',') + 1, NULL), 1e-4);
    }
    fclose(table);
}
