#include "localize/scale.h"

// Scale is measured over legs of a few spacings, between frames that are placed clearly.
#define LEG 2.5
#define LONGEST_GAP 4   // beyond what was reckoned: a farther frame is a mistake or a kidnapping
#define WILDEST_LEG 1.5 // the most by which one departs from the log ratio
#define LEGS_REMEMBERED 5

void cm_estimate_scale(cm_scale_estimate *e, const cm_lattice *lattice, cm_step step,
                       const cm_pose *seen)
{
    e->reckoned = cm_step_compose(e->reckoned, step);
    e->unseen = cm_step_compose(e->unseen, step);
    if (!seen)
        return;
    const double gone = cm_step_distance(cm_lattice_step(lattice, e->start, *seen));
    const double reckoned = cm_step_distance(e->reckoned);
    const bool is_broken = e->has_begun == 0 || cm_step_distance(e->unseen) > 2 * LONGEST_GAP ||
                           cm_step_distance(cm_lattice_step(lattice, e->latest, *seen)) >
                               LONGEST_GAP + cm_step_distance(e->unseen);
    const bool is_over = gone + reckoned > 2 * LEG;
    if (is_over && !is_broken) {
        const double departure = log((gone + 1e-3) / (reckoned + 1e-3)) - e->log_ratio;
        const double wildest = WILDEST_LEG / (1 + e->legs / 2);
        e->legs = fmin(e->legs + 1, LEGS_REMEMBERED);
        e->log_ratio += CM_CLAMP(departure, -wildest, wildest) / (e->legs + 1);
    }
    if (is_over || is_broken)
        e->start = *seen, e->reckoned = (cm_step){0};
    e->has_begun = 1, e->latest = *seen, e->unseen = (cm_step){0};
}
