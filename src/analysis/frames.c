// The frames as the analyses see them: binned, ordered, filtered and laid along any track.
#include <string.h>

#include "analysis/analyzer.h"

static cogmap_status give_frames(const cm_study *study)
{
    const cm_walk *walk = study->walk;
    const size_t frames = walk->frames;
    float *latents =
        cm_result_array(study->result, "latents", COGMAP_FLOAT32, CM_SHAPE(frames, walk->units));
    int64_t *episodes = cm_result_array(study->result, "episodes", COGMAP_INT64, CM_SHAPE(frames));
    double *speeds = CM_OUTPUT(study, "speeds", frames);
    cm_result_copy(study->result, "positions", walk->positions, COGMAP_FLOAT64,
                   CM_SHAPE(frames, 2));
    cm_result_copy(study->result, "rows", walk->rows, COGMAP_INT64, CM_SHAPE(frames));
    double *seconds = walk->seconds ? CM_OUTPUT(study, "seconds", frames) : NULL;
    cm_output_unit_ids(study);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < frames; i++) {
        memcpy(latents + i * walk->units, cm_walk_latent(walk, i), walk->units * sizeof *latents);
        episodes[i] = i ? episodes[i - 1] + walk->starts_episode[i] : 0;
        speeds[i] = walk->speeds[i];
        if (seconds)
            seconds[i] = 1e-9 * (double)walk->first_time + walk->seconds[i];
    }
    return COGMAP_OK;
}

static bool is_never_wanted(const cogmap_analyzer *analyzer)
{
    (void)analyzer;
    return false;
}

const cm_analysis cm_frames_analysis = {"frames", give_frames, CM_OF_UNITS,
                                        .is_wanted = is_never_wanted};
