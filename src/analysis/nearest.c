// Decoding by the nearest fitting frame.
#include "analysis/decoding.h"
#include "analysis/fit_kernels.h"
#include "analysis/split.h"

typedef struct {
    const cm_study *study;
    cm_references references;
    size_t *frames, *queries; // of the fitting walk, and of the study's
    size_t reference_count, query_count;
    float *centered; // for each worker, CM_QUERIES latents
    double *decoded;
} search_job;

// Latents are centred, or a large mean would drown their differences in rounding.
static void pack_batch(void *shared, size_t batch, size_t worker)
{
    (void)worker;
    const search_job *job = shared;
    const cm_walk *walk = cm_fitting_walk(job->study);
    float *latents = job->references.latents + batch * walk->units * CM_BATCH;
    for (size_t i = 0, place = batch * CM_BATCH; i < CM_BATCH; i++, place++) {
        job->references.biases[place] = -INFINITY;
        if (place >= job->reference_count)
            continue;
        const float *latent = cm_walk_latent(walk, job->frames[place]);
        double squares = 0;
        for (size_t unit = 0; unit < walk->units; unit++) {
            const float value = latent[unit] - walk->means[unit];
            latents[unit * CM_BATCH + i] = value;
            squares += (double)value * value;
        }
        job->references.biases[place] = (float)(-squares / 2);
    }
}

static void search_queries(void *shared, size_t batch, size_t worker)
{
    const search_job *job = shared;
    const cm_study *study = job->study;
    if (cm_study_is_cancelled(study))
        return;
    const cm_walk *fitting = cm_fitting_walk(study);
    const size_t stride = fitting->stride, *queries = job->queries + batch * CM_QUERIES;
    const size_t count = CM_MIN(CM_QUERIES, job->query_count - batch * CM_QUERIES);
    float *centered = job->centered + worker * CM_QUERIES * stride;
    for (size_t i = 0; i < count; i++) {
        const float *latent = cm_walk_latent(study->walk, queries[i]);
        for (size_t unit = 0; unit < stride; unit++)
            centered[i * stride + unit] = latent[unit] - fitting->means[unit];
    }
    size_t nearest[CM_QUERIES];
    cm_dispatch(study->context->isa, cm_find_nearest)(&job->references, centered, count, stride,
                                                      nearest);
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < 2; axis++)
            job->decoded[2 * queries[i] + axis] = cm_space_wrap(
                study->space, axis, fitting->positions[job->frames[nearest[i]]][axis]);
}

static void decode_fold(search_job *job, const cm_split *split, size_t fold)
{
    const cm_study *study = job->study;
    const size_t available = cm_fitting_frames(study, split, fold, job->frames);
    job->reference_count = CM_MIN(available, (size_t)study->params->references);
    for (size_t i = 0; i < job->reference_count; i++)
        job->frames[i] = job->frames[i * available / job->reference_count];
    job->references.batches = cm_divide_up(job->reference_count, CM_BATCH);
    job->query_count = cm_scored_frames(study, split, fold, job->queries);
    cm_parallel_for(study->context, job->references.batches, pack_batch, job);
    cm_parallel_for(study->context, cm_divide_up(job->query_count, CM_QUERIES), search_queries,
                    job);
}

static cogmap_status nearest_decoding(const cm_study *study)
{
    CM_TRY(cm_require_true_poses(study));
    const cm_walk *fitting = cm_fitting_walk(study);
    const size_t places =
        cm_round_up(CM_MIN(fitting->frames, (size_t)study->params->references), CM_BATCH);
    search_job job = {
        .study = study,
        .references = {.units = fitting->units,
                       .latents = CM_NEW(study->scratch, float, cm_times(places, fitting->units)),
                       .biases = CM_NEW(study->scratch, float, places)},
        .frames = CM_NEW(study->scratch, size_t, fitting->frames),
        .queries = CM_NEW(study->scratch, size_t, study->walk->frames),
        .centered = CM_NEW(study->scratch, float,
                           cm_times(study->context->threads * CM_QUERIES, fitting->stride)),
        .decoded = cm_output_decoded(study),
    };
    cm_split split;
    CM_TRY(cm_split_frames(study, &split));
    for (size_t fold = 0; fold < split.folds; fold++)
        decode_fold(&job, &split, fold);
    cm_result_integer(study->result, "reference_frames", (int64_t)job.reference_count);
    return cm_score_positions(study, job.decoded);
}

const cm_analysis cm_nearest_analysis = {"nearest", nearest_decoding, .scope = CM_OF_GRIDS};
