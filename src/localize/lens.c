// How a turn of the camera moves its picture.
#include "localize/survey.h"

#define SMALLEST_TURN (4 * CM_DEGREE)
#define LARGEST_TURN (20 * CM_DEGREE)
#define WIDEST_TURN 0.6 // of half the field of view
#define CLEAR_FIT 0.9   // the most of the difference between frames that a true lens leaves

enum {
    SIDE = 32,
    MARGIN = 8, // columns at each side, which a turn may bring in from beyond the frame
    MOST_PAIRS = 128,
    LONGEST_GAP = 16,
    NARROWEST_VIEW = 24, // degrees, as are the next two
    WIDEST_VIEW = 140,
    VIEW_STEP = 2,
    CANDIDATES = 2 * ((WIDEST_VIEW - NARROWEST_VIEW) / VIEW_STEP + 1)
};

double cm_widest_turn(double focal_length)
{
    return focal_length != 0 ? WIDEST_TURN * atan(1 / fabs(focal_length)) : 0;
}

void cm_turn_camera(double focal_length, double turn, float homography[3][3])
{
    const double cosine = cos(turn), sine = sin(turn);
    homography[0][0] = homography[2][2] = (float)cosine;
    homography[0][2] = (float)(-sine * focal_length);
    homography[2][0] = (float)(sine / focal_length);
}

// Poses whose yaw runs clockwise, or a mirrored camera, make it negative.
static double candidate(size_t index)
{
    const size_t degrees = NARROWEST_VIEW + VIEW_STEP * (index / 2);
    return (index % 2 ? -1 : 1) / tan((double)degrees * CM_DEGREE / 2);
}

static double difference(const float *a, const float *b)
{
    float sum = 0;
    for (size_t row = 0; row < SIDE; row++)
        for (size_t i = 3 * (row * SIDE + MARGIN); i < 3 * ((row + 1) * SIDE - MARGIN); i++)
            sum += fabsf(a[i] - b[i]);
    return sum;
}

// The first frame after `from` that has turned enough, or `from` if there is none.
static size_t turned_partner(const cm_posed_frames *posed, size_t from, double *turn)
{
    for (size_t to = from + 1; to < posed->count && posed->follows[to] &&
                               posed->frames[to] - posed->frames[from] <= LONGEST_GAP;
         to++) {
        *turn = cm_wrap_angle(posed->poses[to].yaw - posed->poses[from].yaw);
        if (fabs(*turn) >= SMALLEST_TURN)
            return fabs(*turn) <= LARGEST_TURN ? to : from;
    }
    return from;
}

// Add what each candidate leaves of the difference, and last what no turn at all leaves.
static void try_candidates(cm_isa isa, cm_warp plain, cm_frame before, cm_frame after, double turn,
                           double misfits[CANDIDATES + 1])
{
    float seen[3 * SIDE * SIDE], expected[3 * SIDE * SIDE];
    cm_dispatch(isa, cm_warp_frame)(&after, &plain, SIDE, SIDE, seen);
    for (size_t i = 0; i <= CANDIDATES; i++) {
        cm_warp warp = plain;
        if (i < CANDIDATES)
            cm_turn_camera(candidate(i), turn, warp.homography);
        cm_dispatch(isa, cm_warp_frame)(&before, &warp, SIDE, SIDE, expected);
        misfits[i] += difference(seen, expected);
    }
}

double cm_measure_focal_length(cm_isa isa, const cm_posed_frames *posed, const cm_colours *colours)
{
    double misfits[CANDIDATES + 1] = {0}, turn = 0;
    const size_t stride = cm_divide_up(posed->count, MOST_PAIRS);
    for (size_t from = 0; from < posed->count;) {
        const size_t to = turned_partner(posed, from, &turn);
        if (to != from)
            try_candidates(isa, cm_plain_warp(colours),
                           cm_frame_at(posed->dataset, posed->frames[from]),
                           cm_frame_at(posed->dataset, posed->frames[to]), turn, misfits);
        from += to != from ? stride : 1;
    }
    size_t best = 0;
    for (size_t i = 1; i < CANDIDATES; i++)
        best = misfits[i] < misfits[best] ? i : best;
    return misfits[best] < CLEAR_FIT * misfits[CANDIDATES] ? candidate(best) : 0;
}
