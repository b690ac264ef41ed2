// An agent that its caller steers: a disc among the world's solid cells.
#include "env/environment.h"
#include "env/occupancy.h"

enum {
    PLACING_TRIES = 10000,
    CONTACT_HALVINGS = 24,
    LONGEST_STEP = 1000, // blocks
};

#define LARGEST_RADIUS 8
#define SKIN 1e-9 // blocks: the radius of a point, and the gap to a wall that is slid along

typedef struct {
    double radius;
    bool slide;
} agent_params;

static const cm_option agent_rows[] = {
    CM_REAL_OPTION(agent_params, radius, 0.25, 0.01, LARGEST_RADIUS,
                   "Blocks from the centre of a steered agent to its edge."),
    CM_BOOL_OPTION(agent_params, slide, false,
                   "Slide along an obstacle. If false, a step ends where it first touches one."),
};
const cm_option_table cm_agent_options = CM_OPTION_TABLE("agent", agent_rows);

struct cogmap_agent {
    cm_object object;
    cogmap_environment *environment;
    agent_params params;
    cm_occupancy_grid grid;
    cm_random random;
    cm_pose pose;
};

CM_DEFINE_HANDLE(agent);

// The shortest line from an obstacle to a point, if one is under `radius`; or else one that is not.
static cm_point from_nearest_obstacle(const cm_world *world, cm_point point, double radius)
{
    cm_point nearest = {INFINITY, 0};
    for (int y = (int)floor(point.y - radius); y <= floor(point.y + radius); y++) {
        for (int x = (int)floor(point.x - radius); x <= floor(point.x + radius); x++) {
            const cm_point line = {point.x - CM_CLAMP(point.x, x, x + 1),
                                   point.y - CM_CLAMP(point.y, y, y + 1)};
            if (cm_point_length(line) < cm_point_length(nearest) && cm_is_obstacle(world, x, y))
                nearest = line;
        }
    }
    return nearest;
}

static bool fits(const cm_world *world, cm_point point, double radius)
{
    return cm_point_length(from_nearest_obstacle(world, point, radius)) >= radius;
}

static bool is_free(const cm_world *world, cm_point point, double radius)
{
    return cm_pose_is_in_range((cm_pose){point.x, point.y, 0}) && fits(world, point, radius);
}

cogmap_status cogmap_environment_is_free(const cogmap_environment *environment,
                                         const double *points, size_t count, double radius,
                                         uint8_t *answers, cogmap_error *error)
{
    CM_REQUIRE(environment, error);
    CM_REQUIRE(points, error);
    CM_REQUIRE(answers, error);
    if (!(radius >= 0 && radius <= LARGEST_RADIUS))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "radius must be from 0 to %d blocks, not %g",
                       LARGEST_RADIUS, radius);
    for (size_t i = 0; i < count; i++)
        answers[i] = is_free(&environment->world, (cm_point){points[2 * i], points[2 * i + 1]},
                             fmax(radius, SKIN));
    return COGMAP_OK;
}

static cogmap_status place_at_random(cogmap_agent *self, cogmap_error *error)
{
    const cm_world *world = &self->environment->world;
    for (int attempt = 0; attempt < PLACING_TRIES && self->grid.reachable_count; attempt++) {
        const cm_point point = cm_occupancy_random_point(&self->grid, &self->random);
        if (fits(world, point, self->params.radius)) {
            self->pose =
                (cm_pose){point.x, point.y, cm_random_between(&self->random, -CM_PI, CM_PI)};
            return COGMAP_OK;
        }
    }
    return CM_FAIL(error, COGMAP_ERROR_OPTION,
                   "%s: found no room for an agent of radius %g; lower agent.radius, or open up "
                   "the world",
                   world->name, self->params.radius);
}

static void destroy(void *self)
{
    cm_release(((cogmap_agent *)self)->environment);
}

cogmap_status cogmap_agent_create(const cogmap_environment *environment,
                                  const cogmap_config *config, cogmap_agent **agent,
                                  cogmap_error *error)
{
    CM_REQUIRE(environment, error);
    CM_REQUIRE(agent, error);
    cogmap_agent *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->environment = cm_retain(environment);
    self->random = cm_random_seeded(cm_config_seed(config), "agent", 0);
    cm_config_read(config, NULL, &cm_agent_options, &self->params);
    cogmap_status status =
        cm_occupancy_create(&self->object.arena, &environment->world, 0, &self->grid, error);
    if (status == COGMAP_OK)
        status = place_at_random(self, error);
    return CM_DELIVER(status, self, agent);
}

cogmap_status cogmap_agent_reset(cogmap_agent *agent, const double *pose, cogmap_error *error)
{
    CM_REQUIRE(agent, error);
    if (!pose)
        return place_at_random(agent, error);
    const cm_world *world = &agent->environment->world;
    const cm_pose start = cm_pose_from(pose);
    if (!isfinite(start.yaw) || !is_free(world, (cm_point){start.x, start.y}, agent->params.radius))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the agent cannot stand at (%g, %g, %g): its pose must be finite, and "
                       "agent.radius (%g) from every obstacle and from the edge of %s",
                       start.x, start.y, start.yaw, agent->params.radius, world->name);
    agent->pose = cm_world_wrap(world, (cm_pose){start.x, start.y, cm_wrap_angle(start.yaw)});
    return COGMAP_OK;
}

// The last point at which the agent fits, between one where it does and one where it does not.
static cm_point find_contact(const cm_world *world, cm_point clear, cm_point blocked, double radius)
{
    for (int i = 0; i < CONTACT_HALVINGS; i++) {
        const cm_point middle = cm_point_along(clear, blocked, 0.5);
        *(fits(world, middle, radius) ? &clear : &blocked) = middle;
    }
    return clear;
}

// Out of the nearest obstacle, and then out of a second, as in a corner.
static cm_point pushed_clear(const cm_world *world, cm_point point, double radius)
{
    for (int i = 0; i < 2; i++) {
        const cm_point away = from_nearest_obstacle(world, point, radius);
        const double push = (radius + SKIN) / cm_point_length(away) - 1;
        if (push > 0)
            point = (cm_point){point.x + push * away.x, point.y + push * away.y};
    }
    return point;
}

// Move straight towards `goal`, in strides too short to pass anything. True if something was met.
static bool advance(const cogmap_agent *self, cm_point *position, cm_point goal)
{
    const cm_world *world = &self->environment->world;
    const double radius = self->params.radius;
    bool collided = false;
    for (int left = (int)ceil(cm_point_distance(*position, goal) / (radius / 4)); left > 0;
         left--) {
        const cm_point next = left > 1 ? cm_point_along(*position, goal, 1.0 / left) : goal;
        if (fits(world, next, radius)) {
            *position = next;
            continue;
        }
        const cm_point beside = self->params.slide ? pushed_clear(world, next, radius) : next;
        if (!fits(world, beside, radius)) {
            *position = find_contact(world, *position, next, radius);
            return true;
        }
        goal = (cm_point){goal.x + beside.x - next.x, goal.y + beside.y - next.y};
        *position = beside;
        collided = true;
    }
    return collided;
}

cogmap_status cogmap_agent_step(cogmap_agent *agent, const double *motion, double *pose,
                                double *odometry, uint8_t *collided, size_t height, size_t width,
                                uint8_t *pixels, size_t count, cogmap_error *error)
{
    CM_REQUIRE(agent, error);
    const cm_step wanted = motion ? cm_step_from(motion) : (cm_step){0};
    if (!cm_step_is_known(wanted) || cm_step_distance(wanted) > LONGEST_STEP)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "motion is (%g, %g, %g); it must be finite, and at most %d blocks long",
                       wanted.ahead, wanted.left, wanted.turn, LONGEST_STEP);
    if (pixels)
        CM_TRY(cm_check_frames(1, height, width, count, error));

    const cogmap_environment *environment = agent->environment;
    const cm_pose from = agent->pose, goal = cm_pose_compose(from, wanted);
    cm_point position = {from.x, from.y};
    const bool touched = advance(agent, &position, (cm_point){goal.x, goal.y});
    const cm_pose to = {position.x, position.y, goal.yaw};
    agent->pose = cm_world_wrap(&environment->world, to);

    if (pose)
        cm_pose_store(agent->pose, pose);
    if (odometry)
        cm_step_store(cm_pose_between(from, to), odometry);
    if (collided)
        *collided = touched;
    if (pixels)
        cm_environment_draw(environment, agent->pose, height, width, pixels);
    return COGMAP_OK;
}
