// A temporal DDC as a decoder: position at once, and as revised by the frames that follow.
#include <cogmap/ddc.h>
#include <string.h>

#include "analysis/decoding.h"
#include "analysis/split.h"

enum {
    STEPS = 256 // the most in a sequence
};

typedef struct {
    const cm_study *study;
    cm_split split;
    cm_targets targets;
    size_t *frames;
    size_t lags;
    double *predicted; // (lags + 1) x frames x outputs
} ddc_job;

static void observe(const cm_study *study, const cm_walk *walk, size_t frame, double *observation)
{
    const double spike = study->walk->spike_size, *const end = observation + walk->units;
    for (const float *latent = cm_walk_latent(walk, frame); observation < end; latent++)
        *observation++ = spike > 0 ? round(*latent / spike * 1024) / 1024 : *latent;
}

static size_t run_end(const cm_walk *walk, const size_t *frames, size_t first, size_t limit)
{
    size_t end = first + 1;
    while (end < limit && cm_follows_on(walk, frames, end))
        end++;
    return end;
}

static cogmap_status fit(const ddc_job *job, size_t fold, cogmap_ddc **ddc)
{
    const cm_study *study = job->study;
    const cm_walk *walk = cm_fitting_walk(study);
    const size_t count = cm_fitting_frames(study, &job->split, fold, job->frames);
    const size_t outputs = job->targets.outputs, units = walk->units;
    size_t sequences = 0;
    for (size_t first = 0; first < count; sequences++)
        first = run_end(walk, job->frames, first, CM_MIN(first + STEPS, count));
    CM_SCRATCH(scratch);
    int64_t *lengths = CM_NEW(scratch, int64_t, sequences);
    double *states = CM_NEW(scratch, double, sequences *STEPS *outputs);
    double *observations = CM_NEW(scratch, double, cm_times(sequences * STEPS, units));
    CM_TRY(cm_arena_check(scratch, study->error));
    for (size_t sequence = 0, first = 0; sequence < sequences; sequence++) {
        const size_t end = run_end(walk, job->frames, first, CM_MIN(first + STEPS, count));
        lengths[sequence] = (int64_t)(end - first);
        for (size_t step = sequence * STEPS; first < end; first++, step++) {
            memcpy(states + step * outputs, job->targets.fitting + job->frames[first] * outputs,
                   outputs * sizeof *states);
            observe(study, walk, job->frames[first], observations + step * units);
        }
    }
    const cogmap_status status =
        cogmap_ddc_fit(study->context, study->config, sequences, STEPS, lengths, states, outputs,
                       observations, units, NULL, 0, NULL, 0, ddc, study->error);
    const bool is_the_datas_fault =
        status == COGMAP_ERROR_ARGUMENT || status == COGMAP_ERROR_NUMERIC;
    return is_the_datas_fault ? CM_DOES_NOT_APPLY : status;
}

// The last frames of a run are revised only as far as it goes on.
static cogmap_status follow_run(const ddc_job *job, cogmap_filter *filter, cm_range run,
                                double *observation)
{
    const cm_study *study = job->study;
    const size_t outputs = job->targets.outputs, lag_size = study->walk->frames * outputs;
    cogmap_filter_reset(filter);
    for (size_t frame = run.begin; frame < run.end; frame++) {
        observe(study, study->walk, frame, observation);
        CM_TRY(cogmap_filter_step(filter, observation, study->walk->units, study->error));
        for (size_t lag = 0; lag <= CM_MIN(job->lags, frame - run.begin); lag++) {
            double *mean = job->predicted + lag * lag_size + (frame - lag) * outputs;
            CM_TRY(cogmap_filter_mean(filter, (int64_t)lag, mean, outputs, study->error));
            for (size_t later = 1; frame + 1 == run.end && lag + later <= job->lags; later++)
                memcpy(mean + later * lag_size, mean, outputs * sizeof *mean);
        }
    }
    return cm_study_check(study);
}

static cogmap_status decode_fold(ddc_job *job, size_t fold)
{
    const cm_study *study = job->study;
    CM_OWNED cogmap_ddc *ddc = NULL;
    CM_OWNED cogmap_filter *filter = NULL;
    CM_OWNED cogmap_result *description = NULL;
    double lags, *observation = CM_NEW(study->scratch, double, study->walk->units);
    CM_TRY(fit(job, fold, &ddc));
    CM_TRY(cogmap_filter_create(ddc, &filter, study->error));
    CM_TRY(cogmap_ddc_describe(ddc, &description, study->error));
    CM_TRY(cogmap_result_number(description, "lags", &lags, study->error));
    job->lags = (size_t)lags;
    if (!job->predicted)
        job->predicted = CM_NEW(study->scratch, double,
                                (job->lags + 1) * study->walk->frames * job->targets.outputs);
    CM_TRY(cm_study_check(study));
    const size_t count = cm_scored_frames(study, &job->split, fold, job->frames);
    for (size_t first = 0, end; first < count; first = end) {
        end = run_end(study->walk, job->frames, first, count);
        CM_TRY(follow_run(job, filter, (cm_range){job->frames[first], job->frames[end - 1] + 1},
                          observation));
    }
    return COGMAP_OK;
}

static cogmap_status output_lags(ddc_job *job, double *live)
{
    const cm_study *study = job->study;
    const cm_walk *walk = study->walk;
    double *errors = CM_OUTPUT(study, "lag_errors", job->lags + 1);
    double *revised = CM_OUTPUT(study, "revised_positions", walk->frames, 2);
    CM_TRY(cm_study_check(study));
    for (size_t lag = 0; lag <= job->lags; lag++) {
        job->targets.predicted = job->predicted + lag * walk->frames * job->targets.outputs;
        cm_targets_decode(study, &job->targets, revised);
        for (size_t i = 0; i < walk->frames; i++)
            errors[lag] += cm_distance(study->space, walk->positions[i], revised + 2 * i) /
                           (double)walk->frames;
        if (lag == 0)
            memcpy(live, revised, 2 * walk->frames * sizeof *live);
    }
    cm_result_real(study->result, "revised_mean_error", errors[job->lags]);
    cm_result_integer(study->result, "lags", (int64_t)job->lags);
    if (walk->interval > 0)
        cm_result_real(study->result, "lag_seconds", (double)job->lags * walk->interval);
    return COGMAP_OK;
}

static cogmap_status ddc_decoding(const cm_study *study)
{
    const size_t most_frames = CM_MAX(study->walk->frames, cm_fitting_walk(study)->frames);
    ddc_job job = {.study = study, .frames = CM_NEW(study->scratch, size_t, most_frames)};
    double *decoded = cm_output_decoded(study);
    CM_TRY(cm_split_frames(study, &job.split));
    CM_TRY(cm_targets_create(study, &job.targets));
    for (size_t fold = 0; fold < job.split.folds; fold++)
        CM_TRY(decode_fold(&job, fold));
    CM_TRY(output_lags(&job, decoded));
    return cm_score_positions(study, decoded);
}

static bool is_wanted(const cogmap_analyzer *analyzer)
{
    return analyzer->params.ddc && cm_has_spikes(analyzer);
}

const cm_analysis cm_ddc_analysis = {"ddc", ddc_decoding, CM_OF_CODE, .is_wanted = is_wanted};
