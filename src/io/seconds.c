#include "io/seconds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "io/words.h"

static const char digits[] = "0123456789";

cm_real_text cm_format_seconds(int64_t nanoseconds)
{
    const imaxdiv_t parts = imaxdiv(nanoseconds, 1000000000);
    cm_real_text out;
    int length = cm_format(out.text, sizeof out.text, "%s%jd.%09jd", nanoseconds < 0 ? "-" : "",
                           imaxabs(parts.quot), imaxabs(parts.rem));
    while (out.text[length - 1] == '0' && out.text[length - 2] != '.')
        out.text[--length] = '\0';
    return out;
}

bool cm_parse_time(const char *text, int power, int64_t *nanoseconds)
{
    const bool negative = *text == '-';
    text += negative || *text == '+';
    const size_t whole = strspn(text, digits), point = text[whole] == '.';
    const size_t count = whole + (point ? strspn(text + whole + 1, digits) : 0);
    char *end = (char *)text + count + point;
    const long exponent = *end == 'e' || *end == 'E' ? strtol(end + 1, &end, 10) : 0;
    if (!count || *end || !strchr(".0123456789", end[-1]) || exponent < -999 || exponent > 999)
        return false;

    // The digits down to that of the nanoseconds, and then one more to round by.
    const long kept = (long)whole + exponent + power;
    int64_t value = 0;
    for (long i = 0; i <= kept; i++) {
        const size_t place = (size_t)i;
        const int digit = place < count ? text[place + (place >= whole)] - '0' : 0;
        if ((i < kept && __builtin_mul_overflow(value, 10, &value)) ||
            __builtin_add_overflow(value, i < kept ? digit : digit >= 5, &value))
            return false;
    }
    *nanoseconds = negative ? -value : value;
    return true;
}

// Exactly `count` digits, after one of `marks` if there is one.
static bool take_field(const char **text, const char *marks, size_t count, int *value)
{
    const char *start = *text + (**text && strchr(marks, **text));
    if (strspn(start, digits) < count)
        return false;
    for (*value = 0, *text = start; *text < start + count; ++*text)
        *value = *value * 10 + (**text - '0');
    return true;
}

static bool parse_zone(const char *text, int *seconds)
{
    *seconds = 0;
    if (*text != '+' && *text != '-')
        return !*text || strcmp(text, "Z") == 0;
    const int sign = *text == '-' ? -1 : 1;
    int hours, minutes = 0;
    if (!take_field(&text, "+-", 2, &hours) || (*text && !take_field(&text, ":", 2, &minutes)))
        return false;
    *seconds = sign * (hours * 60 + minutes) * 60;
    return !*text;
}

bool cm_parse_date(const char *text, int64_t *nanoseconds)
{
    struct tm date = {0};
    if (!take_field(&text, "", 4, &date.tm_year) || !take_field(&text, "-_/", 2, &date.tm_mon) ||
        !take_field(&text, "-_/", 2, &date.tm_mday) || !*text || strchr(digits, *text) ||
        !take_field(&text, "T -_", 2, &date.tm_hour) ||
        !take_field(&text, ":-_", 2, &date.tm_min) || !take_field(&text, ":-_", 2, &date.tm_sec))
        return false;
    if (date.tm_year < 1700 || date.tm_year > 2200 || date.tm_mon < 1 || date.tm_mon > 12 ||
        date.tm_mday < 1 || date.tm_mday > 31 || date.tm_hour > 23 || date.tm_min > 59 ||
        date.tm_sec > 60)
        return false;
    int64_t fraction = 0, place = 1000000000;
    if (*text && strchr(".,_", *text))
        for (text++; *text && strchr(digits, *text); text++)
            fraction += (*text - '0') * (place /= 10);
    int zone;
    if (!parse_zone(text, &zone))
        return false;
    date.tm_year -= 1900;
    date.tm_mon -= 1;
    *nanoseconds = ((int64_t)timegm(&date) - zone) * 1000000000 + fraction;
    return true;
}

static bool take_day_or_month(const char **text, int *value)
{
    return take_field(text, "", 2, value) || take_field(text, "", 1, value);
}

static bool take_month_name(const char **text, int *month)
{
    const size_t position =
        cm_word_position("jan feb mar apr may jun jul aug sep oct nov dec", *text, 3);
    if (position == CM_UNLISTED)
        return false;
    *month = (int)position + 1;
    *text += strcspn(*text, " -");
    return true;
}

bool cm_parse_date_with_year_last(const char *text, int64_t *nanoseconds)
{
    int first, second, year;
    if (!take_day_or_month(&text, &first) || !*text || !strchr("./ -", *text))
        return false;
    const char mark[] = {*text++, '\0'};
    const bool is_numeric = strchr("./", *mark);
    if (!(is_numeric ? take_day_or_month(&text, &second) : take_month_name(&text, &second)) ||
        *text != *mark || !take_field(&text, mark, 4, &year))
        return false;
    if (*mark == '/' && first != second && first <= 12 && second <= 12)
        return false;
    const bool is_month_first = *mark == '/' && second > 12;
    char year_first[64];
    return cm_format(year_first, sizeof year_first, "%04d-%02d-%02d%s", year,
                     is_month_first ? first : second, is_month_first ? second : first,
                     text) < (int)sizeof year_first &&
           cm_parse_date(year_first, nanoseconds);
}
