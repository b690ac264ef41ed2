// The auditory continuity illusion: a tone that noise masks is heard to have gone on, if it is
// still there when the noise ends.
#include "experiment/postdiction.h"

enum {
    STEPS = 10,
    ONSET = 2, // every tone is on at this step, counted from 0
    MASK_BEGIN = 3,
    MASK_END = 7,
    TEST_SEQUENCES = 200,
    TEST_STEPS = 100
};

static const struct {
    const char *name, *title;
    const char *tone, *mask; // the level at each step
} stimuli[] = {
    {"unmasked", "A soft tone, unmasked", "0011111100", "0000000000"},
    {"illusion", "A soft tone around loud noise", "0010000100", "0002222000"},
    {"late_return", "The same, returning a step late", "0010000010", "0002222000"},
    {"loud_tone", "A loud tone around loud noise", "0020000200", "0002222000"},
    {"soft_mask", "A loud tone around soft noise", "0020000200", "0001111000"},
    {"changed_tone", "A soft tone, loud noise, a loud tone", "0010000200", "0002222000"},
};

// The belief in the first tone's level at each step: as the step is heard, and after the last one.
static void record_beliefs(cogmap_experiment *experiment, const cm_beliefs *beliefs,
                           size_t stimulus, const char *source)
{
    const size_t level = (size_t)(stimuli[stimulus].tone[ONSET] - '0');
    double live[STEPS], revised[STEPS], before = 0, after = 0;
    for (size_t t = 0; t < STEPS; t++) {
        live[t] = cm_functions_at(beliefs, t, 0)[level];
        revised[t] = cm_functions_at(beliefs, STEPS - 1, STEPS - 1 - t)[level];
    }
    for (size_t t = MASK_BEGIN; t < MASK_END; t++) {
        before += cm_functions_at(beliefs, MASK_END - 1, MASK_END - 1 - t)[level];
        after += revised[t];
    }
    const char *prefix =
        cm_experiment_format(experiment, "tones.%s.%s", stimuli[stimulus].name, source);
    cm_result_copy(experiment->result, cm_experiment_format(experiment, "%s.live", prefix), live,
                   COGMAP_FLOAT64, CM_SHAPE(STEPS));
    cm_result_copy(experiment->result, cm_experiment_format(experiment, "%s.revised", prefix),
                   revised, COGMAP_FLOAT64, CM_SHAPE(STEPS));
    cm_result_real(experiment->result, cm_experiment_format(experiment, "%s.at_step_7", prefix),
                   before / (MASK_END - MASK_BEGIN));
    cm_result_real(experiment->result, cm_experiment_format(experiment, "%s.at_step_10", prefix),
                   after / (MASK_END - MASK_BEGIN));
}

static cogmap_status play(cogmap_experiment *experiment, cm_postdiction *self, size_t stimulus,
                          cogmap_error *error)
{
    double heard[STEPS][CM_TONE_BANDS];
    for (size_t t = 0; t < STEPS; t++)
        for (size_t band = 0; band < CM_TONE_BANDS; band++)
            heard[t][band] = cm_tone_loudness(stimuli[stimulus].tone[t] - '0',
                                              stimuli[stimulus].mask[t] - '0', band);
    const cm_sequences sound = cm_observed(1, STEPS, heard[0], CM_TONE_BANDS, NULL, 0);
    cm_postdiction_clear(self);
    CM_TRY(cm_ddc_infer(self->ddc, &sound, false, &self->learned, error));
    CM_TRY(cm_infer_exactly(self->system, &sound, self->lags, &self->reference, error));

    const char *name = stimuli[stimulus].name;
    cm_result_text(experiment->result, cm_experiment_format(experiment, "tones.%s.title", name),
                   stimuli[stimulus].title);
    cm_result_copy(experiment->result, cm_experiment_format(experiment, "tones.%s.sound", name),
                   heard, COGMAP_FLOAT64, CM_SHAPE(STEPS, CM_TONE_BANDS));
    record_beliefs(experiment, &self->learned, stimulus, "ddc");
    record_beliefs(experiment, &self->reference, stimulus, "exact");
    return COGMAP_OK;
}

static cogmap_status test(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_postdiction *self = state;
    for (size_t stimulus = 0; stimulus < CM_COUNT(stimuli); stimulus++)
        CM_TRY(play(experiment, self, stimulus, error));

    cm_postdiction_clear(self);
    CM_TRY(cm_system_sample(self->system, NULL, TEST_SEQUENCES, TEST_STEPS, self->seed,
                            &self->samples, error));
    CM_TRY(cm_ddc_infer(self->ddc, &self->samples, false, &self->learned, error));
    CM_TRY(cm_infer_exactly(self->system, &self->samples, self->lags, &self->reference, error));
    const size_t count = (self->lags + 1) * TEST_SEQUENCES * TEST_STEPS * CM_TONE_LEVELS;
    double variation = 0;
    for (size_t i = 0; i < count; i++)
        variation += fabs(self->learned.functions[i] - self->reference.functions[i]);
    variation *= CM_TONE_LEVELS / 2.0 / (double)count;
    cm_result_real(experiment->result, "tones.total_variation", variation);
    cm_text_printf(&experiment->summary, "Mean total variation from the exact smoother: %.3f\n",
                   variation);
    return COGMAP_OK;
}

static cogmap_status plan(cogmap_experiment *experiment, const cm_yaml *root, cogmap_error *error)
{
    (void)root;
    return cm_postdiction_plan(experiment, "tones", STEPS - 1, test, error);
}

const cm_experiment_kind cm_tones_kind = {"tones", NULL, plan};
