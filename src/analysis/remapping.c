#include "analysis/remapping.h"

#include "analysis/cell_maps.h"
#include "analysis/statistics.h"
#include "core/parts.h"

enum {
    ANGLES = 72,
    FEWEST_UNITS = 3
};

static const double degrees_a_step = 360.0 / ANGLES;

typedef struct {
    double offset, gain;
} unit_scale;

typedef struct {
    const cm_study *study;
    cm_cell_maps maps[2];
    unit_scale *scales; // of each unit in the population vectors
    uint32_t *images;   // ANGLES x bins: where a rotation takes each, or CM_NO_GROUP
    double *curves;     // units x ANGLES
} remapping;

static void output_p_value(const cm_study *study, const char *name, double observed,
                           const double *shuffled)
{
    const size_t shuffles = (size_t)study->params->shuffles;
    double as_high = 1;
    for (size_t i = 0; i < shuffles; i++)
        as_high += shuffled[i] >= observed - 1e-6;
    if (shuffles > 0)
        cm_result_real(study->result, name, as_high / (double)(shuffles + 1));
}

static double element(const cm_cell_maps *maps, const unit_scale *scales, size_t unit, size_t bin)
{
    return (cm_cell_map(maps, unit)[bin * CM_PADDING] - scales[unit].offset) * scales[unit].gain;
}

// Scale a bin's population vector to a mean of 0 and a length of 1, unless it is constant. Its
// elements are `step` apart.
static bool standardize(const cm_cell_maps *maps, const unit_scale *scales, size_t bin, size_t step,
                        float *vector)
{
    const size_t units = maps->rates.units;
    cm_moments moments = {0};
    for (size_t unit = 0; unit < units; unit++)
        cm_moments_add(&moments, element(maps, scales, unit, bin), 0);
    const double variance = cm_moments_covariance(&moments).xx, mean = moments.x / moments.count;
    const double scale = variance > 0 ? 1 / sqrt(variance * moments.count) : 0;
    for (size_t unit = 0; unit < units; unit++)
        vector[unit * step] = (float)((element(maps, scales, unit, bin) - mean) * scale);
    return scale > 0 && cm_is_inside(maps, bin);
}

// `rows` gets a row for each unit before and then after, and a column for each bin that has both
// vectors. Returns the number of those.
static size_t correlate_bins(const remapping *job, const cm_walk *rows, double *map)
{
    const size_t units = job->study->walk->units, step = rows->stride;
    size_t shared = 0;
    for (size_t bin = 0; bin < job->maps->grid.count; bin++) {
        float *one = rows->latents + shared, *other = one + units * step;
        const bool has_both = standardize(&job->maps[0], job->scales, bin, step, one) &&
                              standardize(&job->maps[1], job->scales, bin, step, other);
        map[bin] = has_both ? 0 : NAN;
        for (size_t i = 0; i < units * step; i += step) {
            map[bin] += one[i] * other[i];
            one[i] *= (float)has_both;
        }
        shared += has_both;
    }
    return shared;
}

typedef struct {
    const cm_study *study;
    cm_walk rows;
    size_t shared;        // bins
    double *correlations; // of the units as they are, and then of each shuffle
} pairing;

// A shuffle pairs each unit with another. Vectors of length 1 correlate by 1 less half their
// squared distance, and those squares can be summed over units instead of over bins.
static cogmap_status pair_units(void *shared, cm_range shuffles, cogmap_error *error)
{
    const pairing *job = shared;
    const cm_study *study = job->study;
    const size_t units = study->walk->units;
    CM_SCRATCH(arena);
    size_t *order = CM_NEW(arena, size_t, units);
    cm_pair *pairs = CM_NEW(arena, cm_pair, units);
    float *distances = CM_NEW(arena, float, units);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = shuffles.begin; i < shuffles.end; i++) {
        CM_TRY(cm_check_cancelled(study->context, error));
        cm_random random = cm_random_seeded(study->seed, "paired units", i);
        cm_random_permutation(&random, order, units);
        for (size_t unit = 0; unit < units; unit++)
            pairs[unit] = (cm_pair){(uint32_t)unit, (uint32_t)(units + (i ? order[unit] : unit))};
        cm_dispatch(study->context->isa, cm_latent_distances)(&job->rows, pairs, units, distances);
        double squares = 0;
        for (size_t unit = 0; unit < units; unit++)
            squares += distances[unit] * distances[unit];
        job->correlations[i] = 1 - squares / (2 * (double)job->shared);
    }
    return COGMAP_OK;
}

static cogmap_status correlate_populations(const remapping *job, const char *prefix)
{
    const cm_study *study = job->study;
    const cm_grid *grid = &job->maps->grid;
    const size_t units = study->walk->units, shuffles = (size_t)study->params->shuffles;
    const size_t stride = cm_padded(grid->count);
    pairing pairs = {
        study,
        {.stride = stride, .latents = CM_NEW(study->scratch, float, 2 * units * stride)},
        .correlations = CM_NEW(study->scratch, double, 1 + shuffles)};
    double *map = CM_OUTPUT(study, cm_prefixed(study, prefix, "population_vector_map"),
                            grid->bins[0], grid->bins[1]);
    CM_TRY(cm_study_check(study));
    pairs.shared = correlate_bins(job, &pairs.rows, map);
    if (pairs.shared > 0)
        CM_TRY(cm_run_shares(study->context, 1 + shuffles, pair_units, &pairs, study->error));

    const double observed = pairs.correlations[0], *shuffled = pairs.correlations + 1;
    cm_output_extent(study);
    cm_result_real(study->result, cm_prefixed(study, prefix, "population_vector_correlation"),
                   observed);
    cm_output_values(study, cm_prefixed(study, prefix, "shuffled_population_vector_correlations"),
                     shuffled, shuffles);
    output_p_value(study, cm_prefixed(study, prefix, "population_vector_p_value"), observed,
                   shuffled);
    return COGMAP_OK;
}

static unit_scale z_scale(const remapping *job, size_t unit)
{
    cm_moments moments = {0};
    for (const cm_cell_maps *maps = job->maps; maps < job->maps + 2; maps++)
        for (size_t bin = 0; bin < maps->grid.count; bin++)
            cm_moments_add_weighted(&moments, cm_cell_map(maps, unit)[bin * CM_PADDING], 0,
                                    cm_is_inside(maps, bin));
    const double variance = cm_moments_covariance(&moments).xx;
    return (unit_scale){moments.x / moments.count, variance > 0 ? 1 / sqrt(variance) : 0};
}

// One fast interneuron makes all of the plain vectors alike.
static cogmap_status correlate_plain_and_scaled(remapping *job)
{
    const size_t units = job->study->walk->units;
    job->scales = CM_NEW(job->study->scratch, unit_scale, units);
    CM_TRY(cm_study_check(job->study));
    for (size_t unit = 0; unit < units; unit++)
        job->scales[unit].gain = 1;
    CM_TRY(correlate_populations(job, ""));
    for (size_t unit = 0; unit < units; unit++)
        job->scales[unit] = z_scale(job, unit);
    return correlate_populations(job, "scaled.");
}

static void find_images(const remapping *job)
{
    const cm_grid *grid = &job->maps->grid;
    const double width = cm_bin_width(grid, 0), height = cm_bin_width(grid, 1);
    const double middle[] = {(double)grid->bins[0] / 2, (double)grid->bins[1] / 2};
    for (size_t angle = 0; angle < ANGLES; angle++) {
        const cm_pose turned = cm_pose_compose((cm_pose){.yaw = 2 * CM_PI * (double)angle / ANGLES},
                                               (cm_step){.ahead = 1});
        for (size_t x = 0, bin = 0; x < grid->bins[0]; x++)
            for (size_t y = 0; y < grid->bins[1]; y++, bin++) {
                const double east = ((double)x + 0.5 - middle[0]) * width,
                             north = ((double)y + 0.5 - middle[1]) * height;
                const double across = (turned.x * east - turned.y * north) / width + middle[0];
                const double up = (turned.y * east + turned.x * north) / height + middle[1];
                const bool is_on_grid =
                    across >= 0 && across < 2 * middle[0] && up >= 0 && up < 2 * middle[1];
                const size_t image = is_on_grid ? (size_t)across * grid->bins[1] + (size_t)up : 0;
                const bool has_both = is_on_grid && cm_is_inside(&job->maps[0], bin) &&
                                      cm_is_inside(&job->maps[1], image);
                job->images[angle * grid->count + bin] = has_both ? (uint32_t)image : CM_NO_GROUP;
            }
    }
}

static void correlate_rotations(void *shared, size_t group, size_t worker)
{
    (void)worker;
    const remapping *job = shared;
    const size_t first = group * CM_PADDING, bins = job->maps->grid.count;
    const float *before = cm_cell_map(&job->maps[0], first),
                *after = cm_cell_map(&job->maps[1], first);
    for (size_t angle = 0; angle < ANGLES && !cm_study_is_cancelled(job->study); angle++) {
        cm_moments moments[CM_PADDING];
        cm_dispatch(job->study->context->isa,
                    cm_pair_bins)(before, after, job->images + angle * bins, bins, moments);
        for (size_t i = 0; i < CM_PADDING; i++)
            job->curves[(first + i) * ANGLES + angle] = cm_moments_correlation(&moments[i]);
    }
}

static size_t highest(const double curve[ANGLES])
{
    size_t best = 0;
    for (size_t angle = 1; angle < ANGLES; angle++)
        best = curve[angle] > curve[best] ? angle : best;
    return best;
}

// In degrees from -180 to 180.
static double best_angle(const double curve[ANGLES])
{
    const size_t best = highest(curve);
    const double offset = cm_parabola_top(curve[(best + ANGLES - 1) % ANGLES], curve[best],
                                          curve[(best + 1) % ANGLES]);
    return remainder(((double)best + offset) * degrees_a_step, 360);
}

// Over the units that vary in both walks. With `random`, each is first turned by its own angle.
static double average_curves(const remapping *job, cm_random *random, double mean[ANGLES])
{
    const size_t units = job->study->walk->units;
    for (size_t angle = 0; angle < ANGLES; angle++)
        mean[angle] = 0;
    double count = 0;
    for (size_t unit = 0; unit < units; unit++) {
        if (job->curves[unit * ANGLES] == 0)
            continue;
        count++;
        const size_t turn = random ? cm_random_below(random, ANGLES) : 0;
        const double *curve = job->curves + unit * ANGLES;
        for (size_t angle = 0; angle < ANGLES - turn; angle++)
            mean[angle] += curve[turn + angle];
        for (size_t angle = 0; angle < turn; angle++)
            mean[ANGLES - turn + angle] += curve[angle];
    }
    for (size_t angle = 0; angle < ANGLES; angle++)
        mean[angle] /= fmax(count, 1);
    return mean[highest(mean)];
}

static cogmap_status find_rotation(remapping *job)
{
    const cm_study *study = job->study;
    const size_t units = study->walk->units, shuffles = (size_t)study->params->shuffles;
    job->images = CM_NEW(study->scratch, uint32_t, job->maps->grid.count * ANGLES);
    job->curves = CM_NEW(study->scratch, double, study->walk->stride *ANGLES);
    double *mean = CM_OUTPUT(study, "rotation_correlations", ANGLES);
    double *each = CM_OUTPUT(study, "unit_rotations", units);
    double *shuffled = CM_OUTPUT(study, "shuffled_rotation_correlations", shuffles);
    cm_output_edges(study, "rotation_angles", 0, 360 - degrees_a_step, ANGLES - 1);
    CM_TRY(cm_study_check(study));
    find_images(job);
    cm_parallel_for(study->context, study->walk->stride / CM_PADDING, correlate_rotations, job);
    for (size_t unit = 0; unit < units; unit++)
        each[unit] = best_angle(job->curves + unit * ANGLES);
    cm_random random = cm_random_seeded(study->seed, "rotations", 0);
    for (size_t i = 0; i < shuffles; i++)
        shuffled[i] = average_curves(job, &random, mean);
    const double best = average_curves(job, NULL, mean);
    cm_result_real(study->result, "best_rotation", best_angle(mean));
    cm_result_real(study->result, "rotated_correlation", best);
    output_p_value(study, "rotation_p_value", best, shuffled);
    return COGMAP_OK;
}

cogmap_status cm_measure_remapping(const cm_study *study, const cm_walk *changed)
{
    remapping job = {.study = study};
    CM_TRY(cm_cell_maps_create(study, study->walk, &job.maps[0]));
    CM_TRY(cm_cell_maps_create(study, changed, &job.maps[1]));
    if (study->walk->units >= FEWEST_UNITS)
        CM_TRY(correlate_plain_and_scaled(&job));
    const bool *wraps = job.maps->grid.wraps;
    return cm_is_planar(job.maps) && !wraps[0] && !wraps[1] ? find_rotation(&job) : COGMAP_OK;
}
