// Decoding by the nearest fitting frame.
#include <string.h>

#include "analysis/decoding.h"
#include "analysis/grid.h"
#include "analysis/nearest_kernels.h"
#include "analysis/split.h"
#include "ddc/matrix_power.h"
#include "tensor/linalg.h"

enum {
    SAMPLES = 256,
    POWER_STEPS = 2,
    SORTING_BINS = 16 // along the longer side
};

typedef struct {
    const cm_study *study;
    cm_references references;
    size_t *queries, query_count;
    size_t scratch_size;
    float *scratch; // for each worker
    double *decoded;
} search_job;

// About the first principal components, by subspace iteration on a sample. Only speed depends on
// it.
static cogmap_status find_directions(const cm_study *study, const cm_walk *walk, float *directions)
{
    const size_t units = walk->units, size = CM_DIRECTIONS * units;
    double *sample = CM_NEW(study->scratch, double, (SAMPLES * units));
    double *spanning = CM_NEW(study->scratch, double, size),
           *basis = CM_NEW(study->scratch, double, size);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < SAMPLES; i++)
        for (size_t unit = 0; unit < units; unit++)
            sample[i * units + unit] =
                cm_walk_latent(walk, i * walk->frames / SAMPLES)[unit] - walk->means[unit];
    for (size_t i = 0; i < CM_DIRECTIONS; i++)
        memcpy(basis + i * units, sample + i * SAMPLES / CM_DIRECTIONS * units,
               units * sizeof *basis);

    for (int step = 0; step < POWER_STEPS; step++) {
        double images[CM_DIRECTIONS * SAMPLES], gram[CM_DIRECTIONS * CM_DIRECTIONS];
        cm_matmul(CM_AS_IS, CM_TRANSPOSED, CM_DIRECTIONS, SAMPLES, units, basis, sample, 0, images);
        cm_matmul(CM_AS_IS, CM_AS_IS, CM_DIRECTIONS, units, SAMPLES, images, sample, 0, spanning);
        cm_matmul(CM_AS_IS, CM_TRANSPOSED, CM_DIRECTIONS, CM_DIRECTIONS, units, spanning, spanning,
                  0, gram);
        CM_TRY(cm_matrix_power(CM_DIRECTIONS, gram, -0.5, gram, NULL, study->error));
        cm_matmul(CM_AS_IS, CM_AS_IS, CM_DIRECTIONS, units, CM_DIRECTIONS, gram, spanning, 0,
                  basis);
    }
    for (size_t i = 0; i < size; i++)
        directions[i % units * CM_DIRECTIONS + i / units] = (float)basis[i];
    return COGMAP_OK;
}

// Frames from one place are alike, so batches of them are ruled out together. The order changes no
// answer.
static cogmap_status sort_by_place(const cm_study *study, const uint32_t *bins, size_t bin_count,
                                   size_t *frames, size_t count)
{
    CM_SCRATCH(arena);
    size_t *starts = CM_NEW(arena, size_t, bin_count + 2);
    const size_t *given = cm_arena_copy(arena, frames, count, sizeof *frames);
    CM_TRY(cm_arena_check(arena, study->error));
    for (size_t i = 0; i < count; i++)
        starts[CM_MIN(bins[given[i]], bin_count) + 1]++;
    for (size_t bin = 0; bin < bin_count; bin++)
        starts[bin + 1] += starts[bin];
    for (size_t i = 0; i < count; i++)
        frames[starts[CM_MIN(bins[given[i]], bin_count)]++] = given[i];
    return COGMAP_OK;
}

static void pack_batch(void *shared, size_t batch, size_t worker)
{
    const search_job *job = shared;
    cm_dispatch(job->study->context->isa, cm_pack_references)(
        &job->references, batch, job->scratch + worker * job->scratch_size);
}

static void search_queries(void *shared, size_t batch, size_t worker)
{
    const search_job *job = shared;
    const cm_study *study = job->study;
    if (cm_study_is_cancelled(study))
        return;
    const size_t *queries = job->queries + batch * CM_QUERIES;
    const size_t count = CM_MIN(CM_QUERIES, job->query_count - batch * CM_QUERIES);
    size_t nearest[CM_QUERIES];
    cm_dispatch(study->context->isa, cm_find_nearest)(&job->references, study->walk, queries, count,
                                                      job->scratch + worker * job->scratch_size,
                                                      nearest);
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < 2; axis++)
            job->decoded[2 * queries[i] + axis] = cm_space_wrap(
                study->space, axis, job->references.walk->positions[nearest[i]][axis]);
}

static cogmap_status decode_folds(search_job *job)
{
    const cm_study *study = job->study;
    cm_references *references = &job->references;
    const cm_grid grid = cm_grid_over_extent(study, SORTING_BINS, SORTING_BINS);
    const uint32_t *bins = cm_grid_locate(study, &grid, study->walk);
    const uint32_t *fitting_bins = cm_grid_locate(study, &grid, references->walk);
    cm_split split;
    CM_TRY(cm_split_frames(study, &split));
    for (size_t fold = 0; fold < split.folds; fold++) {
        const size_t available = cm_fitting_frames(study, &split, fold, references->frames);
        references->count = CM_MIN(available, (size_t)study->params->references);
        for (size_t i = 0; i < references->count; i++)
            references->frames[i] = references->frames[i * available / references->count];
        job->query_count = cm_scored_frames(study, &split, fold, job->queries);
        CM_TRY(
            sort_by_place(study, fitting_bins, grid.count, references->frames, references->count));
        CM_TRY(sort_by_place(study, bins, grid.count, job->queries, job->query_count));
        cm_parallel_for(study->context, cm_divide_up(references->count, CM_BATCH), pack_batch, job);
        cm_parallel_for(study->context, cm_divide_up(job->query_count, CM_QUERIES), search_queries,
                        job);
    }
    return cm_study_check(study);
}

static cm_packed_vectors room_for(size_t count, size_t size, cm_arena *arena)
{
    const size_t places = cm_round_up(count, CM_BATCH);
    return (cm_packed_vectors){size, CM_NEW(arena, float, cm_times(places, size)),
                               CM_NEW(arena, float, places)};
}

static cogmap_status nearest_decoding(const cm_study *study)
{
    CM_TRY(cm_require_true_poses(study));
    cm_arena *arena = study->scratch;
    const cm_walk *fitting = cm_fitting_walk(study);
    const size_t most = CM_MIN(fitting->frames, (size_t)study->params->references);
    const size_t scratch_size = cm_search_size(fitting->stride, most);
    search_job job = {
        .study = study,
        .references = {fitting, CM_NEW(arena, float, (fitting->stride * CM_DIRECTIONS)),
                       CM_NEW(arena, size_t, fitting->frames),
                       .latents = room_for(most, fitting->stride, arena),
                       .projections = room_for(most, CM_DIRECTIONS, arena)},
        .queries = CM_NEW(arena, size_t, study->walk->frames),
        .scratch_size = scratch_size,
        .scratch = CM_NEW(arena, float, cm_times(study->context->threads, scratch_size)),
        .decoded = cm_output_decoded(study),
    };
    CM_TRY(find_directions(study, fitting, job.references.directions));
    CM_TRY(decode_folds(&job));
    cm_result_integer(study->result, "reference_frames", (int64_t)job.references.count);
    return cm_score_positions(study, job.decoded);
}

const cm_analysis cm_nearest_analysis = {"nearest", nearest_decoding, .scope = CM_OF_GRIDS};
