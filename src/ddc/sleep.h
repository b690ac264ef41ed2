// The sleep phase: learn W by predicting the true code of known states. Each chain feeds back its
// own belief, never the truth, so that it learns from the beliefs that it will meet awake.
#pragma once

#include "ddc/training_set.h"

typedef struct {
    cm_range windows;
    size_t samples, rounds, threads;
    double gaps;
} cm_sleep_plan;

/** Set the code's range and prior, and then learn both updates from nothing. */
cogmap_status cm_sleep(cogmap_ddc *ddc, const cm_training_set *set, cm_sleep_plan plan,
                       cogmap_error *error);
