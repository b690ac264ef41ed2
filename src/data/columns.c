#include "data/columns.h"

#include <stdlib.h>
#include <strings.h>

#include "io/image.h"
#include "io/path.h"
#include "io/words.h"

// Names as simplify() leaves them. A column with a role's first name wins over the others.
static const char *const role_names[CM_COLUMN_ROLES] = {
    [CM_COLUMN_T] = "t time times timestamp timestamps stamp seconds datetime",
    [CM_COLUMN_X] = "x tx px easting",
    [CM_COLUMN_Y] = "y ty py northing",
    [CM_COLUMN_Z] = "z tz pz",
    [CM_COLUMN_QX] = "qx quatx orientationx rotationx",
    [CM_COLUMN_QY] = "qy quaty orientationy rotationy",
    [CM_COLUMN_QZ] = "qz quatz orientationz rotationz",
    [CM_COLUMN_QW] = "qw quatw orientationw rotationw",
    [CM_COLUMN_YAW] = "yaw theta heading psi",
    [CM_COLUMN_DX] = "dx deltax",
    [CM_COLUMN_DY] = "dy deltay",
    [CM_COLUMN_DYAW] = "dyaw dtheta dheading deltayaw deltatheta",
    [CM_COLUMN_COMPASS] = "compass",
    [CM_COLUMN_EPISODE] = "episode episodeid",
    [CM_COLUMN_FRAME] = "frame frameindex framenumber frameidx",
    [CM_COLUMN_IMAGE] = "image img file filename path imagepath filepath imagefile imagename",
};
static const char filler_words[] =
    "pos position pose coord coordinate angle field header transform translation utm in";

// What a tool's tables mean, and do not say.
typedef struct {
    const char *names; // that its header has, among others; or NULL if it has no header
    size_t width;      // of a table with no header, whose columns are then the first roles
    int yaw_unit;
} tool;

static const tool tools[] = {
    {.width = 8}, // TUM
    {.names = "path steer throttle brake speed pitch roll",
     .yaw_unit = CM_DEGREES}, // Udacity's rover
};

static const struct {
    const char *words;
    int angle, time;
} units[] = {
    {"rad rads radian radians", .angle = CM_RADIANS},
    {"deg degs degree degrees \u00b0 \xb0", .angle = CM_DEGREES},
    {"s sec secs second seconds", .time = CM_SECONDS},
    {"ms msec millis milliseconds", .time = CM_MILLISECONDS},
    {"us usec \u00b5s \u03bcs micros microseconds", .time = CM_MICROSECONDS},
    {"ns nsec nanos nanoseconds", .time = CM_NANOSECONDS},
    {"m cm mm km ft metres meters px pixels blocks", 0, 0},
};

typedef struct {
    char word[48];
    int unit; // an index into `units`, or -1
} simple_name;

static int find_unit(const char *word)
{
    for (size_t i = 0; i < CM_COUNT(units); i++)
        if (cm_is_listed(units[i].words, word))
            return (int)i;
    return -1;
}

static bool is_upper(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static bool is_lower(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

static bool is_in_word(char letter)
{
    return is_upper(letter) || is_lower(letter) || (letter >= '0' && letter <= '9') ||
           (unsigned char)letter > 127;
}

// The next word in lower case. Punctuation ends one, and so does the hump of "posX" or "XPos".
static bool take_word(const char **name, char *word, size_t capacity)
{
    const char *at = *name;
    while (*at && !is_in_word(*at))
        at++;
    size_t length = 0;
    for (; is_in_word(*at) && length + 1 < capacity; at++) {
        if (length && is_upper(*at) && (is_lower(at[-1]) || is_lower(at[1])))
            break;
        word[length++] = is_upper(*at) ? (char)(*at - 'A' + 'a') : *at;
    }
    word[length] = '\0';
    *name = at;
    return length > 0;
}

// "X_Position [m]" and "pose.position.x" both become "x".
static simple_name simplify(const char *name)
{
    simple_name simple = {.unit = -1};
    for (char word[sizeof simple.word]; take_word(&name, word, sizeof word);) {
        const size_t length = strlen(simple.word);
        if (length && find_unit(word) >= 0)
            simple.unit = find_unit(word);
        else if (!cm_is_listed(filler_words, word))
            cm_format(simple.word + length, sizeof simple.word - length, "%s", word);
    }
    return simple;
}

static bool knows_name(const char *name, const void *state)
{
    const cm_table_params *params = state;
    const char *const chosen[] = {params->x, params->y, params->yaw, params->t};
    for (size_t i = 0; i < CM_COUNT(chosen); i++)
        if (*name && !cm_looks_numeric(name) && strcasecmp(name, chosen[i]) == 0)
            return true;
    const simple_name simple = simplify(name);
    for (size_t role = 0; role < CM_COLUMN_ROLES; role++)
        if (cm_is_listed(role_names[role], simple.word))
            return true;
    return false;
}

static int unit_in_cell(const char *cell)
{
    char word[32];
    return take_word(&cell, word, sizeof word) ? find_unit(word) : -1;
}

// Some loggers put the units on a line of their own, under the names.
static bool starts_with_units(const cm_table *table)
{
    size_t found = 0;
    for (size_t i = 0; table->names && table->cells.row_count && i < table->column_count; i++) {
        const char *cell = cm_table_cell(table, 0, i);
        if (cm_looks_numeric(cell))
            return false;
        found += unit_in_cell(cell) >= 0 || strcmp(cell, "-") == 0;
    }
    return found > 0;
}

static cogmap_status refuse_columns(const cm_table *table, const char *problem, const char *cure,
                                    cogmap_error *error)
{
    char list[400] = "";
    for (size_t i = 0, length = 0; table->names && i < table->column_count && length < 340; i++)
        length += (size_t)cm_format(list + length, sizeof list - length, "%s%.40s",
                                    i ? ", " : "its columns are ", table->names[i]);
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: %s (%s); %s", table->path, problem,
                   table->names ? list : "it has no header", cure);
}

static cogmap_status take_chosen(const cm_table *table, const char *choice, const char *key,
                                 cm_column *column, cogmap_error *error)
{
    if (strcasecmp(choice, "none") == 0)
        return COGMAP_OK;
    size_t index = 0;
    while (table->names && index < table->column_count &&
           strcasecmp(table->names[index], choice) != 0)
        index++;
    if (!table->names || index == table->column_count)
        index = choice[strspn(choice, "0123456789")] ? SIZE_MAX : strtoul(choice, NULL, 10) - 1;
    *column = (cm_column){.is_present = true, .index = index};
    if (index < table->column_count)
        return COGMAP_OK;
    char problem[128];
    cm_format(problem, sizeof problem, "%s is \"%.40s\", and there is no such column", key, choice);
    return refuse_columns(table, problem, "give a name, or a number from 1", error);
}

// A role that no option can settle takes the first of its columns.
static cogmap_status find_by_name(const cm_table *table, const simple_name *names,
                                  cm_column_role role, const char *key, cm_column *column,
                                  cogmap_error *error)
{
    size_t matches[2] = {0}, firsts[2] = {0}; // by the role's own name, and by any other
    for (size_t i = 0; table->names && i < table->column_count; i++) {
        const size_t position =
            cm_word_position(role_names[role], names[i].word, strlen(names[i].word));
        if (position != CM_UNLISTED && matches[position > 0]++ == 0)
            firsts[position > 0] = i;
    }
    const size_t best = matches[0] ? 0 : 1;
    *column = (cm_column){.is_present = matches[best] > 0, .index = firsts[best]};
    if (matches[best] < 2 || !key)
        return COGMAP_OK;
    char problem[64], cure[64];
    cm_format(problem, sizeof problem, "several columns could be %.*s",
              (int)strcspn(role_names[role], " "), role_names[role]);
    cm_format(cure, sizeof cure, "set %s to the name or number of one", key);
    return refuse_columns(table, problem, cure, error);
}

static bool has_names(const simple_name *names, size_t count, const char *wanted)
{
    size_t found = 0, words = 1;
    for (size_t i = 0; i < count; i++)
        found += cm_is_listed(wanted, names[i].word);
    for (; (wanted = strchr(wanted, ' ')); wanted++)
        words++;
    return found == words;
}

static tool find_tool(const cm_table *table, const simple_name *names)
{
    for (const tool *row = tools; row < tools + CM_COUNT(tools); row++)
        if (row->names ? has_names(names, table->column_count, row->names)
                       : !table->names && table->column_count == row->width)
            return *row;
    return (tool){0};
}

static cogmap_status find_roles(cm_labelled_table *self, const simple_name *names,
                                const cm_table_params *params, cm_log_purpose purpose,
                                cogmap_error *error)
{
    struct {
        const char *key, *value;
    } options[CM_COLUMN_ROLES] = {{0}};
    const bool is_odometry = purpose == CM_LOG_ODOMETRY;
    if (purpose != CM_LOG_IMAGE_LIST) {
        const cm_column_role roles[] = {is_odometry ? CM_COLUMN_DX : CM_COLUMN_X,
                                        is_odometry ? CM_COLUMN_DY : CM_COLUMN_Y,
                                        is_odometry ? CM_COLUMN_DYAW : CM_COLUMN_YAW, CM_COLUMN_T};
        const char *const keys[] = {"table.x", "table.y", "table.yaw", "table.t"};
        const char *const values[] = {params->x, params->y, params->yaw, params->t};
        for (size_t i = 0; i < CM_COUNT(roles); i++)
            options[roles[i]].key = keys[i], options[roles[i]].value = values[i];
    }
    const cm_table *table = &self->table;
    const size_t fixed = is_odometry ? 0 : find_tool(table, names).width;
    for (cm_column_role role = 0; role < CM_COLUMN_ROLES; role++) {
        cm_column *column = &self->columns[role];
        if (options[role].key && *options[role].value)
            CM_TRY(take_chosen(table, options[role].value, options[role].key, column, error));
        else if (fixed)
            *column = (cm_column){.is_present = role < fixed, .index = role};
        else
            CM_TRY(find_by_name(table, names, role, options[role].key, column, error));
    }
    return COGMAP_OK;
}

// Images are known by their cells, under whatever name: "frame" may hold numbers or files.
static void find_images(cm_labelled_table *self)
{
    const cm_table *table = &self->table;
    cm_column *image = &self->columns[CM_COLUMN_IMAGE], *frame = &self->columns[CM_COLUMN_FRAME];
    size_t row = 0;
    while (row + 1 < table->cells.row_count && cm_table_row_is_empty(table, row))
        row++;
    cm_column found = {0};
    for (size_t i = 0; i < table->column_count; i++)
        if (cm_path_has_extension(cm_table_cell(table, row, i), CM_IMAGE_EXTENSIONS) &&
            (!found.is_present || (image->is_present && image->index == i)))
            found = (cm_column){.is_present = true, .index = i};
    *image = found;
    frame->is_present &= cm_looks_numeric(cm_table_cell(table, row, frame->index));
}

static void find_units(cm_labelled_table *self, const simple_name *names,
                       const cm_table_params *params)
{
    for (cm_column_role role = 0; role < CM_COLUMN_ROLES; role++) {
        cm_column *column = &self->columns[role];
        const int unit = column->is_present ? names[column->index].unit : -1;
        const int written = unit < 0              ? CM_UNSTATED
                            : role == CM_COLUMN_T ? units[unit].time
                                                  : units[unit].angle;
        const int chosen = role == CM_COLUMN_T ? params->time_unit : params->angle_unit;
        column->unit = chosen ? chosen : written;
        if (!column->unit && role == CM_COLUMN_YAW)
            column->unit = find_tool(&self->table, names).yaw_unit;
    }
}

static cogmap_status check_purpose(cm_labelled_table *self, cm_log_purpose purpose,
                                   cogmap_error *error)
{
    const cm_table *table = &self->table;
    cm_column *columns = self->columns;
    if (purpose == CM_LOG_POSES &&
        !(columns[CM_COLUMN_X].is_present && columns[CM_COLUMN_Y].is_present))
        return refuse_columns(table, "cannot tell which columns are x and y",
                              "name them so, or set table.x and table.y to their names or numbers",
                              error);
    if (purpose == CM_LOG_ODOMETRY &&
        !(columns[CM_COLUMN_DX].is_present && columns[CM_COLUMN_DY].is_present &&
          columns[CM_COLUMN_DYAW].is_present))
        return refuse_columns(
            table, "cannot tell which columns are dx, dy and dyaw",
            "name them so, or set table.x, table.y and table.yaw to their names or numbers", error);
    if (purpose == CM_LOG_IMAGE_LIST) {
        if (!columns[CM_COLUMN_IMAGE].is_present)
            return refuse_columns(table, "lists no PNG or JPEG files",
                                  "each line must be a time and a file", error);
        columns[CM_COLUMN_T].is_present = true; // the first, unless another is named so
    }
    return COGMAP_OK;
}

cogmap_status cm_label_table(const char *path, cm_bytes text, const cm_table_params *params,
                             cm_log_purpose purpose, cm_arena *arena, cm_labelled_table *labelled,
                             cogmap_error *error)
{
    const char decimal_mark = "\0.,"[params->decimal_mark];
    const cm_table_hints hints = {knows_name, params, decimal_mark, params->encoding};
    cm_table *table = &labelled->table;
    *labelled = (cm_labelled_table){0};
    CM_TRY(cm_table_parse(path, text, &hints, arena, table, error));

    simple_name *names = CM_NEW(arena, simple_name, table->column_count);
    CM_TRY(cm_arena_check(arena, error));
    const bool has_units = starts_with_units(table);
    for (size_t i = 0; i < table->column_count; i++) {
        names[i] = simplify(table->names ? table->names[i] : "");
        const int below = has_units ? unit_in_cell(cm_table_cell(table, 0, i)) : -1;
        if (below >= 0)
            names[i].unit = below;
    }
    table->cells.rows += has_units;
    table->cells.row_count -= has_units;
    if (!table->cells.row_count)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: has no rows of numbers", path);

    CM_TRY(find_roles(labelled, names, params, purpose, error));
    find_images(labelled);
    find_units(labelled, names, params);
    return check_purpose(labelled, purpose, error);
}
