#include "analysis/aliasing.h"

#include <string.h>

#include "analysis/ridge.h"

static const char no_regions[] = "analysis.aliased names no look-alike regions";

static const double *region_bounds(const cm_study *study, int region)
{
    return study->params->aliased.values + 4 * region;
}

// 0 anywhere inside.
static double distance_to_region(const cm_study *study, int region, const double *position)
{
    const double *bounds = region_bounds(study, region);
    const double center[2] = {(bounds[0] + bounds[1]) / 2, (bounds[2] + bounds[3]) / 2};
    const cm_vector offset = cm_displacement(study->space->period, center, position);
    return cm_length((cm_vector){fmax(0, fabs(offset.x) - (bounds[1] - bounds[0]) / 2),
                                 fmax(0, fabs(offset.y) - (bounds[3] - bounds[2]) / 2)});
}

// 0, 1, or -1 for neither.
static int region_of(const cm_study *study, const double *position)
{
    for (int region = 0; region < 2; region++)
        if (distance_to_region(study, region, position) == 0)
            return region;
    return -1;
}

typedef struct {
    double frames[2], hits[2];
} confusion;

static void count_answer(confusion *tally, int region, bool says_second)
{
    tally->frames[region]++;
    tally->hits[region] += says_second == (region == 1);
}

static double balanced_accuracy(const confusion *tally)
{
    return (tally->hits[0] / tally->frames[0] + tally->hits[1] / tally->frames[1]) / 2;
}

void cm_score_aliasing(const cm_study *study, const double *decoded)
{
    confusion tally = {0};
    for (size_t i = 0; study->params->aliased.count && i < study->walk->frames; i++) {
        const int region = region_of(study, study->walk->positions[i]);
        if (region >= 0)
            count_answer(&tally, region,
                         distance_to_region(study, 1, decoded + 2 * i) <
                             distance_to_region(study, 0, decoded + 2 * i));
    }
    if (tally.frames[0] > 0 && tally.frames[1] > 0)
        cm_result_real(study->result, "alias_accuracy", balanced_accuracy(&tally));
}

// A walk's frames in either region, with what a regression needs of them.
typedef struct {
    cm_walk walk;
    double *regions; // 0 or 1
    double share;    // in region 1
} visits;

static cogmap_status gather_visits(const cm_study *study, const cm_walk *walk, visits *found)
{
    cm_walk *part = &found->walk;
    *part = (cm_walk){.units = walk->units,
                      .stride = walk->stride,
                      .means = walk->means,
                      .latents = CM_NEW(study->scratch, float, walk->frames * walk->stride),
                      .path = CM_NEW(study->scratch, double, walk->frames)};
    found->regions = CM_NEW(study->scratch, double, walk->frames);
    CM_TRY(cm_study_check(study));
    size_t counts[2] = {0, 0};
    for (size_t i = 0; i < walk->frames; i++) {
        const int region = region_of(study, walk->positions[i]);
        if (region < 0)
            continue;
        memcpy(part->latents + part->frames * walk->stride, cm_walk_latent(walk, i),
               walk->stride * sizeof(float));
        part->path[part->frames] = walk->path[i];
        found->regions[part->frames++] = region;
        counts[region]++;
    }
    if (counts[0] == 0 || counts[1] == 0)
        return CM_REFUSE(study, "the %s never enters the %s region of analysis.aliased",
                         walk == study->training ? "training walk" : "walk",
                         counts[0] ? "second" : "first");
    found->share = (double)counts[1] / (double)part->frames;
    return COGMAP_OK;
}

static cogmap_status aliasing(const cm_study *study)
{
    CM_TRY(cm_require_true_poses(study));
    if (study->params->aliased.count == 0)
        return CM_REFUSE(study, no_regions);
    visits scored, fitting;
    CM_TRY(gather_visits(study, study->walk, &scored));
    fitting = scored;
    if (study->training)
        CM_TRY(gather_visits(study, study->training, &fitting));
    double *predicted = CM_NEW(study->scratch, double, scored.walk.frames);
    cm_study within_regions = *study;
    within_regions.walk = &scored.walk;
    within_regions.training = study->training ? &fitting.walk : NULL;
    CM_TRY(cm_ridge_predict(&within_regions, &(cm_ridge_problem){fitting.regions, 1, NULL},
                            predicted));

    // The penalty draws predictions towards the share, so that is where the answer turns.
    confusion tally = {0};
    for (size_t i = 0; i < scored.walk.frames; i++)
        count_answer(&tally, (int)scored.regions[i], predicted[i] > fitting.share);
    cm_result_real(study->result, "accuracy", balanced_accuracy(&tally));
    cm_result_integer(study->result, "frames", (int64_t)scored.walk.frames);
    return COGMAP_OK;
}

static bool is_wanted(const cogmap_analyzer *analyzer)
{
    return analyzer->params.aliased.count > 0;
}

const cm_analysis cm_aliasing_analysis = {"aliasing", aliasing, CM_OF_CODE, is_wanted,
                                          .unwanted = no_regions};
