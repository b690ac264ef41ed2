#include "io/seconds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

// What follows a day: the time, with any fraction of a second and any zone.
static bool parse_time_of_day(const char *text, struct tm date, int64_t *nanoseconds)
{
    static const char *const forms[] = {"%H:%M:%S", "%H-%M-%S", "%H_%M_%S", "%H%M%S"};
    const char *rest = NULL;
    for (size_t i = 0; !rest && i < CM_COUNT(forms) && strspn(text, "T -_"); i++)
        rest = strptime(text + 1, forms[i], &date);
    if (!rest || rest - text < 7 || date.tm_year < -200 || date.tm_year > 300)
        return false;
    int64_t fraction = 0, place = 1000000000;
    if (strspn(rest, ".,_"))
        for (rest++; strspn(rest, digits); rest++)
            fraction += (*rest - '0') * (place /= 10);
    struct tm zone = {0};
    if (*rest && (!(rest = strptime(rest, "%z", &zone)) || *rest))
        return false;
    const int day = date.tm_sec == 60 ? 0 : date.tm_mday; // a leap second may end it
    *nanoseconds = ((int64_t)timegm(&date) - zone.tm_gmtoff) * 1000000000 + fraction;
    return !day || date.tm_mday == day; // timegm makes 31 February a day in March
}

bool cm_parse_date(const char *text, int64_t *nanoseconds)
{
    static const char *const forms[] = {"%Y-%m-%d", "%Y_%m_%d", "%Y/%m/%d", "%Y%m%d",  "%d.%m.%Y",
                                        "%d %b %Y", "%d-%b-%Y", "%d/%m/%Y", "%m/%d/%Y"};
    size_t readings = 0;
    for (size_t i = 0; i < CM_COUNT(forms) && strpbrk(text, "T -_"); i++) {
        struct tm date = {0};
        int64_t time;
        const char *rest = strptime(text, forms[i], &date);
        if (rest && parse_time_of_day(rest, date, &time) && (!readings || time != *nanoseconds))
            *nanoseconds = time, readings++;
    }
    return readings == 1;
}
