// Progress on standard error: a bar on a terminal, and otherwise a plain line now and then.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *label;
    double began, shown;   // seconds
    int64_t frames_before; // those done before this run, which do not count towards the rate
    int64_t frames, total;
    double loss;
} cli_progress;

double cli_seconds(void);

/** With a total of 0, only the label and the time taken are shown. */
cli_progress cli_progress_begin(const char *label, int64_t frames, int64_t total);

/** `loss` is NaN if there is none. */
void cli_progress_update(cli_progress *progress, int64_t frames, double loss);

/** Show the last state for good. */
void cli_progress_end(cli_progress *progress);
