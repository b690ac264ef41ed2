// The paper's place fields: a Gaussian over the positions at which each unit is active.
#include "analysis/codes.h"
#include "analysis/grid.h"
#include "analysis/statistics.h"

typedef struct {
    cm_vector directions[2]; // summed over the active frames, for each axis that wraps
    double origin[2];        // near the field, so that moments about it neither wrap nor round
    cm_moments moments;
} field;

typedef struct {
    const cm_study *study;
    cm_codes codes;
    field *fields;
} field_job;

static void find_origins(const field_job *job, size_t word, size_t axis, field *fields,
                         size_t count)
{
    const cm_space *space = job->study->space;
    const cm_walk *walk = job->study->walk;
    const bool wraps = space->period[axis] > 0;
    for (size_t i = 0; wraps && i < walk->frames; i++) {
        const double angle = cm_space_angle(space, axis, walk->positions[i][axis]);
        const cm_vector direction = {cos(angle), sin(angle)};
        for (uint64_t bits = job->codes.bits[i * job->codes.words + word]; bits; bits &= bits - 1) {
            cm_vector *sum = &fields[__builtin_ctzll(bits)].directions[axis];
            *sum = (cm_vector){sum->x + direction.x, sum->y + direction.y};
        }
    }
    for (size_t i = 0; i < count; i++)
        fields[i].origin[axis] = wraps ? cm_space_at_angle(space, axis, fields[i].directions[axis])
                                       : cm_space_middle(space, axis);
}

// The 64 units of one word of the code.
static void measure_fields(void *shared, size_t word, size_t worker)
{
    (void)worker;
    const field_job *job = shared;
    const cm_walk *walk = job->study->walk;
    field *fields = job->fields + 64 * word;
    for (size_t axis = 0; axis < 2; axis++)
        find_origins(job, word, axis, fields, CM_MIN(64, walk->units - 64 * word));
    for (size_t i = 0; i < walk->frames; i++)
        for (uint64_t bits = job->codes.bits[i * job->codes.words + word]; bits; bits &= bits - 1) {
            field *active = &fields[__builtin_ctzll(bits)];
            const cm_vector offset =
                cm_displacement(job->study->space->period, active->origin, walk->positions[i]);
            cm_moments_add(&active->moments, offset.x, offset.y);
        }
}

typedef struct {
    double *thresholds, *centers, *covariances, *areas, *sigma_areas;
    int64_t *outcomes;
    uint8_t *is_saturated;
} field_arrays;

// The area by density rises with a field's breadth only up to this, and then falls again.
static double area_ceiling(const cm_study *study)
{
    return study->space->block * study->space->block / (M_E * study->params->field_density);
}

// The density is p at a squared Mahalanobis distance of 2 ln(peak / p).
static cogmap_field_outcome fit_gaussian(const cm_study *study, const field *found, size_t unit,
                                         const field_arrays *arrays)
{
    const cm_moments *moments = &found->moments;
    if (moments->count == 0)
        return COGMAP_FIELD_SILENT;
    const cm_space *space = study->space;
    const cm_covariance spread = cm_moments_covariance(moments);
    double *center = arrays->centers + 2 * unit, *covariance = arrays->covariances + 4 * unit;
    center[0] = cm_space_wrap(space, 0, found->origin[0] + moments->x / moments->count);
    center[1] = cm_space_wrap(space, 1, found->origin[1] + moments->y / moments->count);
    covariance[0] = spread.xx;
    covariance[1] = covariance[2] = spread.xy;
    covariance[3] = spread.yy;

    const double determinant = spread.xx * spread.yy - spread.xy * spread.xy;
    if (determinant <= 1e-9 * spread.xx * spread.yy)
        return COGMAP_FIELD_FLAT;
    const double sigma_area = CM_PI * sqrt(determinant);
    const double peak = space->block * space->block / (2 * sigma_area);
    arrays->sigma_areas[unit] = sigma_area;
    // From here on the area is within a tenth of its ceiling, or past it.
    arrays->is_saturated[unit] = sigma_area > 0.295 * area_ceiling(study);
    if (peak <= study->params->field_density)
        return COGMAP_FIELD_DIFFUSE;
    arrays->areas[unit] = sigma_area * 2 * log(peak / study->params->field_density);
    return COGMAP_FIELD_FITTED;
}

static cogmap_status output_fields(const cm_study *study, const field_job *job)
{
    static const char *const count_names[] = {[COGMAP_FIELD_FITTED] = "fitted_units",
                                              [COGMAP_FIELD_SILENT] = "silent_units",
                                              [COGMAP_FIELD_FLAT] = "flat_units",
                                              [COGMAP_FIELD_DIFFUSE] = "diffuse_units"};
    const size_t units = study->walk->units;
    const field_arrays arrays = {
        .thresholds = CM_OUTPUT(study, "thresholds", units),
        .centers = CM_OUTPUT(study, "centers", units, 2),
        .covariances = CM_OUTPUT(study, "covariances", units, 2, 2),
        .areas = CM_OUTPUT(study, "areas", units),
        .sigma_areas = CM_OUTPUT(study, "sigma_areas", units),
        .outcomes = cm_result_array(study->result, "outcomes", COGMAP_INT64, CM_SHAPE(units)),
        .is_saturated =
            cm_result_array(study->result, "is_saturated", COGMAP_UINT8, CM_SHAPE(units))};
    CM_TRY(cm_study_check(study));
    int64_t counts[CM_COUNT(count_names)] = {0}, saturated = 0;
    double area = 0, sigma_area = 0;
    for (size_t unit = 0; unit < units; unit++) {
        const cogmap_field_outcome outcome = fit_gaussian(study, &job->fields[unit], unit, &arrays);
        arrays.thresholds[unit] = job->codes.thresholds[unit];
        arrays.outcomes[unit] = outcome;
        counts[outcome]++;
        saturated += arrays.is_saturated[unit];
        area += arrays.areas[unit];
        sigma_area += outcome == COGMAP_FIELD_FITTED ? arrays.sigma_areas[unit] : 0;
    }
    for (size_t outcome = 0; outcome < CM_COUNT(counts); outcome++)
        cm_result_integer(study->result, count_names[outcome], counts[outcome]);
    cm_result_integer(study->result, "saturated_units", saturated);
    cm_result_real(study->result, "area_ceiling", area_ceiling(study));
    const double fitted = (double)counts[COGMAP_FIELD_FITTED];
    if (fitted > 0) {
        cm_result_real(study->result, "mean_area", area / fitted);
        cm_result_real(study->result, "mean_sigma_area", sigma_area / fitted);
    }
    return COGMAP_OK;
}

static cogmap_status output_active_units(const cm_study *study, const cm_codes *codes)
{
    const size_t frames = study->walk->frames;
    double *active = CM_NEW(study->scratch, double, frames);
    double *shares = CM_OUTPUT(study, "active_units_histogram", study->walk->units + 1);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < frames; i++) {
        int count = 0;
        for (size_t word = 0; word < codes->words; word++)
            count += __builtin_popcountll(codes->bits[i * codes->words + word]);
        active[i] = count;
        shares[count] += 1 / (double)frames;
    }
    cm_result_real(study->result, "mean_active_units", cm_mean(active, frames));
    return cm_output_mean_map(study, "active_units_map", active);
}

static cogmap_status place_fields(const cm_study *study)
{
    field_job job = {.study = study, .fields = CM_NEW(study->scratch, field, study->walk->units)};
    CM_TRY(cm_encode_binary(study, study->walk, &job.codes));
    cm_parallel_for(study->context, job.codes.words, measure_fields, &job);
    CM_TRY(output_fields(study, &job));
    return output_active_units(study, &job.codes);
}

const cm_analysis cm_fields_analysis = {"fields", place_fields, .scope = CM_OF_UNITS};
