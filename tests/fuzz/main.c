// libFuzzer's entry points. COGMAP_FUZZ_TARGET names the parser, whose seeds go into corpus/.
#include <stdlib.h>

#include "fuzz/targets.h"

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const fuzz_target *target;

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *name = getenv("COGMAP_FUZZ_TARGET");
    for (size_t i = 0; name && i < FUZZ_TARGETS; i++)
        target = strcmp(fuzz_targets[i].name, name) == 0 ? &fuzz_targets[i] : target;
    if (!target)
        exit(EXIT_FAILURE);
    cm_arena arena = {0};
    for (size_t i = 0; i < FUZZ_SEEDS; i++) {
        const cm_bytes seed = target->seed(i, &arena);
        char path[32];
        cm_format(path, sizeof path, "corpus/seed-%zu", i);
        cm_file_write(path, seed.data, seed.size, NULL);
    }
    cm_arena_free(&arena);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run(target, (cm_bytes){data, size});
    return 0;
}
