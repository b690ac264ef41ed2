// Times as decimal seconds. A double would lose the nanoseconds of any recent date.
#pragma once

#include "core/text.h"

/** Exact, with no trailing zeros. */
cm_real_text cm_format_seconds(int64_t nanoseconds);

/**
 * Read a time such as 2024-05-01T10:02:51.31+02:00 or 2024_05_01_10_02_51_310; UTC by default. The
 * day may also be 1.5.2024, 1 May 2024, 13/5/2024 or 5/13/2024; but 1/5/2024 could be two days.
 */
bool cm_parse_date(const char *text, int64_t *nanoseconds);

/** Read a decimal number of units of 10^power nanoseconds. False if it is none, or too large. */
bool cm_parse_time(const char *text, int power, int64_t *nanoseconds);
