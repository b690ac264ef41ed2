#include <stdlib.h>

#include "core/random.h"
#include "fuzz/targets.h"
#include "support/harness.h"

// Replace a few bytes with others from the same file, or with what parsers tend to trip on.
static cm_bytes mutate(cm_bytes input, cm_random *random)
{
    static const char *const tokens[] = {
        "",   "0",  "-1", "9", "1e308", "nan", "18446744073709551615",
        "\n", "\"", ",",  "[", "{",     "#",   "\xff"};
    const size_t start = cm_random_below(random, input.size);
    const size_t removed = cm_random_below(random, 3), end = CM_MIN(start + removed, input.size);
    const char *token = tokens[cm_random_below(random, CM_COUNT(tokens))];
    cm_bytes piece = {(const uint8_t *)token, strlen(token)};
    if (cm_random_below(random, 2))
        piece = (cm_bytes){input.data + cm_random_below(random, input.size - (end - start)),
                           end - start};
    cm_text text = {.arena = &test_arena};
    cm_text_append(&text, input.data, start);
    cm_text_append(&text, piece.data, piece.size);
    cm_text_append(&text, input.data + end, input.size - end);
    return (cm_bytes){(uint8_t *)text.data, text.length};
}

TEST_EACH(a_damaged_file_is_read_or_refused_with_a_message, FUZZ_TARGETS)
{
    const fuzz_target *target = &fuzz_targets[_i];
    const size_t trials = strcmp(target->name, "world") == 0 ? 100 : 1000;
    cm_random random = cm_random_seeded(1, target->name, 0);
    size_t refused = 0;
    for (size_t index = 0; index < FUZZ_SEEDS; index++) {
        const cm_bytes seed = target->seed(index, &test_arena);
        ck_assert_int_eq(fuzz_run(target, seed), COGMAP_OK);
        for (size_t trial = 0; trial < trials; trial++) {
            cm_bytes input = seed;
            for (size_t edits = 0; edits <= trial % 3; edits++)
                input = mutate(input, &random);
            // A block of its own, so that AddressSanitizer sees a read past the end.
            uint8_t *exact = memcpy(malloc(input.size), input.data, input.size);
            refused += fuzz_run(target, (cm_bytes){exact, input.size}) != COGMAP_OK;
            free(exact);
        }
    }
    ck_assert(refused > 0 && refused < FUZZ_SEEDS * trials);
}
