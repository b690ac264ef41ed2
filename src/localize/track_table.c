// What cogmap_map_localize found, as a table for other programs.
#include <cogmap/localizer.h>

#include "core/result.h"
#include "io/file.h"
#include "io/seconds.h"

// NULL unless the entry has this type and so many values.
static const void *values_of(const cogmap_result *track, const char *name, cogmap_type type,
                             size_t count)
{
    const cm_entry *entry = cm_result_find(track, name);
    return entry && entry->type == type && entry->count == count ? entry->data : NULL;
}

static void add_reals(cm_text *table, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cm_text_printf(table, ",%s", cm_format_real(values[i]).text);
}

cogmap_status cogmap_result_save_track(const cogmap_result *track, const char *path,
                                       cogmap_error *error)
{
    CM_REQUIRE(track, error);
    CM_REQUIRE(path, error);
    const cm_entry *stamps = cm_result_find(track, "times");
    const size_t count = stamps ? stamps->count : 0;
    const int64_t *times = values_of(track, "times", COGMAP_INT64, count);
    const int64_t *fixes = values_of(track, "fixes", COGMAP_INT64, count);
    const int64_t *map_frames = values_of(track, "map_frames", COGMAP_INT64, count);
    const double *poses = values_of(track, "poses", COGMAP_FLOAT64, 3 * count);
    const double *covariances = values_of(track, "covariances", COGMAP_FLOAT64, 9 * count);
    const double *geodetic = values_of(track, "geodetic_positions", COGMAP_FLOAT64, 2 * count);
    if (!times || !fixes || !map_frames || !poses || !covariances)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "only the result of localising a data set can be saved as a table");

    CM_SCRATCH(scratch);
    cm_text table = {.arena = scratch};
    cm_text_printf(
        &table,
        "frame,t,x,y,yaw,fix,map_frame,cov_xx,cov_xy,cov_xyaw,cov_yy,cov_yyaw,cov_yawyaw%s\n",
        geodetic ? ",latitude,longitude" : "");
    for (size_t i = 0; i < count; i++) {
        cm_text_printf(&table, "%zu,%s", i, cm_format_seconds(times[i]).text);
        add_reals(&table, poses + 3 * i, 3);
        cm_text_printf(&table, ",%s,%lld", cogmap_fix_name((cogmap_fix)fixes[i]),
                       (long long)map_frames[i]);
        for (size_t row = 0; row < 3; row++)
            add_reals(&table, covariances + 9 * i + 4 * row, 3 - row);
        if (geodetic)
            add_reals(&table, geodetic + 2 * i, 2);
        cm_text_printf(&table, "\n");
    }
    return cm_file_write_text(path, &table, error);
}
