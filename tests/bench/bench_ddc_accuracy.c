// A DDC's accuracy, as the worst of five seeds that no default was chosen on. Arguments name the
// groups of rows to measure; with none, all are.
#include "../ddc/coverage.h"

enum {
    FIRST_SEED = 101,
    END_SEED = FIRST_SEED + 5,
    SEQUENCES = 200,
    MOST_VARIANTS = 5,
    GAP_SEQUENCES = 1000
};

// Each of a system's variants is judged on the same test sets. The settings end with NULL.
static void compare(cogmap_context *context, const char *name, const char *const *settings)
{
    ratios worst[MOST_VARIANTS] = {{0}};
    for (int seed = FIRST_SEED; seed < END_SEED; seed++) {
        comparison c = comparison_of(context, name, SEQUENCES, seed);
        for (size_t i = 0; settings[i]; i++)
            worst[i] = worse_of(worst[i], ratios_with(&c, settings[i], seed));
        end_comparison(&c);
    }
    for (size_t i = 0; settings[i]; i++)
        printf("| %s, %s: RMSE ratio at lags 0 and 8 | %.3f, %.3f |\n", name,
               *settings[i] ? settings[i] : "defaults", worst[i].now, worst[i].past);
}

static void measure_linear(cogmap_context *context)
{
    compare(context, "linear",
            (const char *[]){"", "ddc.update=bilinear", "ddc.memory=random", "ddc.update=linear",
                             "ddc.training=delta", NULL});
    ratios worst = {0, 0};
    for (int seed = FIRST_SEED; seed < FIRST_SEED + 10; seed++)
        worst = worse_of(worst, random_linear_ratios(context, "", SEQUENCES, seed));
    printf("| ten random linear systems, worst dimension | %.3f, %.3f |\n", worst.now, worst.past);
}

static void measure_tracking(cogmap_context *context)
{
    compare(context, "tracking",
            (const char *[]){"", "ddc.memory=random", "ddc.update=formal", NULL});
}

static void measure_growth(cogmap_context *context)
{
    compare(context, "growth",
            (const char *[]){"", "ddc.update=bilinear",
                             "ddc.pairs=2 ddc.state_scale=4 ddc.ridge=10", NULL});
}

static void measure_flash_error(cogmap_context *context)
{
    compare(context, "flash-lag", (const char *[]){"", "ddc.update=bilinear", NULL});
}

static void measure_tones(cogmap_context *context)
{
    double variation = 0, miss = 0;
    for (int seed = FIRST_SEED; seed < END_SEED; seed++) {
        comparison c = comparison_of(context, "tones", SEQUENCES, seed);
        cogmap_ddc *ddc = ddc_of(c.system, "", seed);
        variation = fmax(variation, tone_variation(ddc, &c));
        for (size_t i = 0; i < CM_COUNT(tone_stimuli); i++) {
            double heard[TONE_STEPS * 3];
            const test_set sound = tone_stimulus(i, heard);
            cogmap_result *beliefs = by_ddc(ddc, &sound, false);
            miss = fmax(miss, fabs(belief_in_tone(beliefs, i, 7) - tone_stimuli[i].at_step_7));
            miss = fmax(miss, fabs(belief_in_tone(beliefs, i, 10) - tone_stimuli[i].at_step_10));
            cogmap_result_release(beliefs);
        }
        cogmap_ddc_release(ddc);
        end_comparison(&c);
    }
    printf("| tones: mean total variation; largest error on six stimuli | %.3f; %.2f |\n",
           variation, miss);
}

static void measure_flash_lag(cogmap_context *context)
{
    cogmap_system *system = system_of(context, "flash-lag");
    double lowest = INFINITY, highest = 0, waiting = 0;
    for (int seed = FIRST_SEED; seed < END_SEED; seed++) {
        const test_set flashes = flash_stimulus(seed);
        cogmap_ddc *ddc = ddc_of(system, "ddc.update=bilinear", seed);
        cogmap_result *beliefs = by_ddc(ddc, &flashes, false);
        lowest = fmin(lowest, flash_peak(beliefs, 0));
        highest = fmax(highest, flash_peak(beliefs, 0));
        waiting = fmax(waiting, flash_peak(beliefs, 5));
        cogmap_result_release(beliefs);
        cogmap_ddc_release(ddc);
    }
    printf("| flash-lag, turning at 0.75: peak at tau 0; at tau 5 | %.3f to %.3f; %.4f |\n", lowest,
           highest, waiting);
    cogmap_system_release(system);
}

static void measure_robustness(cogmap_context *context)
{
    cogmap_system *system = system_of(context, "tracking");
    double surprise = 0, largest = 0, recovery = 0;
    for (int seed = FIRST_SEED; seed < END_SEED; seed++) {
        const test_set set = sample_set(system, SEQUENCES, STEPS, seed);
        cogmap_ddc *ddc = ddc_of(system, "", seed);
        const fault_response found = respond_to_faults(system, ddc, 100000, seed);
        surprise = fmax(surprise, tracking_surprise(ddc, &set, 0, 37));
        largest = fmax(largest, found.largest);
        recovery = fmax(recovery, found.recovery);
        cogmap_ddc_release(ddc);
        cogmap_result_release(set.samples);
    }
    printf("| tracking: nats of the decoded density, on 20 bins | %.2f |\n", surprise);
    printf(
        "| tracking, 100,000 faulty steps: largest mean over largest state; RMSE afterwards over "
        "clean | %.2f; %.4f |\n",
        largest, recovery);
    cogmap_system_release(system);
}

// The tracking system's occluder, being 0 or 1 and plainly seen, has no interval to speak of.
static void measure_coverage(cogmap_context *context)
{
    static const char *const names[] = {"linear", "tracking", "growth", "flash-lag", "tones"};
    for (size_t i = 0; i < CM_COUNT(names); i++) {
        cogmap_system *system = system_of(context, names[i]);
        interval seeing = {1, 0}, in_gaps = {1, 0};
        for (int seed = FIRST_SEED; seed < END_SEED; seed++) {
            const test_set set = sample_set(system, GAP_SEQUENCES, GAP_STEPS, seed);
            cogmap_ddc *ddc = ddc_of(system, "", seed);
            const coverage found = coverage_of(ddc, &set, CM_MIN(set.state_size, 2));
            seeing = widened(widened(seeing, found.now), found.past);
            in_gaps = with_gaps(in_gaps, &found);
            cogmap_ddc_release(ddc);
            cogmap_result_release(set.samples);
        }
        printf("| %s: %% within the 95 %% interval; in gaps | %.1f to %.1f; %.1f to %.1f |\n",
               names[i], 100 * seeing.low, 100 * seeing.high, 100 * in_gaps.low,
               100 * in_gaps.high);
        cogmap_system_release(system);
    }
}

static void measure_noise(cogmap_context *context)
{
    double worst[3] = {0};
    for (int seed = FIRST_SEED; seed < END_SEED; seed++) {
        comparison c = comparison_of(context, "linear", SEQUENCES, seed);
        for (int i = 0; i < 3; i++)
            worst[i] = fmax(worst[i], cost_of_noise(&c, "ddc.samples=40000", 4 << 2 * i, seed));
        end_comparison(&c);
    }
    printf(
        "| linear: RMSE with 20 %% noise over that without, with 4, 16 and 64 units | %.3f, %.3f, "
        "%.3f |\n",
        worst[0], worst[1], worst[2]);
}

// The number of rounds was chosen on the usual seeds, so this takes others.
static void measure_adaptation(cogmap_context *context)
{
    double worst = 0;
    for (int seed = FIRST_SEED; seed < END_SEED; seed++)
        worst = fmax(worst, adaptation_error(context, "", SEQUENCES, seed + 10));
    printf("| AR(1) adapted to 20,000 observations: largest error of 3 parameters | %.3f |\n",
           worst);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*measure)(cogmap_context *context);
    } groups[] = {{"linear", measure_linear},       {"tracking", measure_tracking},
                  {"growth", measure_growth},       {"tones", measure_tones},
                  {"flash-lag", measure_flash_lag}, {"robustness", measure_robustness},
                  {"noise", measure_noise},         {"adaptation", measure_adaptation},
                  {"coverage", measure_coverage},   {"flash-error", measure_flash_error}};
    cogmap_context *context = context_of("threads=0");
    printf("| measure | worst of five seeds |\n|---|---|\n");
    for (size_t i = 0; i < CM_COUNT(groups); i++) {
        bool is_wanted = argc == 1;
        for (int arg = 1; arg < argc; arg++)
            is_wanted |= strcmp(argv[arg], groups[i].name) == 0;
        if (is_wanted)
            groups[i].measure(context);
        (void)fflush(stdout);
    }
    cogmap_context_release(context);
    return EXIT_SUCCESS;
}
