#include "data/columns.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

#include "data/column_names.h"
#include "data/tools.h"
#include "io/words.h"

typedef struct {
    const cm_header *header;
    cm_raw_log *raw;
    cm_column_name *names;
    cm_column *columns;
} finder;

bool cm_is_column_name(const char *name, const void *state)
{
    if (strpbrk(name, "0123456789") ? !name[strspn(name, "0123456789+-.,;|eE \t")]
                                    : !*name) // most cells, and whole lines
        return false;
    const cm_conventions *conventions = state;
    const char *const chosen[] = {conventions->x, conventions->y, conventions->yaw, conventions->t};
    for (size_t i = 0; i < CM_COUNT(chosen); i++)
        if (strcasecmp(name, chosen[i]) == 0)
            return true;
    const char *dot = strrchr(name, '.');
    return cm_read_column_name(name).role < CM_COLUMN_ROLES || (dot && cm_is_listed(".x .y", dot));
}

static cogmap_status refuse(const finder *self, const char *problem, const char *cure,
                            cogmap_error *error)
{
    const cm_header *header = self->header;
    char list[400] = "";
    for (size_t i = 0, length = 0; header->names && i < header->count && length < 340; i++)
        length += (size_t)cm_format(list + length, sizeof list - length, "%s%.40s",
                                    i ? ", " : "its columns are ", header->names[i]);
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: %s (%s); %s", self->raw->log.path, problem,
                   header->names ? list : "it has no header", cure);
}

static bool is_tool(const finder *self, const cm_tool *tool)
{
    const cm_header *header = self->header;
    if (tool->shape || !header->names)
        return tool->shape && !header->names && fnmatch(tool->shape, header->shape, 0) == 0;
    char pattern[32];
    for (const char *at = tool->names; *at; at += strlen(pattern), at += *at == ' ') {
        cm_format(pattern, sizeof pattern, "%.*s", (int)strcspn(at, " "), at);
        size_t i = 0;
        while (i < header->count && fnmatch(pattern, header->names[i], FNM_CASEFOLD) != 0 &&
               strcmp(pattern, self->names[i].word) != 0)
            i++;
        if (i == header->count)
            return false;
    }
    return true;
}

// Names as table.columns gives them, which the bindings may have spelt as a list.
static cogmap_status rename_columns(const finder *self, const char *list, cogmap_error *error)
{
    static const char gaps[] = " ,[]'\"";
    for (size_t i = 0; i < self->header->count; i++) {
        char name[64];
        list += strspn(list, gaps);
        cm_format(name, sizeof name, "%.*s", (int)strcspn(list, gaps), list);
        self->names[i] = cm_read_column_name(name);
        list += strcspn(list, gaps);
    }
    return list[strspn(list, gaps)] ? refuse(self, "table.columns has too many names",
                                             "give one for each column, from the left", error)
                                    : COGMAP_OK;
}

static cogmap_status apply_tool(const finder *self, cogmap_error *error)
{
    cm_raw_log *raw = self->raw;
    cm_reading *reading = &raw->conventions.reading;
    if (raw->purpose == CM_LOG_ODOMETRY && *raw->conventions.odometry_columns)
        memcpy(raw->conventions.columns, raw->conventions.odometry_columns, CM_TEXT_CAPACITY);
    if (*raw->conventions.columns)
        return rename_columns(self, raw->conventions.columns, error);
    const cm_tool *tool = cm_tools;
    while ((tool->names || tool->shape) && !is_tool(self, tool))
        tool++;
    // A shape alone is weak evidence, which a choice of x overrules unless it is TUM's.
    if (tool->shape && *raw->conventions.x && (tool != cm_tools || raw->purpose == CM_LOG_ODOMETRY))
        return COGMAP_OK;
    for (cm_convention which = 0; which < CM_CONVENTIONS; which++)
        reading->guessed[which] =
            tool->guessed[which] ? tool->guessed[which] : reading->guessed[which];
    if (!reading->stated[CM_TIME_UNIT])
        reading->stated[CM_TIME_UNIT] = tool->guessed[CM_TIME_UNIT];
    reading->may_look_aside |= tool->may_look_aside;
    raw->is_unordered = tool->is_unordered;
    raw->log.counts_from_zero = tool->counts_from_zero;
    raw->log.is_estimate = tool->is_estimate;
    const char *columns = tool->columns ? tool->columns : self->header->usual;
    return columns ? rename_columns(self, columns, error) : COGMAP_OK;
}

// Exactly; then in any letter case; then without a body part.
static bool is_named(const char *name, const char *choice, int leniency)
{
    const char *dot = leniency > 1 ? strrchr(name, '.') : NULL;
    return (leniency ? strcasecmp(dot ? dot + 1 : name, choice) : strcmp(name, choice)) == 0;
}

static cogmap_status take_chosen(const finder *self, const char *choice, const char *key,
                                 cm_column *column, cogmap_error *error)
{
    const cm_header *header = self->header;
    size_t matches = 0;
    for (int pass = 0; pass < 3 && !matches && header->names; pass++)
        for (size_t i = 0; i < header->count; i++)
            if (is_named(header->names[i], choice, pass))
                column->index = i, matches++;
    if (!matches)
        column->index =
            choice[strspn(choice, "0123456789")] ? SIZE_MAX : strtoul(choice, NULL, 10) - 1;
    column->is_present = column->index < header->count;
    if (column->is_present && matches < 2)
        return COGMAP_OK;
    char problem[128];
    cm_format(problem, sizeof problem, "%s is \"%.40s\", and there %s", key, choice,
              matches ? "are several such columns" : "is no such column");
    return refuse(self, problem,
                  matches ? "give a number from 1" : "give a name, or a number from 1", error);
}

// The length of "head." in "head.x"; or 0.
static size_t part_length(const char *name)
{
    const size_t length = strlen(name);
    return length > 2 && strchr("xX", name[length - 1]) && strchr("._ ", name[length - 2])
               ? length - 1
               : 0;
}

static bool is_likelihood(const char *name)
{
    return cm_is_listed("likelihood score confidence", name);
}

// Favour the columns whose names begin with a part's, and read the rest of each name.
static size_t favour_part(const finder *self, const char *part, size_t length)
{
    size_t favoured = 0;
    for (size_t i = 0; self->header->names && i < self->header->count; i++) {
        const char *name = self->header->names[i];
        if (strncasecmp(name, part, length) != 0 || !strspn(name + length, "._ "))
            continue;
        const cm_column_name rest =
            cm_read_column_name(is_likelihood(name + length + 1) ? "likelihood" : name + length);
        if (rest.role < CM_COLUMN_ROLES)
            self->names[i] = rest, self->names[i].rank = 0, favoured++;
    }
    return favoured;
}

// Pose estimators give x, y and a likelihood for each part of a body.
static cogmap_status find_body_part(const finder *self, const cm_column *chosen_x,
                                    cogmap_error *error)
{
    const char *const *names = self->header->names, *part = self->raw->conventions.body_part;
    if (*part)
        return favour_part(self, part, strlen(part))
                   ? COGMAP_OK
                   : refuse(self, "no column's name begins with table.body_part",
                            "give one that does", error);
    size_t found = chosen_x->index, parts = chosen_x->is_present;
    for (size_t i = 0; names && !chosen_x->is_present && i < self->header->count; i++) {
        if (self->names[i].role == CM_COLUMN_X)
            return COGMAP_OK;
        const size_t length = part_length(names[i]);
        for (size_t j = i + 1; length && j < CM_MIN(i + 5, self->header->count); j++)
            if (strncmp(names[i], names[j], length) == 0 && is_likelihood(names[j] + length))
                found = parts++ ? found : i;
    }
    if (parts && names && part_length(names[found]))
        favour_part(self, names[found], part_length(names[found]) - 1);
    if (parts < 2)
        return COGMAP_OK;
    char cure[128];
    cm_format(cure, sizeof cure, "choose one, as with table.body_part=%.*s",
              (int)part_length(names[found]) - 1, names[found]);
    return refuse(self, "it tracks several parts", cure, error);
}

// Two names that are spelt alike are ambiguous. So are any two of one rank, if an option chooses.
static cogmap_status find_by_name(const finder *self, cm_column_role role, const char *key,
                                  cogmap_error *error)
{
    cm_column *column = &self->columns[role];
    bool is_ambiguous = false;
    for (size_t i = 0; i < self->header->count; i++) {
        const cm_column_name *name = &self->names[i], *best = &self->names[column->index];
        if (name->role == role && (!column->is_present || name->rank < best->rank))
            *column = (cm_column){.is_present = true, .index = i}, is_ambiguous = false;
        else if (name->role == role && name->rank == best->rank)
            is_ambiguous |= key || strcmp(name->word, best->word) == 0;
    }
    if (!is_ambiguous || role == CM_COLUMN_DISTANCE ||
        (role == CM_COLUMN_LIKELIHOOD && *self->raw->conventions.x)) {
        column->is_present &= !is_ambiguous;
        return COGMAP_OK;
    }
    char problem[64], cure[64];
    int length;
    const char *name = cm_role_name(role, &length);
    cm_format(problem, sizeof problem, "several columns could be %.*s", length, name);
    cm_format(cure, sizeof cure, "set %s to the name or number of one", key ? key : "");
    return refuse(self, problem, key ? cure : "name the columns to read with table.columns", error);
}

static cogmap_status find_roles(const finder *self, cogmap_error *error)
{
    const cm_conventions *conventions = &self->raw->conventions;
    const bool are_steps = self->raw->purpose == CM_LOG_ODOMETRY;
    const struct {
        cm_column_role role;
        const char *key, *choice;
    } options[] = {{are_steps ? CM_COLUMN_DX : CM_COLUMN_X, "table.x", conventions->x},
                   {are_steps ? CM_COLUMN_DY : CM_COLUMN_Y, "table.y", conventions->y},
                   {are_steps ? CM_COLUMN_DYAW : CM_COLUMN_YAW, "table.yaw", conventions->yaw},
                   {CM_COLUMN_T, "table.t", conventions->t}};
    const char *keys[CM_COLUMN_ROLES] = {0};
    bool is_chosen[CM_COLUMN_ROLES] = {0};
    for (size_t i = 0; i < CM_COUNT(options); i++) {
        keys[options[i].role] = options[i].key;
        is_chosen[options[i].role] = *options[i].choice;
        if (*options[i].choice && strcasecmp(options[i].choice, "none") != 0)
            CM_TRY(take_chosen(self, options[i].choice, options[i].key,
                               &self->columns[options[i].role], error));
    }
    CM_TRY(find_body_part(self, &self->columns[CM_COLUMN_X], error));
    for (cm_column_role role = 0; role < CM_COLUMN_ROLES; role++)
        if (!is_chosen[role])
            CM_TRY(find_by_name(self, role, keys[role], error));
    return COGMAP_OK;
}

static bool have_all(const cm_column *columns, size_t count)
{
    return !count || (columns->is_present && have_all(columns + 1, count - 1));
}

static void settle_rotations(const finder *self)
{
    cm_column *columns = self->columns;
    const cm_conventions *conventions = &self->raw->conventions;
    cm_reading *reading = &self->raw->conventions.reading;
    const bool are_used = (!columns[CM_COLUMN_YAW].is_present && !*conventions->yaw) ||
                          cm_meaning(reading, CM_TRANSFORM) == CM_WORLD_TO_CAMERA;
    const bool has_quaternion = are_used && have_all(&columns[CM_COLUMN_QX], 4);
    const bool has_matrix = are_used && !has_quaternion && have_all(&columns[CM_COLUMN_R11], 9);
    for (cm_column_role role = CM_COLUMN_QX; role < CM_COLUMN_YAW; role++)
        columns[role].is_present = role < CM_COLUMN_R11 ? has_quaternion : has_matrix;
    reading->guessed[CM_QUATERNION] =
        columns[CM_COLUMN_QW].index < columns[CM_COLUMN_QX].index ? CM_WXYZ : CM_XYZW;
    if (*conventions->columns && !reading->stated[CM_QUATERNION])
        reading->stated[CM_QUATERNION] = reading->guessed[CM_QUATERNION];
}

// A receiver's heading is a bearing, in degrees.
static void settle_fixes(const finder *self)
{
    cm_column *x = &self->columns[CM_COLUMN_X], *y = &self->columns[CM_COLUMN_Y],
              *yaw = &self->columns[CM_COLUMN_YAW];
    cm_reading *reading = &self->raw->conventions.reading;
    if (!x->is_present && !y->is_present && have_all(&self->columns[CM_COLUMN_LONGITUDE], 2))
        *x = self->columns[CM_COLUMN_LONGITUDE], *y = self->columns[CM_COLUMN_LATITUDE];
    const cm_column_role first = have_all(x, 2) ? self->names[x->index].role : CM_COLUMN_ROLES;
    if (first != CM_COLUMN_LONGITUDE && first != CM_COLUMN_LATITUDE)
        return;
    if (!reading->stated[CM_POSITION])
        reading->stated[CM_POSITION] = first == CM_COLUMN_LONGITUDE ? CM_LON_LAT : CM_LAT_LON;
    for (size_t i = 0; i < self->header->count && !*self->raw->conventions.yaw; i++) {
        if (cm_is_listed("heading bearing course azimuth", self->names[i].word) &&
            (!yaw->is_present || yaw->index == i)) {
            *yaw = (cm_column){.is_present = true, .index = i};
            reading->guessed[CM_ANGLE_UNIT] = CM_DEGREES, reading->guessed[CM_ANGLES] = CM_BEARING;
        }
    }
}

// A choice of y says which axis is up. If it is the column of z, the ground is x and z.
static cogmap_status settle_height(const finder *self, cogmap_error *error)
{
    cm_column *y = &self->columns[CM_COLUMN_Y], *z = &self->columns[CM_COLUMN_Z];
    int *up = &self->raw->conventions.reading.stated[CM_UP];
    if (!*self->raw->conventions.y || !y->is_present || !z->is_present || *up)
        return COGMAP_OK;
    *up = y->index == z->index ? CM_MINUS_Y : CM_PLUS_Z;
    if (y->index != z->index)
        return COGMAP_OK;
    *y = (cm_column){0};
    CM_TRY(find_by_name(self, CM_COLUMN_Y, NULL, error));
    *y = y->is_present ? *y : *z;
    return COGMAP_OK;
}

// One position is along a line, unless a column with an unknown name could be its y.
static bool is_along_a_line(const finder *self)
{
    const cm_conventions *conventions = &self->raw->conventions;
    cm_column *x = &self->columns[CM_COLUMN_X];
    if (!x->is_present && self->columns[CM_COLUMN_DISTANCE].is_present) {
        *x = self->columns[CM_COLUMN_DISTANCE];
        return true;
    }
    bool has_unknown = false;
    for (size_t i = 0; i < self->header->count; i++)
        has_unknown |= self->names[i].role == CM_COLUMN_ROLES && i != x->index &&
                       self->header->shape[i] == 'n';
    return x->is_present && (!has_unknown || *conventions->y || *conventions->columns ||
                             conventions->reading.stated[CM_POSITION] == CM_LINE);
}

static cogmap_status check_purpose(const finder *self, cogmap_error *error)
{
    cm_column *columns = self->columns;
    const cm_log_purpose purpose = self->raw->purpose;
    const bool has_yaw = columns[CM_COLUMN_YAW].is_present || columns[CM_COLUMN_QW].is_present ||
                         columns[CM_COLUMN_R11].is_present;
    if (purpose == CM_LOG_POSES && !have_all(&columns[CM_COLUMN_X], 2))
        return !columns[CM_COLUMN_Y].is_present && is_along_a_line(self)
                   ? COGMAP_OK
                   : refuse(self, "cannot tell which columns are x and y",
                            "name them so, or set table.x and table.y to their names or numbers (y "
                            "to none along a line)",
                            error);
    columns[CM_COLUMN_X].is_present &= columns[CM_COLUMN_Y].is_present && purpose != CM_LOG_TIMES;
    if (purpose == CM_LOG_ODOMETRY && !have_all(&columns[CM_COLUMN_DX], 3) &&
        !(columns[CM_COLUMN_X].is_present && has_yaw))
        return refuse(self, "cannot tell which columns are dx, dy and dyaw, or x, y and yaw",
                      "name them so, or list the columns in odometry.columns, such as t,dx,dy,dyaw",
                      error);
    columns[CM_COLUMN_T].is_present |= purpose == CM_LOG_TIMES; // the first, unless one is named so
    return COGMAP_OK;
}

cogmap_status cm_find_columns(const cm_header *header, cm_raw_log *raw,
                              cm_column columns[CM_COLUMN_ROLES], cogmap_error *error)
{
    const finder self = {header, raw, CM_NEW(raw->scratch, cm_column_name, header->count), columns};
    CM_TRY(cm_arena_check(raw->scratch, error));
    memset(columns, 0, CM_COLUMN_ROLES * sizeof *columns);
    for (size_t i = 0; i < header->count; i++)
        self.names[i] = cm_read_column_name(header->names ? header->names[i] : "");
    CM_TRY(apply_tool(&self, error));
    for (size_t i = 0; header->units && i < header->count; i++)
        cm_read_unit(header->units[i], &self.names[i]);
    CM_TRY(find_roles(&self, error));
    settle_fixes(&self);
    settle_rotations(&self);
    CM_TRY(settle_height(&self, error));

    // Nanoseconds are a fraction beside a column of seconds, and otherwise the time itself.
    cm_column *time = &columns[CM_COLUMN_T], *fraction = &columns[CM_COLUMN_FRACTION];
    if (!time->is_present && !*raw->conventions.t)
        *time = *fraction;
    fraction->is_present &= time->is_present && self.names[time->index].time_unit == CM_SECONDS;
    for (cm_column_role role = 0; role < CM_COLUMN_ROLES; role++) {
        const cm_column_name *name = &self.names[columns[role].index];
        columns[role].unit = !columns[role].is_present ? 0
                             : role == CM_COLUMN_T     ? name->time_unit
                                                       : name->angle_unit;
    }
    return check_purpose(&self, error);
}
