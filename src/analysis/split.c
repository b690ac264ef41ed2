#include "analysis/split.h"

#include <string.h>

enum {
    FEWEST_FRAMES = 50,
    FRAMES_A_ROUND =
        2500 // a longer walk goes round the folds again, so that each covers more of it
};

static bool is_far_enough(const cm_study *study, const cm_walk *walk, size_t earlier, size_t later)
{
    return later - earlier > (size_t)study->params->gap_frames &&
           walk->path[later] - walk->path[earlier] >= study->params->gap * study->space->block;
}

// Each gap stops at a third of the segment, so that a short or slow walk has frames left to fit.
static cm_range trim(const cm_study *study, const cm_walk *walk, cm_range whole)
{
    const size_t most = (whole.end - whole.begin) / 3;
    cm_range core = whole;
    while (whole.begin > 0 && core.begin < whole.begin + most &&
           !is_far_enough(study, walk, whole.begin - 1, core.begin))
        core.begin++;
    while (whole.end < walk->frames && core.end > whole.end - most &&
           !is_far_enough(study, walk, core.end - 1, whole.end))
        core.end--;
    return core;
}

cogmap_status cm_cut_segments(const cm_study *study, const cm_walk *walk, cm_segments *segments)
{
    if (walk->frames < FEWEST_FRAMES)
        return CM_REFUSE(study,
                         "too few samples to hold some out: %zu frames to fit on, of at least %d",
                         walk->frames, FEWEST_FRAMES);
    segments->count =
        CM_FOLDS * CM_CLAMP(walk->frames / FRAMES_A_ROUND, 1, CM_MOST_SEGMENTS / CM_FOLDS);
    for (size_t i = 0; i < segments->count; i++) {
        segments->whole[i] = cm_share(walk->frames, i, segments->count);
        segments->core[i] = trim(study, walk, segments->whole[i]);
    }
    return COGMAP_OK;
}

void cm_output_held_out(const cm_study *study)
{
    cm_result_text(study->result, "held_out",
                   study->training ? "another walk" : "blocks of time, with a gap");
}

static void label(uint8_t *labels, cm_range frames, size_t fold)
{
    memset(labels + frames.begin, (int)fold, frames.end - frames.begin);
}

cogmap_status cm_split_frames(const cm_study *study, cm_split *split)
{
    const size_t fitting_frames = cm_fitting_walk(study)->frames;
    *split = (cm_split){.folds = study->training ? 1 : CM_FOLDS,
                        .scored = CM_NEW(study->scratch, uint8_t, study->walk->frames),
                        .fitting = CM_NEW(study->scratch, uint8_t, fitting_frames)};
    cm_output_held_out(study);
    CM_TRY(cm_study_check(study));
    label(split->fitting, (cm_range){0, fitting_frames}, study->training ? 1 : CM_IN_GAP);
    if (study->training)
        return COGMAP_OK;
    cm_segments segments;
    CM_TRY(cm_cut_segments(study, study->walk, &segments));
    for (size_t i = 0; i < segments.count; i++) {
        label(split->scored, segments.whole[i], i % CM_FOLDS);
        label(split->fitting, segments.core[i], i % CM_FOLDS);
    }
    return COGMAP_OK;
}

size_t cm_fitting_frames(const cm_study *study, const cm_split *split, size_t fold, size_t *frames)
{
    size_t count = 0;
    for (size_t i = 0; i < cm_fitting_walk(study)->frames; i++)
        if (split->fitting[i] != fold && split->fitting[i] != CM_IN_GAP)
            frames[count++] = i;
    return count;
}

size_t cm_scored_frames(const cm_study *study, const cm_split *split, size_t fold, size_t *frames)
{
    size_t count = 0;
    for (size_t i = 0; i < study->walk->frames; i++)
        if (split->scored[i] == fold)
            frames[count++] = i;
    return count;
}
