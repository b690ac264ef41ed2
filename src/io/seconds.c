#include "io/seconds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
    static const char digits[] = "0123456789";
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
