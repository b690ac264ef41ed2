// A default DDC against an unscented filter that knows the true model: error, coverage and time, as
// the worst of five seeds that no default was chosen on. Arguments are parts of the names of the
// problems to measure; with none, all are. Times are those of one thread's CPU.
#include "../ddc/coverage.h"
#include "../ddc/unscented.h"

enum {
    FIRST_SEED = 101,
    SEEDS = 5,
    SCORED_VALUES = 200000, // steps times the size of the state
    GAP_VALUES = 3000,      // sequences times the size of the state
    TIMED_VALUES = 40000
};

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

// Microseconds for a step and its mean: the DDC's, and then the unscented filter's.
static void time_steps(const cogmap_ddc *ddc, const problem *p, const test_set *set, double *ours,
                       double *theirs)
{
    const size_t steps = CM_MIN(TIMED_VALUES / p->n, set->sequences * set->steps);
    cogmap_filter *filter = filter_of(ddc);
    unscented *u = unscented_for(p, set, false);
    double mean[MOST_SIZE];
    const double start = cpu_seconds();
    for (size_t step = 0; step < steps; step++) {
        if (step % set->steps == 0)
            cogmap_filter_reset(filter);
        MUST(cogmap_filter_step(filter, set->observations + step * p->m, p->m, &bench_error));
        MUST(cogmap_filter_mean(filter, 0, mean, p->n, &bench_error));
    }
    const double middle = cpu_seconds();
    for (size_t step = 0; step < steps; step++) {
        if (step % set->steps == 0)
            unscented_reset(u);
        unscented_step(u, set->observations + step * p->m);
    }
    *theirs = 1e6 * (cpu_seconds() - middle) / (double)steps;
    *ours = 1e6 * (middle - start) / (double)steps;
    cogmap_filter_release(filter);
    free(u);
}

static void measure(cogmap_context *context, const problem *p)
{
    cogmap_system *system = system_for(context, p);
    ratios worst = {0, 0};
    interval seeing = {1, 0}, in_gaps = {1, 0};
    double fits[SEEDS], ours[SEEDS], theirs[SEEDS];
    for (int i = 0; i < SEEDS; i++) {
        const double start = cpu_seconds();
        cogmap_ddc *ddc = ddc_of(system, "", FIRST_SEED + i);
        fits[i] = cpu_seconds() - start;
        const test_set set =
            test_set_for(system, p, SCORED_VALUES / (p->n * p->steps), p->steps, FIRST_SEED + i);
        worst = worse_of(worst, ratios_to_unscented(ddc, p, &set));
        time_steps(ddc, p, &set, &ours[i], &theirs[i]);

        const test_set gapped =
            test_set_for(system, p, GAP_VALUES / p->n, GAP_STEPS, FIRST_SEED + SEEDS + i);
        const coverage found = coverage_of(ddc, &gapped, p->n);
        seeing = widened(widened(seeing, found.now), found.past);
        in_gaps = with_gaps(in_gaps, &found);
        cogmap_result_release(gapped.samples);
        cogmap_result_release(set.samples);
        cogmap_ddc_release(ddc);
    }
    printf("| %s | %.3f | %.3f | %.1f to %.1f | %.1f to %.1f | %.2f | %.2f | %.2f |\n", p->name,
           worst.now, worst.past, 100 * seeing.low, 100 * seeing.high, 100 * in_gaps.low,
           100 * in_gaps.high, quantile(fits, SEEDS, 0.5), quantile(ours, SEEDS, 0.5),
           quantile(theirs, SEEDS, 0.5));
    (void)fflush(stdout);
    cogmap_system_release(system);
}

int main(int argc, char **argv)
{
    cogmap_context *context = context_of("threads=1");
    printf("| problem | RMSE ratio | at lag 8 | coverage (%%) | in gaps (%%) | fit (s) | step (us) "
           "| unscented (us) |\n"
           "|---|---|---|---|---|---|---|---|\n");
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
