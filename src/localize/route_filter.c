#include "localize/route_filter.h"

#include "localize/map.h"
#include "localize/route_kernels.h"

// Rates are for each unit of progress.
#define LEAVING 0.005
#define JOINING 0.1
#define SPEED_CHANGE 0.002
#define ADAPTATION 0.05 // to keyframes that resemble every frame, as dark ones do by night
#define SPEED_JITTER 0.6

// The slope of the log likelihood against a score, which is steeper where frames have matched well.
#define LEAST_SHARPNESS 0.7
#define SHARPENING 0.3 // for each unit of the usual log ratio
#define MOST_SHARPNESS 2
#define UNLIKE_FRAMES 0.1 // the share that do not resemble their keyframe
#define NEW_VIEW 0.5      // the progress after which a frame is wholly new evidence
#define FAIR_RATIO 2      // at which a frame begins to bear the route out
#define FAIR_SHARE 0.2    // of the ratio that frames have lately had, likewise
#define SUPPORT_MEMORY 20
#define FAINTEST_KEYFRAME 2e-3F
#define LONGEST_STEP 4 // times the usual progress between keyframes; a longer one is a cut

// As multiples of the progress that is expected, with the odds of each at first.
static const struct {
    double speed, odds;
} speeds[CM_ROUTE_SPEEDS] = {{-1, 0.004}, {0.1, 0.004}, {0.16, 0.004}, {0.25, 0.008},
                             {0.4, 0.03}, {0.63, 0.15}, {1, 0.6},      {1.6, 0.15},
                             {2.5, 0.03}, {4, 0.01},    {6.3, 0.01}};

enum {
    MOST_NODES = 512
};

cm_route_filter cm_route_filter_create(const cm_route *route, cm_arena *arena)
{
    const size_t room = cm_route_room(route), stride = room + 2 * (size_t)CM_LONGEST_ADVANCE;
    const size_t size = 2 * room + CM_ROUTE_SPEEDS * stride + 2;
    float *state = CM_NEW(arena, float, size);
    if (!state)
        return (cm_route_filter){0};
    return (cm_route_filter){route,
                             state,
                             size,
                             .probabilities = state,
                             .usual_scores = state + room,
                             .belief = state + 2 * room,
                             .usual_support = state + size - 2,
                             .scale = state + size - 1,
                             .stride = stride,
                             .ratios = CM_NEW(arena, float, room),
                             .spare = CM_NEW(arena, float, CM_ROUTE_SPEEDS *stride),
                             .nodes = cm_node_set_create(arena, MOST_NODES)};
}

// Each speed makes three advances, and each of those is shared between two keyframes.
static cm_route_transition plan_transition(const cm_route_filter *filter, double progress,
                                           double off_route)
{
    const cm_route *route = filter->route;
    const double staying = *filter->scale * exp(-LEAVING * progress);
    cm_route_transition t = {route->keyframe_count, filter->stride,
                             .speed_change = (float)fmin(SPEED_CHANGE * progress, 1. / 3),
                             .ratios = filter->ratios,
                             .power = (float)fmin(progress / NEW_VIEW, 1)};
    for (size_t s = 0; s < CM_ROUTE_SPEEDS; s++) {
        t.entries[s] =
            (float)(-expm1(-JOINING * progress) * off_route * speeds[s].odds / (double)t.count);
        for (int tap = 0; tap < CM_ROUTE_TAPS; tap++) {
            const int side = tap / 2 - 1;
            const double advance =
                speeds[s].speed * (1 + side * SPEED_JITTER) * progress / route->keyframe_progress;
            if (fabs(advance) >= CM_LONGEST_ADVANCE)
                continue;
            const double whole = floor(advance) + tap % 2;
            t.taps[s][tap].advance = (int)whole;
            t.taps[s][tap].weight =
                (float)(staying * (side ? 0.25 : 0.5) * (1 - fabs(advance - whole)));
        }
    }
    return t;
}

// Being off the route has a likelihood of 1.
static void update(cm_route_filter *filter, cm_isa isa, const float *scores, double progress)
{
    const size_t count = filter->route->keyframe_count;
    const double sharpness = CM_CLAMP(LEAST_SHARPNESS + SHARPENING * *filter->usual_support,
                                      LEAST_SHARPNESS, MOST_SHARPNESS);
    double off_route = 1;
    for (size_t k = 0; k < count; k++)
        off_route -= filter->probabilities[k];
    const cm_route_transition transition = plan_transition(filter, progress, fmax(off_route, 0));
    cm_dispatch(isa, cm_weigh_scores)(scores, count, (float)sharpness, (float)UNLIKE_FRAMES,
                                      (float)ADAPTATION * transition.power, filter->usual_scores,
                                      filter->ratios);
    const cm_route_totals totals = cm_dispatch(isa, cm_advance_on_route)(
        &transition, filter->belief, filter->spare, filter->probabilities);
    const float scale = (float)(1 / (totals.weighed + fmax(1 - totals.predicted, 1e-6)));
    for (size_t k = 0; k < count; k++)
        filter->probabilities[k] *= scale;
    *filter->scale = scale;
}

// The step that leads to a keyframe along the route, at the speed that is believed there.
static cm_step step_to(const cm_route_filter *filter, const cm_lattice *lattice, size_t keyframe,
                       double progress)
{
    const cm_route *route = filter->route;
    double speed = 0;
    for (size_t s = 0; s < CM_ROUTE_SPEEDS; s++)
        speed +=
            speeds[s].speed * filter->belief[s * filter->stride + CM_LONGEST_ADVANCE + keyframe];
    const double advance = speed * *filter->scale / filter->probabilities[keyframe] * progress /
                           route->keyframe_progress;
    const double span = fmax(rint(fmin(advance, CM_LONGEST_ADVANCE)), 1), share = advance / span;
    if (span > (double)keyframe)
        return (cm_step){NAN, NAN, NAN};
    const cm_step step =
        cm_lattice_step(lattice, cm_keyframe_pose(route, lattice, keyframe - (size_t)span),
                        cm_keyframe_pose(route, lattice, keyframe));
    if (cm_progress_of(step, route->view_distance / lattice->spacing) >
            LONGEST_STEP * span * route->keyframe_progress ||
        !(fabs(share) <= 2))
        return (cm_step){NAN, NAN, NAN};
    return (cm_step){share * step.ahead, share * step.left, share * step.turn};
}

// In a light where frames match well, one that hardly does is of somewhere else.
static double support_of(cm_route_filter *filter, double progress)
{
    double mass = 0, sum = 0;
    for (size_t k = 0; k < filter->route->keyframe_count; k++) {
        if (filter->probabilities[k] > FAINTEST_KEYFRAME) {
            mass += filter->probabilities[k];
            sum += filter->probabilities[k] * logf(filter->ratios[k]);
        }
    }
    const double ratio = exp(sum / mass), usual = *filter->usual_support;
    *filter->usual_support +=
        (float)(mass * fmin(progress, 1) / SUPPORT_MEMORY * (sum / mass - usual));
    return fmax(ratio - 1, 0) / (ratio + fmax(FAIR_RATIO, FAIR_SHARE * exp(usual)));
}

cm_route_estimate cm_follow_route(cm_route_filter *filter, const cogmap_map *map,
                                  cm_matches matches, double progress)
{
    const cm_route *route = filter->route;
    const cm_lattice *lattice = &map->lattice;
    cm_route_estimate estimate = {.step = {NAN, NAN, NAN}};
    if (!route->keyframe_count)
        return estimate;
    update(filter, map->context->isa, matches.scores, progress);

    const float *probabilities = filter->probabilities;
    const double turn_of_a_column = cm_half_view(map->site.focal_length) * 2 / CM_EDGE_COLUMNS;
    size_t likeliest = 0;
    cm_node_set_clear(&filter->nodes);
    for (size_t k = 0; k < route->keyframe_count; k++) {
        if (!(probabilities[k] > FAINTEST_KEYFRAME))
            continue;
        likeliest = probabilities[k] > probabilities[likeliest] ? k : likeliest;
        cm_pose pose = cm_keyframe_pose(route, lattice, k);
        pose.yaw -= turn_of_a_column * matches.shifts[k];
        cm_node_set_add_pose(&filter->nodes, lattice, pose, probabilities[k], 0);
    }
    if (!filter->nodes.count)
        return estimate;
    estimate.candidates =
        cm_modes_of_code(lattice, filter->nodes.nodes, filter->nodes.count, CM_CANDIDATE_REACH);
    estimate.step = step_to(filter, lattice, likeliest, progress);
    estimate.support = support_of(filter, progress);
    return estimate;
}
