// The frames are read once, into a matrix of products for each fold. Every fit, and every error
// that chooses a strength, then comes from sums of those matrices.
#include "analysis/ridge.h"

#include <string.h>

#include "analysis/wide_ridge.h"
#include "core/parts.h"
#include "tensor/long_solve.h"

enum {
    MOST_UNITS_ALWAYS_DIRECT = 1024,
    MOST_UNITS_FOR_PARTS = 256, // up to here, a matrix for each part of a fold is cheap
    PARTS = 2,
    GAPS = CM_FOLDS, // the frames in gaps make one more set, for use with a training walk
    SETS = CM_FOLDS + 1,
    FIRST_TRIED = -2 // power
};

// One fold's fit, and the room that it is solved in.
typedef struct {
    cm_ridge_fit *found;
    double *system, *solution, *means;
    cogmap_error *error;
} fold_fit;

typedef struct {
    const cm_study *study;
    const cm_ridge_problem *regression;
    cm_regressors fitting, scored;
    cm_segments segments;
    size_t units, side, sets, parts;
    double *products[SETS * PARTS]; // part p of set s is at p * sets + s
    float *staging;                 // for each worker
    cm_ridge_fit found[CM_FOLDS];
    double *predicted;
} ridge_job;

static void add_frames(const ridge_job *job, cm_range frames, size_t task, size_t worker)
{
    const cm_range share = cm_share(frames.end - frames.begin, task / job->sets, job->parts);
    const size_t end = frames.begin + share.end;
    for (size_t at = frames.begin + share.begin; at < end && !cm_study_is_cancelled(job->study);
         at += CM_CHUNK) {
        cm_dispatch(job->study->context->isa, cm_add_products)(
            &job->fitting, job->regression->targets, job->regression->outputs,
            (cm_range){at, CM_MIN(at + CM_CHUNK, end)},
            job->staging + worker * job->side * CM_CHUNK, job->products[task]);
    }
}

static void multiply_set(void *shared, size_t task, size_t worker)
{
    const ridge_job *job = shared;
    const cm_segments *segments = &job->segments;
    const size_t set = task % job->sets;
    for (size_t i = 0; i < segments->count; i++)
        if (set == i % CM_FOLDS)
            add_frames(job, segments->core[i], task, worker);
        else if (set == GAPS && i > 0)
            add_frames(job, (cm_range){segments->core[i - 1].end, segments->core[i].begin}, task,
                       worker);
}

static void join_parts(void *shared, size_t set, size_t worker)
{
    (void)worker;
    const ridge_job *job = shared;
    for (size_t part = 1; part < job->parts; part++)
        for (size_t i = 0; i < job->side * job->side; i++)
            job->products[set][i] += job->products[part * job->sets + set][i];
}

// Part of a row of products, summed over the sets whose bits are in `chosen`.
static void sum_row(const ridge_job *job, unsigned chosen, size_t row, size_t column, size_t count,
                    double *sum)
{
    memset(sum, 0, count * sizeof *sum);
    for (size_t set = 0; set < job->sets; set++) {
        const double *products = job->products[set] + row * job->side + column;
        if (chosen >> set & 1)
            for (size_t i = 0; i < count; i++)
                sum[i] += products[i];
    }
}

// (X'X + penalty I) w = X'y, with X and y centred so that the bias goes unpenalised.
static cogmap_status solve(const ridge_job *job, unsigned chosen, int power, const fold_fit *fit)
{
    const size_t units = job->units, outputs = fit->found->map.outputs;
    double totals[1 + CM_MOST_OUTPUTS], trace = 0;
    sum_row(job, chosen, 0, 0, 1 + outputs, totals);
    sum_row(job, chosen, 0, CM_PANEL, units, fit->means);
    for (size_t i = 0; i < units; i++)
        fit->means[i] /= totals[0];
    for (size_t output = 0; output < outputs; output++) {
        sum_row(job, chosen, 1 + output, CM_PANEL, units, fit->system);
        for (size_t i = 0; i < units; i++)
            fit->solution[i * outputs + output] =
                fit->system[i] - totals[1 + output] * fit->means[i];
    }
    for (size_t i = 0; i < units; i++) {
        double *row = fit->system + i * units;
        sum_row(job, chosen, CM_PANEL + i, CM_PANEL + i, units - i, row + i);
        trace += row[i];
        const double sum = totals[0] * fit->means[i];
        for (size_t j = i; j < units; j++)
            row[j] -= sum * fit->means[j];
    }
    const double penalty = pow(10, power) * (trace > 0 ? trace / (double)units : 1);
    CM_TRY(cm_long_solve(job->study->context, units, outputs, fit->system, penalty, fit->solution,
                         fit->error));

    for (size_t output = 0; output < outputs; output++) {
        float *weights = fit->found->map.weights + output * job->fitting.walk->stride;
        fit->found->map.biases[output] = totals[1 + output] / totals[0];
        for (size_t i = 0; i < units; i++) {
            weights[i] = (float)fit->solution[i * outputs + output];
            fit->found->map.biases[output] -= weights[i] * fit->means[i];
        }
    }
    return COGMAP_OK;
}

// |Xw + b - y|^2 over a set, less |y|^2, which is the same for every map.
static double squared_error(const ridge_job *job, size_t set, const cm_linear_map *map)
{
    const double *products = job->products[set];
    double total = 0;
    for (size_t output = 0; output < map->outputs; output++) {
        const float *weights = map->weights + output * job->fitting.walk->stride;
        const double *with_target = products + (1 + output) * job->side + CM_PANEL;
        const double bias = map->biases[output];
        total += bias * (bias * products[0] - 2 * products[1 + output]);
        for (size_t i = 0; i < job->units; i++) {
            const double *row = products + (CM_PANEL + i) * job->side + CM_PANEL;
            double sum = row[i] * weights[i] / 2 + bias * products[CM_PANEL + i] - with_target[i];
            for (size_t j = i + 1; j < job->units; j++)
                sum += row[j] * weights[j];
            total += 2 * weights[i] * sum;
        }
    }
    return total;
}

// A strength too weak to be solved for has an infinite error.
static cogmap_status try_power(const ridge_job *job, unsigned chosen, size_t validation, int power,
                               const fold_fit *fit, double *squares)
{
    CM_TRY(cm_check_cancelled(job->study->context, fit->error));
    const cogmap_status status = solve(job, chosen, power, fit);
    *squares = status == COGMAP_OK ? squared_error(job, validation, &fit->found->map) : INFINITY;
    return status == COGMAP_ERROR_NUMERIC ? COGMAP_OK : status;
}

// Go downhill by factors of ten, since each try costs a factorisation.
static cogmap_status choose_power(const ridge_job *job, unsigned chosen, size_t validation,
                                  const fold_fit *fit)
{
    chosen &= ~(1U << validation | 1U << GAPS);
    fit->found->power = FIRST_TRIED;
    double least, squares;
    CM_TRY(try_power(job, chosen, validation, FIRST_TRIED, fit, &least));
    for (int step = -1; step <= 1 && fit->found->power == FIRST_TRIED; step += 2)
        for (int power = FIRST_TRIED + step;
             power >= CM_WEAKEST_POWER && power <= CM_STRONGEST_POWER; power += step) {
            CM_TRY(try_power(job, chosen, validation, power, fit, &squares));
            if (!(squares < least))
                break;
            least = squares;
            fit->found->power = power;
        }
    return COGMAP_OK;
}

static cogmap_status fit_fold(void *shared, size_t fold, cogmap_error *error)
{
    ridge_job *job = shared;
    const size_t units = job->units;
    CM_SCRATCH(arena);
    const fold_fit fit = {&job->found[fold], CM_NEW(arena, double, (units * units)),
                          CM_NEW(arena, double, (units * job->regression->outputs)),
                          CM_NEW(arena, double, units), error};
    CM_TRY(cm_arena_check(arena, error));
    const unsigned all = (1U << job->sets) - 1;
    const unsigned chosen = job->study->training ? all : all & ~(1U << fold);
    CM_TRY(choose_power(job, chosen, cm_validation_fold(fold), &fit));
    cogmap_status status = solve(job, chosen, fit.found->power, &fit);
    while (status == COGMAP_ERROR_NUMERIC && fit.found->power < CM_STRONGEST_POWER)
        status = solve(job, chosen, ++fit.found->power, &fit);
    return status;
}

static void predict_segment(void *shared, size_t segment, size_t worker)
{
    (void)worker;
    const ridge_job *job = shared;
    const cm_ridge_fit *fit = &job->found[job->study->training ? 0 : segment % CM_FOLDS];
    cm_dispatch(job->study->context->isa, cm_apply_map)(
        &job->scored, &fit->map, cm_share(job->scored.walk->frames, segment, job->segments.count),
        job->predicted);
}

static cogmap_status fit_directly(ridge_job *job, size_t folds)
{
    const cm_study *study = job->study;
    for (size_t i = 0; i < job->sets * job->parts; i++)
        job->products[i] = CM_NEW(study->scratch, double, job->side * job->side);
    job->staging = CM_NEW(study->scratch, float, (study->context->threads * job->side * CM_CHUNK));
    CM_TRY(cm_study_check(study));
    cm_parallel_for(study->context, job->sets * job->parts, multiply_set, job);
    cm_parallel_for(study->context, job->sets, join_parts, job);
    CM_TRY(cm_study_check(study));
    return cm_run_parts(study->context, folds, fit_fold, job, study->error);
}

// The products and their factorisations, against a hundred or so passes over the frames.
static bool is_wide(const cm_walk *walk)
{
    const double units = (double)walk->units, frames = (double)walk->frames;
    return units > MOST_UNITS_ALWAYS_DIRECT && units * (frames + 15 * units) > 6000 * frames;
}

cogmap_status cm_ridge_predict(const cm_study *study, const cm_ridge_problem *regression,
                               double *predicted)
{
    const cm_walk *fitting = cm_fitting_walk(study);
    const bool is_binary = regression->thresholds != NULL;
    const float *offsets = is_binary ? regression->thresholds : fitting->means;
    const size_t folds = study->training ? 1 : CM_FOLDS, outputs = regression->outputs;
    ridge_job job = {.study = study,
                     .regression = regression,
                     .fitting = {fitting, offsets, is_binary},
                     .scored = {study->walk, offsets, is_binary},
                     .units = fitting->units,
                     .side = cm_products_side(fitting->units),
                     .sets = study->training ? SETS : CM_FOLDS,
                     .parts = fitting->units <= MOST_UNITS_FOR_PARTS ? PARTS : 1,
                     .predicted = predicted};
    for (size_t fold = 0; fold < folds; fold++)
        job.found[fold].map = (cm_linear_map){
            outputs, .weights = CM_NEW(study->scratch, float, fitting->stride *outputs)};
    CM_TRY(cm_cut_segments(study, fitting, &job.segments));
    CM_TRY(is_wide(fitting)
               ? cm_fit_wide_ridge(study, regression, &job.fitting, &job.segments, job.found)
               : fit_directly(&job, folds));
    double powers = 0;
    for (size_t fold = 0; fold < folds; fold++)
        powers += job.found[fold].power;
    cm_result_real(study->result, "ridge_strength", pow(10, powers / (double)folds));
    cm_output_held_out(study);
    cm_parallel_for(study->context, job.segments.count, predict_segment, &job);
    return COGMAP_OK;
}
