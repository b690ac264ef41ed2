// A default DDC against an unscented filter that knows the true model: error and coverage, as the
// worst of five seeds that no default was chosen on. Arguments are parts of the names of the
// problems to measure; with none, all are.
#include "../ddc/coverage.h"
#include "../ddc/unscented.h"

enum {
    FIRST_SEED = 101,
    SEEDS = 5,
    SCORED_VALUES = 200000, // steps times the size of the state
    GAP_VALUES = 3000       // sequences times the size of the state
};

static void measure(cogmap_context *context, const problem *p)
{
    cogmap_system *system = system_for(context, p);
    ratios worst = {0, 0};
    interval seeing = {1, 0}, in_gaps = {1, 0};
    for (int i = 0; i < SEEDS; i++) {
        cogmap_ddc *ddc = ddc_of(system, "", FIRST_SEED + i);
        const test_set set =
            test_set_for(system, p, SCORED_VALUES / (p->n * p->steps), p->steps, FIRST_SEED + i);
        worst = worse_of(worst, ratios_to_unscented(ddc, p, &set));

        const test_set gapped =
            test_set_for(system, p, GAP_VALUES / p->n, GAP_STEPS, FIRST_SEED + SEEDS + i);
        const coverage found = coverage_of(ddc, &gapped, p->n);
        seeing = widened(widened(seeing, found.now), found.past);
        in_gaps = with_gaps(in_gaps, &found);
        cogmap_result_release(gapped.samples);
        cogmap_result_release(set.samples);
        cogmap_ddc_release(ddc);
    }
    printf("| %s | %.3f | %.3f | %.1f to %.1f | %.1f to %.1f |\n", p->name, worst.now, worst.past,
           100 * seeing.low, 100 * seeing.high, 100 * in_gaps.low, 100 * in_gaps.high);
    (void)fflush(stdout);
    cogmap_system_release(system);
}

int main(int argc, char **argv)
{
    cogmap_context *context = context_of("threads=0");
    printf("| Problem | Lag 0 | Lag 8 | Coverage (%%) | In gaps (%%) |\n|---|---|---|---|---|\n");
    for (const problem *p = problems; p < problems + CM_COUNT(problems); p++) {
        bool is_wanted = argc == 1;
        for (int arg = 1; arg < argc; arg++)
            is_wanted |= strstr(p->name, argv[arg]) != NULL;
        if (is_wanted)
            measure(context, p);
    }
    cogmap_context_release(context);
    return EXIT_SUCCESS;
}
