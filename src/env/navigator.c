#include "env/navigator.h"

enum {
    GOAL_TRIES = 200,
    FORAGE_PROBES = 24,
};

double cm_drift_next(cm_drift *drift, cm_random *random)
{
    drift->rough = 0.9 * drift->rough + sqrt(1 - 0.9 * 0.9) * cm_random_normal(random);
    drift->smooth += 0.35 * (drift->rough - drift->smooth);
    return drift->smooth / 0.9; // which is what the second filter leaves of the deviation
}

double cm_turn_towards(double from, double to, const cm_walk_params *params)
{
    const double limit = params->turn_rate * CM_DEGREE, turn = cm_wrap_angle(to - from);
    return cm_wrap_angle(from + CM_CLAMP(turn, -limit, limit));
}

cogmap_status cm_navigator_create(cm_arena *arena, const cm_world *world,
                                  const cm_walk_params *params, cm_navigator *self,
                                  cogmap_error *error)
{
    if (params->route == CM_ROUTE_ONE_WAY && !world->wraps[0] && !world->wraps[1])
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%s: walk.route=one_way needs a world that wraps; use waypoints or forage",
                       world->name);
    *self = (cm_navigator){.params = params};
    CM_TRY(cm_occupancy_create(arena, world, params->clearance, &self->grid, error));
    if (self->grid.reachable_count < 2)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%s: there is no room to walk %s blocks clear of the obstacles; lower "
                       "walk.clearance, or open up the world",
                       world->name, cm_format_real(params->clearance).text);
    return cm_planner_create(arena, &self->grid, &self->planner, error);
}

static int32_t random_square(cm_navigator *self)
{
    return self->grid.reachable[cm_random_below(&self->random, self->grid.reachable_count)];
}

// Under half a lap ahead, so that the shortest way there is onwards.
static bool lies_ahead(const cm_navigator *self, int32_t square)
{
    const cm_world *world = self->grid.world;
    const cm_point goal = cm_occupancy_centre(&self->grid, square);
    const double laps = world->wraps[0] ? (goal.x - self->position.x) / world->size[0]
                                        : (goal.y - self->position.y) / world->size[1];
    const double ahead = laps - floor(laps);
    return ahead > 0.25 && ahead < 0.45;
}

static void plan_path(cm_navigator *self)
{
    int32_t goal = random_square(self);
    if (self->params->route == CM_ROUTE_ONE_WAY)
        for (int attempt = 0; attempt < GOAL_TRIES && !lies_ahead(self, goal); attempt++)
            goal = random_square(self);
    cm_planner_search(&self->planner, self->position, goal); // any reachable square has a path
    self->target = 0;
}

// The farthest point of the path that is near and in sight, which cuts its corners.
static cm_point waypoint_target(cm_navigator *self)
{
    const cm_planner *path = &self->planner;
    const double scale = CM_MAX(self->params->speed, 0.5);
    const double arrival = (self->params->route == CM_ROUTE_ONE_WAY ? 3 : 1.5) * scale;
    if (path->count == 0 ||
        (self->target + 1 == path->count &&
         cm_point_distance(self->position, path->points[self->target]) < arrival))
        plan_path(self);
    while (self->target + 1 < path->count &&
           cm_point_distance(self->position, path->points[self->target]) < 5 * scale &&
           cm_occupancy_line_is_free(&self->grid, self->position, path->points[self->target + 1]))
        self->target++;
    return path->points[self->target];
}

static cm_point ahead_of(cm_point from, double heading, double distance)
{
    return (cm_point){from.x + distance * cos(heading), from.y + distance * sin(heading)};
}

// A point in a wandering direction, or in the nearest direction that has room.
static cm_point forage_target(cm_navigator *self)
{
    const double wander = cm_drift_next(&self->heading_drift, &self->random);
    const double wanted = self->heading + 0.6 * (self->params->turn_rate * CM_DEGREE) * wander;
    const double first_side = self->turn < 0 ? -1 : 1;
    for (int halvings = 0; halvings < 8; halvings++) {
        const double distance = ldexp(2 * self->params->speed, -halvings);
        for (int probe = 0; probe < FORAGE_PROBES; probe++) {
            const int steps = probe % 2 ? (probe + 1) / 2 : -probe / 2;
            const double heading = wanted + first_side * steps * 2 * CM_PI / FORAGE_PROBES;
            const cm_point target = ahead_of(self->position, heading, distance);
            if (cm_occupancy_line_is_free(&self->grid, self->position, target))
                return target;
        }
    }
    return self->position;
}

static cm_point next_target(cm_navigator *self)
{
    return self->params->route == CM_ROUTE_FORAGE ? forage_target(self) : waypoint_target(self);
}

static double bearing_of(const cm_navigator *self, cm_point target)
{
    return atan2(target.y - self->position.y, target.x - self->position.x);
}

void cm_navigator_start(cm_navigator *self, cm_random random)
{
    self->random = random;
    self->position = cm_occupancy_centre(&self->grid, random_square(self));
    self->heading = cm_random_between(&self->random, -CM_PI, CM_PI);
    self->turn = 0;
    self->speed_drift = self->gaze_drift = self->heading_drift = (cm_drift){0};
    self->planner.count = 0;
    self->yaw = self->heading = bearing_of(self, next_target(self));
}

static bool try_step(cm_navigator *self, double heading, double stride, cm_point target)
{
    const cm_point next = ahead_of(self->position, heading, stride);
    if (!cm_occupancy_line_is_free(&self->grid, self->position, next) ||
        !cm_occupancy_line_is_free(&self->grid, next, target))
        return false;
    self->position = next;
    return true;
}

void cm_navigator_step(cm_navigator *self)
{
    const cm_walk_params *params = self->params;
    const cm_point target = next_target(self);
    const double bearing = bearing_of(self, target), limit = params->turn_rate * CM_DEGREE;
    const double wanted_turn = 0.6 * cm_wrap_angle(bearing - self->heading);
    self->turn += 0.7 * (CM_CLAMP(wanted_turn, -limit, limit) - self->turn);
    self->heading = cm_wrap_angle(self->heading + self->turn);

    // Slowing in a bend and near the target keeps the agent from circling it.
    const double pace =
        exp(params->speed_variation * cm_drift_next(&self->speed_drift, &self->random));
    const double stride =
        CM_MIN(params->speed * pace, 0.7 * cm_point_distance(self->position, target)) *
        (0.7 + 0.3 * cos(bearing - self->heading));
    // Where the curve is blocked, side-step along the line of sight; failing that, plan afresh.
    if (!try_step(self, self->heading, stride, target) && !try_step(self, bearing, stride, target))
        self->planner.count = 0;

    const double gaze = params->gaze * CM_DEGREE * cm_drift_next(&self->gaze_drift, &self->random);
    self->yaw = cm_turn_towards(self->yaw, self->heading + gaze, params);
}
