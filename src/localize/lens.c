// A camera's field of view, from how far the turns of its poses move its picture.
#include "analysis/statistics.h"
#include "localize/survey.h"

#define SMALLEST_TURN (4 * CM_DEGREE)
#define LARGEST_TURN (20 * CM_DEGREE)
#define NARROWEST_HALF_VIEW (12 * CM_DEGREE)
#define WIDEST_HALF_VIEW (70 * CM_DEGREE)
#define WIDEST_SCATTER 0.5 // between the quartiles of the turns' ratios, as a share of their median

enum {
    MOST_PAIRS = 96,
    FEWEST_PAIRS = 4,
    LONGEST_GAP = 16,
    ROUNDS = 3
};

// The first frame after `from` that has turned enough, or `from` if there is none.
static size_t turned_partner(const cm_posed_frames *posed, size_t from)
{
    for (size_t to = from + 1; to < posed->count && posed->follows[to] &&
                               posed->frames[to] - posed->frames[from] <= LONGEST_GAP;
         to++) {
        const double turn = fabs(cm_posed_step(posed, from, to).turn);
        if (turn >= SMALLEST_TURN)
            return turn <= LARGEST_TURN ? to : from;
    }
    return from;
}

// With a wrong field of view, turns are seen in proportion. Poses whose yaw runs clockwise, or a
// mirrored camera, make the result negative.
cogmap_status cm_measure_focal_length(cm_isa isa, const cm_posed_frames *posed,
                                      double *focal_length, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    cm_pyramid(*pairs)[2] = cm_arena_alloc(scratch, MOST_PAIRS, sizeof *pairs);
    CM_TRY(cm_arena_check(scratch, error));
    double turns[MOST_PAIRS];
    size_t count = 0;
    for (size_t from = 0; from < posed->count;) {
        const size_t to = turned_partner(posed, from);
        if (to != from) {
            const cm_frame before = cm_posed_frame(posed, from), after = cm_posed_frame(posed, to);
            cm_dispatch(isa, cm_build_pyramid)(&before, &pairs[count][0]);
            cm_dispatch(isa, cm_build_pyramid)(&after, &pairs[count][1]);
            turns[count++] = cm_posed_step(posed, from, to).turn;
        }
        from += to != from ? cm_divide_up(posed->count, MOST_PAIRS) : 1;
    }

    double focal = CM_USUAL_CAMERA.focal_length, scatter = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        float ratios[MOST_PAIRS];
        size_t fitted = 0;
        for (size_t i = 0; i < count; i++) {
            const cm_image_motion seen =
                cm_align_pair(isa, focal, NULL, &pairs[i][0], &pairs[i][1]);
            ratios[fitted] = (float)(cm_clear_turn(seen) / turns[i]);
            fitted += !isnan(ratios[fitted]);
        }
        const double ratio = fitted >= FEWEST_PAIRS ? cm_quantile(ratios, fitted, 0.5) : 0;
        if (ratio == 0)
            break;
        scatter =
            (cm_quantile(ratios, fitted, 0.75) - cm_quantile(ratios, fitted, 0.25)) / fabs(ratio);
        const double half_view = atan(1 / (focal * ratio));
        focal = 1 / tan(copysign(CM_CLAMP(fabs(half_view), NARROWEST_HALF_VIEW, WIDEST_HALF_VIEW),
                                 half_view));
    }
    *focal_length = scatter < WIDEST_SCATTER ? focal : 0;
    return COGMAP_OK;
}
