// The time to fit a default DDC, and its step against an unscented filter that knows the true model
// and against a particle filter of equal error.
#include "../ddc/unscented.h"

enum {
    SEED = 200,
    SEQUENCES = 200,
    TIMED_SEQUENCES = 20,
    REPEATS = 9,
    CHAIN = 300, // the steps of a default fit to a simulator
    CHAINS = 467,
    TIMED_VALUES = 20000 // steps times the size of the state
};

// A step, and the mean at every lag up to `lags`, through the calls that a control loop makes.
static double time_ddc(cogmap_filter *filter, const test_set *set, size_t lags)
{
    double mean[MOST_SIZE];
    const double start = seconds_now();
    for (size_t step = 0; step < set->sequences * set->steps; step++) {
        if (step % set->steps == 0)
            cogmap_filter_reset(filter);
        MUST(cogmap_filter_step_controlled(
            filter, set->observations + step * set->observation_size, set->observation_size,
            set->controls + step * set->control_size, set->control_size, &bench_error));
        for (size_t lag = 0; lag <= lags; lag++)
            MUST(cogmap_filter_mean(filter, (int64_t)lag, mean, set->state_size, &bench_error));
    }
    return seconds_now() - start;
}

static double time_unscented(unscented *u, const test_set *set)
{
    const double start = seconds_now();
    for (size_t step = 0; step < set->sequences * set->steps; step++) {
        if (step % set->steps == 0)
            unscented_reset(u);
        unscented_step(u, set->observations + step * set->observation_size);
    }
    return seconds_now() - start;
}

static double time_particles(const cogmap_system *system, const test_set *set, size_t lags,
                             size_t particles)
{
    const double start = seconds_now();
    cogmap_result_release(by_particles(system, set, lags, particles));
    return seconds_now() - start;
}

// The last count on the ladder that is still less accurate than the DDC, which favours the peer.
static size_t matching_particles(const cogmap_system *system, const test_set *set, size_t lag,
                                 double target)
{
    static const size_t ladder[] = {16,  32,  48,  64,  96,   128,  192,
                                    256, 384, 512, 768, 1024, 1536, 2048};
    size_t rung = 0;
    for (size_t next = 0; next < CM_COUNT(ladder); rung = next++) {
        cogmap_result *beliefs = by_particles(system, set, lag, ladder[next]);
        const double error = rmse_of(beliefs, set, lag, 0);
        cogmap_result_release(beliefs);
        if (error <= target && next > 0)
            break;
    }
    return ladder[rung];
}

// The sampler's own time is left out. Of several fits, the fastest counts.
static double time_fit(const char *threads, const test_set *set, cogmap_ddc **ddc)
{
    cogmap_context *context = context_of(threads);
    double least = INFINITY;
    for (double total = 0; total < 0.5;) {
        cogmap_ddc_release(*ddc);
        const double start = seconds_now();
        MUST(cogmap_ddc_fit(context, NULL, set->sequences, set->steps, NULL, set->states,
                            set->state_size, set->observations, set->observation_size,
                            set->controls, set->control_size, NULL, 0, ddc, &bench_error));
        const double seconds = seconds_now() - start;
        least = fmin(least, seconds);
        total += seconds;
    }
    cogmap_context_release(context);
    return least;
}

// Begin a row with the times of a fit.
static cogmap_ddc *fit(const char *name, const cogmap_system *system)
{
    const test_set set = sample_set(system, CHAINS, CHAIN, SEED + 1);
    cogmap_ddc *ddc = NULL;
    const double one = time_fit("threads=1", &set, &ddc), two = time_fit("threads=2", &set, &ddc);
    printf("| %s | %.2f | %.2f ", name, two, one / two);
    cogmap_result_release(set.samples);
    return ddc;
}

static void end_row(double *ours, double *theirs, const test_set *timed)
{
    const double per_step = 1e6 / (double)(timed->sequences * timed->steps);
    const double our_time = quantile(ours, REPEATS, 0.5),
                 their_time = quantile(theirs, REPEATS, 0.5);
    printf("| %.2f | %.2f | %.1f |\n", per_step * our_time, per_step * their_time,
           their_time / our_time);
    (void)fflush(stdout);
}

static void race_unscented(cogmap_context *context, const problem *p)
{
    cogmap_system *system = system_for(context, p);
    cogmap_ddc *ddc = fit(p->name, system);
    const test_set set = test_set_for(system, p, TIMED_VALUES / (p->n * p->steps), p->steps, SEED);
    cogmap_filter *filter = filter_of(ddc);
    unscented *u = unscented_for(p, &set, false);
    double ours[REPEATS], theirs[REPEATS];
    for (size_t i = 0; i < REPEATS; i++) {
        ours[i] = time_ddc(filter, &set, 0);
        theirs[i] = time_unscented(u, &set);
    }
    printf("| unscented ");
    end_row(ours, theirs, &set);
    free(u);
    cogmap_filter_release(filter);
    cogmap_result_release(set.samples);
    cogmap_ddc_release(ddc);
    cogmap_system_release(system);
}

static void race_particles(cogmap_context *context, const char *name)
{
    cogmap_system *system = system_of(context, name);
    cogmap_ddc *ddc = fit(name, system);
    const test_set set = sample_set(system, SEQUENCES, STEPS, SEED);
    test_set timed = set;
    timed.sequences = TIMED_SEQUENCES;
    cogmap_result *beliefs = by_ddc(ddc, &set, false);
    cogmap_filter *filter = filter_of(ddc);
    for (size_t lag = 0; lag <= LAGS; lag += LAGS) {
        const size_t particles =
            matching_particles(system, &set, lag, rmse_of(beliefs, &set, lag, 0));
        double ours[REPEATS], theirs[REPEATS];
        for (size_t i = 0; i < REPEATS; i++) {
            ours[i] = time_ddc(filter, &timed, lag);
            theirs[i] = time_particles(system, &timed, lag, particles);
        }
        if (lag > 0)
            printf("| %s, lags 0 to %zu | | ", name, lag);
        printf("| %zu particles ", particles);
        end_row(ours, theirs, &timed);
    }
    cogmap_filter_release(filter);
    cogmap_result_release(beliefs);
    cogmap_result_release(set.samples);
    cogmap_ddc_release(ddc);
    cogmap_system_release(system);
}

int main(void)
{
    cogmap_context *context = context_of("threads=1");
    printf("| Problem | Fit (s) | 2 threads over 1 | Peer | Step (us) | Peer's (us) | Speed-up |\n"
           "|---|---|---|---|---|---|---|\n");
    for (size_t i = 0; i < CM_COUNT(problems); i++)
        race_unscented(context, &problems[i]);
    race_particles(context, "tracking");
    race_particles(context, "growth");
    cogmap_context_release(context);
    return EXIT_SUCCESS;
}
