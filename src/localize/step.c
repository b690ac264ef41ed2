// One step of a localiser: the motion, the route, the evidence, the belief, and what it learns of
// its sources.
#include <string.h>

#include "localize/localizer.h"

// After either of these, in spacings and radians, a frame counts as wholly new evidence.
#define NEW_VIEW_DISTANCE 0.6
#define NEW_VIEW_TURN (30 * CM_DEGREE)

#define LONGEST_GAP 1e3 // of the map's intervals
#define VISUAL_RATE 2.5 // of the map's steps: two frames show no more than so many
#define WILDEST_PACE 3  // a logarithm

// In the map's intervals. Stamps that repeat or run back say nothing, and count as one.
static double time_since_last_step(const cogmap_localizer *self, int64_t time)
{
    const double interval = self->map->site.interval;
    if (self->time == CM_NO_TIME || time <= self->time || !(interval > 0))
        return 1;
    return fmin((double)((uint64_t)time - (uint64_t)self->time) * 1e-9 / interval, LONGEST_GAP);
}

// `change` is NULL unless this step and the last both had a frame. Returns whether the frames gave
// any of the motion.
static bool guess_motion(const cogmap_localizer *self, const cm_observation *observation,
                         const cm_change *change, double rate, cm_motion *motion)
{
    const cogmap_map *map = self->map;
    const cm_motion_model *model = &map->motion_model;
    const double pace = exp(CM_CLAMP(self->adaptation.pace.log_ratio, -WILDEST_PACE, WILDEST_PACE));
    if (!change) {
        *motion = cm_usual_motion(model, rate * pace, NAN);
        return false;
    }
    const cm_frame_pair pair = {*change, cm_align_pair(map->context->isa, map->site.focal_length,
                                                       &model->steps, self->last.pyramid,
                                                       observation->appearance.pyramid)};
    if (rate * pace < VISUAL_RATE && cm_visual_motion(model, rate * sqrt(pace), &pair, motion))
        return true;
    const double turn = cm_clear_turn(pair.alignment);
    *motion = cm_usual_motion(model, rate * pace, turn);
    return !isnan(turn);
}

// Where nothing measures the motion, the camera does as the route does, as far as it is on it.
static void follow_the_route(cm_motion *motion, const cm_route_estimate *route)
{
    if (!cm_step_is_known(route->step))
        return;
    const double share = pow(route->candidates.modes[0].probability, 2);
    motion->mean.ahead += share * (route->step.ahead - motion->mean.ahead);
    motion->mean.left += share * (route->step.left - motion->mean.left);
    motion->mean.turn += share * (route->step.turn - motion->mean.turn);
}

static void keep_appearance(cogmap_localizer *self, const cm_appearance *appearance)
{
    memcpy(self->last.picture, appearance->picture,
           cm_value_size(self->map->frames) * sizeof(float));
    *self->last.pyramid = *appearance->pyramid;
}

void cm_localizer_advance(cogmap_localizer *localizer, int64_t time,
                          const cm_observation *observation, cm_step odometry)
{
    const cogmap_map *map = localizer->map;
    const cm_lattice *lattice = &map->lattice;
    struct cm_recent *recent = &localizer->recent;
    struct cm_adaptation *adaptation = &localizer->adaptation;

    const bool is_measured = cm_step_is_known(odometry);
    const double elapsed = time_since_last_step(localizer, time);
    cm_change change;
    if (observation)
        change = cm_measure_change(map->context->isa, map->frames, localizer->last.picture,
                                   observation->appearance.picture, localizer->flow_scratch);
    const double activity =
        observation ? cm_camera_activity(&map->motion_model, &change, elapsed) : 1;
    const double usual_steps = activity * elapsed;
    const bool has_pair = observation && recent->had_frame > 0;
    const cm_step measured = {odometry.ahead / lattice->spacing, odometry.left / lattice->spacing,
                              cm_wrap_angle(odometry.turn)};
    cm_motion motion;
    bool is_informed = is_measured;
    if (is_measured)
        motion = cm_measured_motion(measured, localizer->params.odometry_noise,
                                    localizer->params.turn_noise * CM_DEGREE);
    else
        is_informed =
            guess_motion(localizer, observation, has_pair ? &change : NULL, usual_steps, &motion);

    const cm_step size = cm_motion_size(&motion, is_measured);
    recent->independence =
        fmin(1, recent->independence + cm_step_distance(size) / NEW_VIEW_DISTANCE +
                    size.turn / NEW_VIEW_TURN);
    if (localizer->steps > 0)
        adaptation->progress =
            fmin(adaptation->progress +
                     cm_progress_of(motion.mean, map->route.view_distance / lattice->spacing),
                 LONGEST_GAP);
    cm_evidence evidence = {0};
    if (observation) {
        const cm_route_estimate route = cm_follow_route(
            &localizer->route_filter, map, observation->matches, fabs(adaptation->progress));
        if (!is_informed && has_pair)
            follow_the_route(&motion, &route);
        evidence = cm_evidence_of(observation, &route, &adaptation->record,
                                  activity * recent->independence);
        recent->independence = adaptation->progress = 0;
        keep_appearance(localizer, &observation->appearance);
    }
    const cm_pose expected = cm_pose_compose(localizer->present.modes[0].mean, motion.mean);
    localizer->belief->kind->advance(localizer->belief, ++localizer->steps, &motion,
                                     observation ? &evidence : NULL, &localizer->random);
    localizer->present = cm_localizer_recall(localizer, 0);
    adaptation->had_odometry = is_measured;

    if (observation) {
        const cm_agreement agreement =
            cm_judge_evidence(&evidence, lattice, &localizer->present, &adaptation->record);
        cm_update_status(localizer, expected, &agreement, evidence.independence);
    }
    const cm_step usual = map->motion_model.steps.mean;
    cm_estimate_scale(&adaptation->pace, lattice,
                      (cm_step){usual_steps * cm_step_distance(usual), 0, 0},
                      cm_clear_position(&evidence));
    if (is_measured)
        cm_estimate_scale(&adaptation->odometry, lattice, measured, cm_clear_position(&evidence));
    else
        adaptation->odometry.has_begun = 0;
    recent->had_frame = observation != NULL;
    localizer->time = time;
}
