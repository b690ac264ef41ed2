// Spikes and epochs from arrays or tables: two columns of numbers, found by their names.
#include <cogmap/analyzer.h>
#include <ctype.h>

#include "core/result.h"
#include "data/conventions.h"
#include "io/arrays.h"
#include "io/path.h"
#include "io/table.h"
#include "io/words.h"

typedef struct {
    const char *title;
    const char *words; // one of which is in its column's name; the earliest wins
} role;

static const char unit_words[] = "unit units cluster clusters neuron neurons cell cells id ids";
static const role spike_roles[] = {
    {"spike times", "t time times timestamp timestamps ts seconds sample samples spikes"},
    {"units", unit_words}};
static const role epoch_roles[] = {{"starts", "start starts begin onset from"},
                                   {"ends", "end ends stop stops offset to"}};
static const role unit_roles[] = {{"units", unit_words}, {"", ""}};

typedef struct {
    const char *path;
    const role *roles; // two
    cm_arena *arena;
    double *values[2]; // the second may be missing
    size_t count;
    bool has_names, has_others; // the latter if it is missing among several columns
} column_pair;

// The earliest place in a list of any word of a name, such as "Spike time (ms)" or "clusterId".
static size_t rank_of(const char *list, const char *name)
{
    size_t rank = CM_UNLISTED;
    for (size_t length; *name; name += length + (length == 0)) {
        length = isalpha((unsigned char)*name) != 0;
        while (length && isalpha((unsigned char)name[length]) &&
               !(isupper((unsigned char)name[length]) && islower((unsigned char)name[length - 1])))
            length++;
        if (length > 0)
            rank = CM_MIN(rank, cm_word_position(list, name, length));
    }
    return rank;
}

static bool knows_name(const char *name, const void *roles)
{
    const role *pair = roles;
    return rank_of(pair[0].words, name) != CM_UNLISTED ||
           rank_of(pair[1].words, name) != CM_UNLISTED;
}

// Without names the columns are taken in order. One that is not found is `count`.
static cogmap_status choose_columns(column_pair *pair, const char *const *names, size_t count,
                                    size_t chosen[2], cogmap_error *error)
{
    pair->has_names = names != NULL;
    if (!names && count > 2)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: has %zu columns and no names for them; it needs one or two, for the %s",
                       pair->path, count, pair->roles->title);
    for (size_t i = 0; i < 2; i++) {
        size_t best = CM_UNLISTED, rival = count;
        chosen[i] = names && count > 1 ? count : i;
        for (size_t column = 0; names && count > 1 && column < count; column++) {
            const size_t rank = rank_of(pair->roles[i].words, names[column]);
            rival = rank < best ? count : rank == best && rank != CM_UNLISTED ? column : rival;
            chosen[i] = rank < best ? column : chosen[i];
            best = CM_MIN(best, rank);
        }
        if (rival < count)
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s: both \"%.60s\" and \"%.60s\" could be the %s", pair->path,
                           names[chosen[i]], names[rival], pair->roles[i].title);
    }
    if (chosen[0] >= count || chosen[0] == chosen[1])
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: cannot tell which are the %s; name them \"%.*s\"", pair->path,
                       pair->roles->title, (int)strcspn(pair->roles->words, " "),
                       pair->roles->words);
    pair->has_others = count > 1 && chosen[1] >= count;
    return COGMAP_OK;
}

static double seconds_in_unit_of(const char *name)
{
    const size_t rank =
        rank_of("ms msec milliseconds us usec microseconds ns nsec nanoseconds", name);
    return rank == CM_UNLISTED ? 1 : rank < 3 ? 1e-3 : rank < 6 ? 1e-6 : 1e-9;
}

static cogmap_status read_cell(const cm_table *table, size_t row, size_t column, double scale,
                               double *value, cogmap_error *error)
{
    int64_t nanoseconds;
    if (cm_looks_numeric(cm_table_cell(table, row, column))) {
        CM_TRY(cm_table_number(table, row, column, value, error));
        *value *= scale;
    } else {
        const bool is_date = cm_table_time(table, row, column, 9, &nanoseconds, NULL) == COGMAP_OK;
        *value = is_date ? 1e-9 * (double)nanoseconds : NAN;
    }
    return isnan(*value)
               ? CM_TABLE_FAIL(table, row, column, "this column needs a number in every row", error)
               : COGMAP_OK;
}

static cogmap_status read_table(const cogmap_config *config, column_pair *pair, cogmap_error *error)
{
    const cm_conventions params = cm_table_conventions(config);
    const cm_table_hints hints = {knows_name, pair->roles, "\0.,"[params.decimal_mark],
                                  params.encoding};
    CM_SCRATCH(scratch);
    cm_bytes text;
    cm_table table;
    size_t chosen[2];
    CM_TRY(cm_file_read(pair->path, CM_MAX_TABLE_BYTES, scratch, &text, error));
    CM_TRY(cm_table_parse(pair->path, text, &hints, scratch, &table, error));
    CM_TRY(choose_columns(pair, table.names, table.column_count, chosen, error));
    for (size_t i = 0; i < 2 && chosen[i] < table.column_count; i++) {
        const double scale = table.names ? seconds_in_unit_of(table.names[chosen[i]]) : 1;
        pair->values[i] = CM_NEW(pair->arena, double, table.cells.row_count);
        CM_TRY(cm_arena_check(pair->arena, error));
        pair->count = 0;
        for (size_t row = 0; row < table.cells.row_count; row++)
            if (!cm_table_row_is_empty(&table, row))
                CM_TRY(read_cell(&table, row, chosen[i], scale, &pair->values[i][pair->count++],
                                 error));
    }
    return COGMAP_OK;
}

// Every `step`th value of an array, from `first`.
static cogmap_status take_values(const cm_array_file *file, size_t index, size_t first, size_t step,
                                 column_pair *pair, size_t which, cogmap_error *error)
{
    CM_OWNED cm_mapping *storage = NULL;
    cm_entry array;
    CM_TRY(cm_array_file_read(file, &file->arrays[index], &array, &storage, error));
    if (which > 0 && array.count / step != pair->count)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: has %zu %s but %zu %s", pair->path,
                       pair->count, pair->roles[0].title, array.count / step, pair->roles[1].title);
    pair->count = array.count / step;
    double *values = pair->values[which] = CM_NEW(pair->arena, double, pair->count);
    for (size_t i = 0; values && i < pair->count; i++)
        values[i] = cm_entry_value(&array, i * step + first);
    return cm_arena_check(pair->arena, error);
}

// The columns are an archive's arrays, or those of a lone array.
static cogmap_status read_arrays(column_pair *pair, cogmap_error *error)
{
    CM_OWNED cm_array_file *file = NULL;
    CM_TRY(cm_array_file_open(pair->path, &file, error));
    const char **names = CM_NEW(pair->arena, const char *, file->count);
    CM_TRY(cm_arena_check(pair->arena, error));
    for (size_t i = 0; i < file->count; i++)
        names[i] = file->arrays[i].name;
    const cm_entry *lone = file->count == 1 ? &file->arrays->layout.array : NULL;
    const bool is_matrix =
        lone && lone->rank > 1 && (lone->shape[0] > 1 || pair->roles == epoch_roles);
    const size_t count = is_matrix ? lone->shape[lone->rank - 1] : file->count;
    size_t chosen[2];
    CM_TRY(choose_columns(pair, lone ? NULL : names, count, chosen, error));
    for (size_t i = 0; i < 2 && chosen[i] < count; i++)
        CM_TRY(lone ? take_values(file, 0, i, count, pair, i, error)
                    : take_values(file, chosen[i], 0, 1, pair, i, error));
    return COGMAP_OK;
}

static cogmap_status read_pair(const cogmap_config *config, column_pair *pair, cogmap_error *error)
{
    CM_TRY(cm_path_has_extension(pair->path, ".npy .npz") ? read_arrays(pair, error)
                                                          : read_table(config, pair, error));
    return pair->count ? COGMAP_OK
                       : CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: has no %s", pair->path,
                                 pair->roles->title);
}

// The first value that is no whole number, or `count`.
static size_t find_fraction(const double *values, size_t count)
{
    size_t i = 0;
    while (i < count && values[i] == floor(values[i]) && fabs(values[i]) < 1e15)
        i++;
    return i;
}

// Of two columns with no names, the units are the one that is all whole numbers.
static cogmap_status find_units(const cogmap_config *config, const char *units_path,
                                column_pair *spikes, cogmap_error *error)
{
    double **values = spikes->values;
    if (units_path) {
        column_pair units = {units_path, unit_roles, .arena = spikes->arena};
        CM_TRY(read_pair(config, &units, error));
        if (units.count != spikes->count || units.values[1])
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s has %zu spikes, but %s has %zu units; it needs one for each",
                           spikes->path, spikes->count, units_path,
                           units.count * (units.values[1] ? 2 : 1));
        values[1] = units.values[0];
    } else if (spikes->has_others) {
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: cannot tell which are the units; name them \"unit\"", spikes->path);
    } else if (values[1] && !spikes->has_names &&
               find_fraction(values[0], spikes->count) == spikes->count) {
        if (find_fraction(values[1], spikes->count) == spikes->count)
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s: either column could be the units; name them \"t\" and \"unit\", or "
                           "give the units in a file of their own",
                           spikes->path);
        double *units = values[0];
        values[0] = values[1], values[1] = units;
    }
    const size_t odd = values[1] ? find_fraction(values[1], spikes->count) : spikes->count;
    if (odd < spikes->count)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: the unit of spike %zu is %g; it must be a whole number",
                       units_path ? units_path : spikes->path, odd, values[1][odd]);
    return COGMAP_OK;
}

cogmap_status cogmap_file_read_spikes(const cogmap_config *config, const char *path,
                                      const char *units_path, const char *epochs_path,
                                      cogmap_result **spikes, cogmap_error *error)
{
    CM_REQUIRE(path, error);
    CM_REQUIRE(spikes, error);
    CM_SCRATCH(arena);
    column_pair train = {path, spike_roles, .arena = arena};
    column_pair epochs = {epochs_path, epoch_roles, .arena = arena};
    CM_TRY(read_pair(config, &train, error));
    CM_TRY(find_units(config, units_path, &train, error));
    if (epochs_path)
        CM_TRY(read_pair(config, &epochs, error));
    if (epochs_path && !epochs.values[1])
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: needs the columns \"start\" and \"end\"",
                       epochs_path);

    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    cm_result_copy(result, "times", train.values[0], COGMAP_FLOAT64, CM_SHAPE(train.count));
    int64_t *units = cm_result_array(result, "units", COGMAP_INT64, CM_SHAPE(train.count));
    for (size_t i = 0; units && train.values[1] && i < train.count; i++)
        units[i] = (int64_t)train.values[1][i];
    double *spans =
        epochs_path ? cm_result_array(result, "epochs", COGMAP_FLOAT64, CM_SHAPE(epochs.count, 2))
                    : NULL;
    for (size_t i = 0; spans && i < 2 * epochs.count; i++)
        spans[i] = epochs.values[i % 2][i / 2];
    return cm_result_finish(result, COGMAP_OK, spikes, error);
}
