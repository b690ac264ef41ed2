#include "env/agent.h"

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
    const double limit = cm_radians(params->turn_rate), turn = cm_wrap_angle(to - from);
    return cm_wrap_angle(from + CM_CLAMP(turn, -limit, limit));
}

cogmap_status cm_agent_create(cm_arena *arena, const cm_world *world, const cm_walk_params *params,
                              cm_agent *agent, cogmap_error *error)
{
    if (params->route == CM_ROUTE_ONE_WAY && !world->wraps[0] && !world->wraps[1])
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%s: walk.route=one_way needs a world that wraps; use waypoints or forage",
                       world->name);
    *agent = (cm_agent){.params = params};
    CM_TRY(cm_occupancy_create(arena, world, params->clearance, &agent->grid, error));
    if (agent->grid.reachable_count < 2)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%s: there is no room to walk %s blocks clear of the obstacles; lower "
                       "walk.clearance, or open up the world",
                       world->name, cm_format_real(params->clearance).text);
    return cm_planner_create(arena, &agent->grid, &agent->planner, error);
}

static int32_t random_square(cm_agent *agent)
{
    return agent->grid.reachable[cm_random_below(&agent->random, agent->grid.reachable_count)];
}

// Under half a lap ahead, so that the shortest way there is onwards.
static bool lies_ahead(const cm_agent *agent, int32_t square)
{
    const cm_world *world = agent->grid.world;
    const cm_point goal = cm_occupancy_centre(&agent->grid, square);
    const double laps = world->wraps[0] ? (goal.x - agent->position.x) / world->size[0]
                                        : (goal.y - agent->position.y) / world->size[1];
    const double ahead = laps - floor(laps);
    return ahead > 0.25 && ahead < 0.45;
}

static void plan_path(cm_agent *agent)
{
    int32_t goal = random_square(agent);
    if (agent->params->route == CM_ROUTE_ONE_WAY)
        for (int attempt = 0; attempt < GOAL_TRIES && !lies_ahead(agent, goal); attempt++)
            goal = random_square(agent);
    cm_planner_search(&agent->planner, agent->position,
                      goal); // all reachable squares are connected
    agent->target = 0;
}

// The farthest point of the path that is near and in sight, which cuts its corners.
static cm_point waypoint_target(cm_agent *agent)
{
    const cm_planner *path = &agent->planner;
    const double scale = CM_MAX(agent->params->speed, 0.5);
    const double arrival = (agent->params->route == CM_ROUTE_ONE_WAY ? 3 : 1.5) * scale;
    if (path->count == 0 ||
        (agent->target + 1 == path->count &&
         cm_point_distance(agent->position, path->points[agent->target]) < arrival))
        plan_path(agent);
    while (
        agent->target + 1 < path->count &&
        cm_point_distance(agent->position, path->points[agent->target]) < 5 * scale &&
        cm_occupancy_line_is_free(&agent->grid, agent->position, path->points[agent->target + 1]))
        agent->target++;
    return path->points[agent->target];
}

static cm_point ahead_of(cm_point from, double heading, double distance)
{
    return (cm_point){from.x + distance * cos(heading), from.y + distance * sin(heading)};
}

// A point in a wandering direction, or in the nearest direction that has room.
static cm_point forage_target(cm_agent *agent)
{
    const double wander = cm_drift_next(&agent->heading_drift, &agent->random);
    const double wanted = agent->heading + 0.6 * cm_radians(agent->params->turn_rate) * wander;
    const double first_side = agent->turn < 0 ? -1 : 1;
    for (int halvings = 0; halvings < 8; halvings++) {
        const double distance = ldexp(2 * agent->params->speed, -halvings);
        for (int probe = 0; probe < FORAGE_PROBES; probe++) {
            const int steps = probe % 2 ? (probe + 1) / 2 : -probe / 2;
            const double heading = wanted + first_side * steps * 2 * CM_PI / FORAGE_PROBES;
            const cm_point target = ahead_of(agent->position, heading, distance);
            if (cm_occupancy_line_is_free(&agent->grid, agent->position, target))
                return target;
        }
    }
    return agent->position;
}

static cm_point next_target(cm_agent *agent)
{
    return agent->params->route == CM_ROUTE_FORAGE ? forage_target(agent) : waypoint_target(agent);
}

static double bearing_of(const cm_agent *agent, cm_point target)
{
    return atan2(target.y - agent->position.y, target.x - agent->position.x);
}

void cm_agent_start(cm_agent *agent, cm_random random)
{
    agent->random = random;
    agent->position = cm_occupancy_centre(&agent->grid, random_square(agent));
    agent->heading = cm_random_between(&agent->random, -CM_PI, CM_PI);
    agent->turn = 0;
    agent->speed_drift = agent->gaze_drift = agent->heading_drift = (cm_drift){0};
    agent->planner.count = 0;
    agent->yaw = agent->heading = bearing_of(agent, next_target(agent));
}

static bool try_step(cm_agent *agent, double heading, double stride, cm_point target)
{
    const cm_point next = ahead_of(agent->position, heading, stride);
    if (!cm_occupancy_line_is_free(&agent->grid, agent->position, next) ||
        !cm_occupancy_line_is_free(&agent->grid, next, target))
        return false;
    agent->position = next;
    return true;
}

void cm_agent_step(cm_agent *agent)
{
    const cm_walk_params *params = agent->params;
    const cm_point target = next_target(agent);
    const double bearing = bearing_of(agent, target), limit = cm_radians(params->turn_rate);
    const double wanted_turn = 0.6 * cm_wrap_angle(bearing - agent->heading);
    agent->turn += 0.7 * (CM_CLAMP(wanted_turn, -limit, limit) - agent->turn);
    agent->heading = cm_wrap_angle(agent->heading + agent->turn);

    // Slowing in a bend and near the target keeps the agent from circling it.
    const double pace =
        exp(params->speed_variation * cm_drift_next(&agent->speed_drift, &agent->random));
    const double stride =
        CM_MIN(params->speed * pace, 0.7 * cm_point_distance(agent->position, target)) *
        (0.7 + 0.3 * cos(bearing - agent->heading));
    // Where the curve is blocked, side-step along the line of sight; failing that, plan afresh.
    if (!try_step(agent, agent->heading, stride, target) &&
        !try_step(agent, bearing, stride, target))
        agent->planner.count = 0;

    const double gaze =
        cm_radians(params->gaze) * cm_drift_next(&agent->gaze_drift, &agent->random);
    agent->yaw = cm_turn_towards(agent->yaw, agent->heading + gaze, params);
}
