#include "data/column_names.h"

#include "io/words.h"

// As their words are joined. Those before a bar win over those after it.
static const char *const role_names[CM_COLUMN_ROLES] = {
    [CM_COLUMN_X] = "x | tx px easting prsrx",
    [CM_COLUMN_Y] = "y | ty py northing prsry",
    [CM_COLUMN_Z] = "z | tz pz prsrz",
    [CM_COLUMN_QX] = "qx | quatx quaternionx orientationx rotationx rotx qrsx | q1",
    [CM_COLUMN_QY] = "qy | quaty quaterniony orientationy rotationy roty qrsy | q2",
    [CM_COLUMN_QZ] = "qz | quatz quaternionz orientationz rotationz rotz qrsz | q3",
    [CM_COLUMN_QW] = "qw | quatw quaternionw orientationw rotationw rotw qrsw | q0",
    [CM_COLUMN_R11] = "r11",
    "r12",
    "r13",
    "r21",
    "r22",
    "r23",
    "r31",
    "r32",
    "r33",
    [CM_COLUMN_YAW] = "yaw | theta heading psi",
    [CM_COLUMN_LIKELIHOOD] = "likelihood",
    [CM_COLUMN_DX] = "dx | deltax",
    [CM_COLUMN_DY] = "dy | deltay",
    [CM_COLUMN_DYAW] = "dyaw | dtheta dheading deltayaw deltatheta",
    [CM_COLUMN_COMPASS] = "compass",
    [CM_COLUMN_T] = "t | time times timestamp timestamps stamp seconds datetime | sec",
    [CM_COLUMN_FRACTION] = "nanosec",
    [CM_COLUMN_EPISODE] = "episode | episodeid",
    [CM_COLUMN_SUBJECT] = "subject | vehiclename childframeid track individual",
    [CM_COLUMN_FRAME] = "frame | frameindex framenumber frameidx | frameid coords",
    [CM_COLUMN_IMAGE] =
        "image | img file filename path imagepath filepath imagefile imagename | name",
    [CM_COLUMN_LONGITUDE] = "longitude | lon long lng gpslongitude gpslon",
    [CM_COLUMN_LATITUDE] = "latitude | lat gpslatitude gpslat",
    [CM_COLUMN_DISTANCE] = "position | linear linearized",
};
static const char filler_words[] = "pos position pose coord coordinate angle field header "
                                   "transform transforms0 translation utm in";

static const struct {
    const char *words;
    int angle, time;
} units[] = {
    {"rad rads radian radians", .angle = CM_RADIANS},
    {"deg degs degree degrees \u00b0 \xb0", .angle = CM_DEGREES},
    {"s sec secs second seconds", .time = CM_SECONDS},
    {"ms msec millis milliseconds", .time = CM_MILLISECONDS},
    {"us usec \u00b5s \u03bcs micros microseconds", .time = CM_MICROSECONDS},
    {"ns nsec nsecs nanos nanosec nanosecs nanoseconds", .time = CM_NANOSECONDS},
    {"m cm mm km ft metres meters px pixels blocks", 0, 0},
};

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

static bool take_unit(const char *word, cm_column_name *name)
{
    for (size_t i = 0; i < CM_COUNT(units); i++) {
        if (cm_is_listed(units[i].words, word)) {
            name->angle_unit = units[i].angle, name->time_unit = units[i].time;
            return true;
        }
    }
    return false;
}

bool cm_read_unit(const char *cell, cm_column_name *name)
{
    char word[sizeof name->word];
    return take_word(&cell, word, sizeof word) && take_unit(word, name);
}

static void find_role(cm_column_name *name)
{
    for (name->role = 0; name->role < CM_COLUMN_ROLES; name->role++) {
        const char *list = role_names[name->role];
        const size_t position = cm_word_position(list, name->word, strlen(name->word));
        if (position == CM_UNLISTED)
            continue;
        for (size_t i = 0; i < position; i++, list = strchr(list, ' ') + 1)
            name->rank += *list == '|';
        return;
    }
}

cm_column_name cm_read_column_name(const char *text)
{
    cm_column_name name = {.rank = 2}; // leaving room for those that their context favours
    bool is_position = false, is_fraction = false;
    for (char word[sizeof name.word]; take_word(&text, word, sizeof word);) {
        const size_t length = strlen(name.word);
        is_position |= cm_is_listed("pos position", word);
        is_fraction |= cm_is_listed("nsec nsecs nanosec nanosecs", word);
        if (strcmp(word, "header") == 0) // a ROS message's own stamp, not that of its arrival
            name.rank = 0;
        if (!length && (is_fraction || cm_is_listed("sec secs", word)) && take_unit(word, &name))
            strcpy(name.word, "sec");
        else if (!((length || is_position) && take_unit(word, &name)) &&
                 !cm_is_listed(filler_words, word))
            cm_format(name.word + length, sizeof name.word - length, "%s", word);
    }
    if (!*name.word && is_position)
        strcpy(name.word, "position");
    find_role(&name);
    if (name.role == CM_COLUMN_T && is_fraction)
        name.role = CM_COLUMN_FRACTION;
    return name;
}

const char *cm_role_name(cm_column_role role, int *length)
{
    *length = (int)strcspn(role_names[role], " ");
    return role_names[role];
}
