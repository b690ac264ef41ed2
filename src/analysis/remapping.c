#include "analysis/remapping.h"

#include "analysis/cell_maps.h"
#include "analysis/statistics.h"

enum {
    ANGLES = 72,
    FEWEST_UNITS = 3
};

static const double degrees_a_step = 360.0 / ANGLES;

typedef struct {
    const cm_study *study;
    cm_cell_maps maps[2];
    uint32_t *images; // ANGLES x bins: where a rotation takes each, or CM_NO_GROUP
    double *curves;   // units x ANGLES
} remapping;

static void output_p_value(const cm_study *study, const char *name, double observed,
                           const double *shuffled)
{
    const size_t shuffles = (size_t)study->params->shuffles;
    double as_high = 1;
    for (size_t i = 0; i < shuffles; i++)
        as_high += shuffled[i] >= observed - 1e-9;
    if (shuffles > 0)
        cm_result_real(study->result, name, as_high / (double)(shuffles + 1));
}

// Scale a bin's population vector to a mean of 0 and a length of 1, unless it is constant.
static bool standardize(const cm_cell_maps *maps, size_t bin, float *vector)
{
    const size_t units = maps->rates.units;
    cm_moments moments = {0};
    for (size_t unit = 0; unit < units; unit++)
        cm_moments_add(&moments, vector[unit] = cm_cell_map(maps, unit)[bin * CM_PADDING], 0);
    const double length = sqrt(cm_moments_covariance(&moments).xx * moments.count);
    for (size_t unit = 0; length > 0 && unit < units; unit++)
        vector[unit] = (float)((vector[unit] - moments.x / moments.count) / length);
    return length > 0;
}

static double paired_product(const float *one, const float *other, const size_t *order,
                             size_t units)
{
    double sum = 0;
    for (size_t unit = 0; unit < units; unit++)
        sum += one[unit] * other[order ? order[unit] : unit];
    return sum;
}

// A shuffle pairs each unit with another.
static cogmap_status correlate_populations(const remapping *job)
{
    const cm_study *study = job->study;
    const cm_grid *grid = &job->maps->grid;
    const size_t units = study->walk->units, shuffles = (size_t)study->params->shuffles;
    float *one = CM_NEW(study->scratch, float, units),
          *other = CM_NEW(study->scratch, float, units);
    size_t *orders = CM_NEW(study->scratch, size_t, cm_times(shuffles, units));
    double *map = CM_OUTPUT(study, "population_vector_map", grid->bins[0], grid->bins[1]);
    double *shuffled = CM_OUTPUT(study, "shuffled_population_vector_correlations", shuffles);
    CM_TRY(cm_study_check(study));
    cm_random random = cm_random_seeded(study->seed, "paired units", 0);
    for (size_t i = 0; i < shuffles; i++)
        cm_random_permutation(&random, orders + i * units, units);
    double sum = 0, bins = 0;
    for (size_t bin = 0; bin < grid->count && !cm_study_is_cancelled(study); bin++) {
        map[bin] = NAN;
        if (!standardize(&job->maps[0], bin, one) || !standardize(&job->maps[1], bin, other))
            continue;
        sum += map[bin] = paired_product(one, other, NULL, units);
        bins++;
        for (size_t i = 0; i < shuffles; i++)
            shuffled[i] +=
                (paired_product(one, other, orders + i * units, units) - shuffled[i]) / bins;
    }
    cm_output_extent(study);
    cm_result_real(study->result, "population_vector_correlation", sum / fmax(bins, 1));
    output_p_value(study, "population_vector_p_value", sum / fmax(bins, 1), shuffled);
    return COGMAP_OK;
}

static void find_images(const remapping *job)
{
    const cm_grid *grid = &job->maps->grid;
    const double width = cm_bin_width(grid, 0), height = cm_bin_width(grid, 1);
    const double middle[] = {(double)grid->bins[0] / 2, (double)grid->bins[1] / 2};
    for (size_t angle = 0; angle < ANGLES; angle++)
        for (size_t bin = 0; bin < grid->count; bin++) {
            const size_t x = bin / grid->bins[1], y = bin % grid->bins[1];
            const cm_pose to =
                cm_pose_compose((cm_pose){.yaw = 2 * CM_PI * (double)angle / ANGLES},
                                (cm_step){((double)x + 0.5 - middle[0]) * width,
                                          ((double)y + 0.5 - middle[1]) * height, 0});
            const double across = to.x / width + middle[0], up = to.y / height + middle[1];
            const bool is_on_grid =
                across >= 0 && across < 2 * middle[0] && up >= 0 && up < 2 * middle[1];
            const size_t image = is_on_grid ? (size_t)across * grid->bins[1] + (size_t)up : 0;
            job->images[angle * grid->count + bin] =
                is_on_grid && cm_is_inside(&job->maps[0], bin) && cm_is_inside(&job->maps[1], image)
                    ? (uint32_t)image
                    : CM_NO_GROUP;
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
        const uint32_t *images = job->images + angle * bins;
        double count = 0, sums[5][CM_PADDING] = {{0}};
        for (size_t bin = 0; bin < bins; bin++) {
            if (images[bin] == CM_NO_GROUP)
                continue;
            count++;
            for (size_t i = 0; i < CM_PADDING; i++) {
                const double a = before[bin * CM_PADDING + i];
                const double b = after[(size_t)images[bin] * CM_PADDING + i];
                sums[0][i] += a, sums[1][i] += b;
                sums[2][i] += a * a, sums[3][i] += a * b, sums[4][i] += b * b;
            }
        }
        for (size_t i = 0; i < CM_PADDING; i++)
            job->curves[(first + i) * ANGLES + angle] = cm_moments_correlation(
                &(cm_moments){count, sums[0][i], sums[1][i], sums[2][i], sums[3][i], sums[4][i]});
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
        for (size_t angle = 0; angle < ANGLES; angle++)
            mean[angle] += (job->curves[unit * ANGLES + (angle + turn) % ANGLES] - mean[angle]) / count;
    }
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
        CM_TRY(correlate_populations(&job));
    const bool *wraps = job.maps->grid.wraps;
    return cm_is_planar(job.maps) && !wraps[0] && !wraps[1] ? find_rotation(&job) : COGMAP_OK;
}
