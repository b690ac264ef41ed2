#include "analysis/decoding.h"

#include "analysis/ridge.h"

cogmap_status cm_targets_create(const cm_study *study, cm_targets *targets)
{
    CM_TRY(cm_require_true_poses(study));
    const cm_space *space = study->space;
    const cm_walk *walk = cm_fitting_walk(study);
    const size_t outputs = 2 + (space->period[0] > 0) + (space->period[1] > 0);
    *targets = (cm_targets){outputs, CM_NEW(study->scratch, double, outputs * walk->frames),
                            CM_NEW(study->scratch, double, outputs * study->walk->frames)};
    CM_TRY(cm_study_check(study));
    double *target = targets->fitting;
    for (size_t i = 0; i < walk->frames; i++)
        for (size_t axis = 0; axis < 2; axis++) {
            const double value = walk->positions[i][axis];
            if (space->period[axis] > 0) {
                // On a circle of the period's length, errors weigh as they do on the other axis.
                const double radius = space->period[axis] / (2 * CM_PI * space->block);
                const double angle = cm_space_angle(space, axis, value);
                *target++ = radius * cos(angle);
                *target++ = radius * sin(angle);
            } else {
                *target++ = (value - cm_space_middle(space, axis)) / space->block;
            }
        }
    return COGMAP_OK;
}

void cm_targets_decode(const cm_study *study, const cm_targets *targets, double *decoded)
{
    const cm_space *space = study->space;
    const double *output = targets->predicted;
    for (size_t i = 0; i < study->walk->frames; i++)
        for (size_t axis = 0; axis < 2; axis++)
            if (space->period[axis] > 0) {
                *decoded++ = cm_space_at_angle(space, axis, (cm_vector){output[0], output[1]});
                output += 2;
            } else {
                *decoded++ = cm_space_middle(space, axis) + *output++ * space->block;
            }
}

cogmap_status cm_decode_linearly(const cm_study *study, const float *thresholds, double *decoded)
{
    cm_targets targets;
    CM_TRY(cm_targets_create(study, &targets));
    const cm_ridge_problem regression = {targets.fitting, targets.outputs, thresholds};
    CM_TRY(cm_ridge_predict(study, &regression, targets.predicted));
    cm_targets_decode(study, &targets, decoded);
    return COGMAP_OK;
}

static cogmap_status linear_decoding(const cm_study *study)
{
    double *decoded = cm_output_decoded(study);
    CM_TRY(cm_decode_linearly(study, NULL, decoded));
    return cm_score_positions(study, decoded);
}

const cm_analysis cm_linear_analysis = {"linear", linear_decoding, .scope = CM_OF_CODE};
