// A DDC's step against the particle filter's at equal error, and the time to fit one.
#include "../ddc/measures.h"

enum {
    SEED = 200,
    SEQUENCES = 200,
    TIMED_SEQUENCES = 20,
    REPEATS = 9,
    FITS = 3
};

// A step, and the mean at every lag up to `lags`, through the calls that a control loop makes.
static double time_ddc(cogmap_filter *filter, const test_set *set, size_t lags)
{
    double mean[3];
    const double start = seconds_now();
    for (size_t step = 0; step < set->sequences * STEPS; step++) {
        if (step % STEPS == 0)
            cogmap_filter_reset(filter);
        MUST(cogmap_filter_step_controlled(
            filter, set->observations + step * set->observation_size, set->observation_size,
            set->controls + step * set->control_size, set->control_size, &bench_error));
        for (size_t lag = 0; lag <= lags; lag++)
            MUST(cogmap_filter_mean(filter, (int64_t)lag, mean, set->state_size, &bench_error));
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
                                 double target, double *rmse)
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
        *rmse = error;
    }
    return ladder[rung];
}

static void race(const char *name, const cogmap_system *system, const char *settings)
{
    const test_set set = sample_set(system, SEQUENCES, STEPS, SEED);
    test_set timed = set;
    timed.sequences = TIMED_SEQUENCES;
    cogmap_ddc *ddc = ddc_of(system, settings, SEED);
    cogmap_result *beliefs = by_ddc(ddc, &set, false);
    cogmap_filter *filter = filter_of(ddc);
    for (size_t lag = 0; lag <= LAGS; lag += LAGS) {
        const double rmse = rmse_of(beliefs, &set, lag, 0),
                     per_step = 1e6 / (TIMED_SEQUENCES * STEPS);
        double ours[REPEATS], theirs[REPEATS], their_rmse = NAN;
        const size_t particles = matching_particles(system, &set, lag, rmse, &their_rmse);
        for (size_t i = 0; i < REPEATS; i++) {
            ours[i] = per_step * time_ddc(filter, &timed, lag);
            theirs[i] = per_step * time_particles(system, &timed, lag, particles);
        }
        const double our_time = quantile(ours, REPEATS, 0.5);
        const double their_time = quantile(theirs, REPEATS, 0.5);
        printf("| %s, %s, lag %zu | %.4f | %.2f | %zu | %.4f | %.2f | %.1f |\n", name, settings,
               lag, rmse, our_time, particles, their_rmse, their_time, their_time / our_time);
    }
    cogmap_filter_release(filter);
    cogmap_result_release(beliefs);
    cogmap_ddc_release(ddc);
    cogmap_result_release(set.samples);
}

static double time_fit(const char *name, const char *threads)
{
    cogmap_context *context = context_of(threads);
    cogmap_system *system = system_of(context, name);
    double times[FITS];
    for (int i = 0; i < FITS; i++) {
        const double start = seconds_now();
        cogmap_ddc_release(ddc_of(system, "", SEED + i));
        times[i] = seconds_now() - start;
    }
    cogmap_system_release(system);
    cogmap_context_release(context);
    return quantile(times, FITS, 0.5);
}

int main(void)
{
    static const char *const names[] = {"tracking", "growth", "linear"};
    cogmap_context *context = context_of("threads=1");
    printf("| step | DDC RMSE | DDC (us) | particles | their RMSE | particles (us) | speed-up |\n"
           "|---|---|---|---|---|---|---|\n");
    for (size_t i = 0; i < 2; i++) {
        cogmap_system *system = system_of(context, names[i]);
        race(names[i], system, "ddc.update=bilinear");
        race(names[i], system, "ddc.update=auto");
        cogmap_system_release(system);
    }
    cogmap_context_release(context);

    printf(
        "\n| default fit, sampling included | one thread (s) | every CPU (s) |\n|---|---|---|\n");
    for (size_t i = 0; i < CM_COUNT(names); i++)
        printf("| %s | %.2f | %.2f |\n", names[i], time_fit(names[i], "threads=1"),
               time_fit(names[i], "threads=0"));
    printf("\nPeak memory: %.0f MB\n", peak_megabytes());
    return EXIT_SUCCESS;
}
