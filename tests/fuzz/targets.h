// Our parsers, as libFuzzer and the seeded tests call them. Each aborts if a promise is broken.
#pragma once

#include "io/file.h"

typedef struct {
    const char *name;
    cogmap_status (*run)(cm_bytes input, cm_arena *arena, cogmap_error *error);
    cm_bytes (*seed)(size_t index, cm_arena *arena); // a valid input; index is below FUZZ_SEEDS
} fuzz_target;

enum {
    FUZZ_TARGETS = 5,
    FUZZ_SEEDS = 3
};

extern const fuzz_target fuzz_targets[FUZZ_TARGETS];

/** May write a file in the working folder. */
cogmap_status fuzz_run(const fuzz_target *target, cm_bytes input);
