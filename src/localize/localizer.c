#include "localize/localizer.h"

#include <string.h>

static const cm_option localize_rows[] = {
    CM_CHOICE_OPTION(cm_localize_params, belief, "particles", "particles|ddc",
                     "What holds the belief: a swarm of particles for each hypothesis, or a "
                     "distributed distributional code on a lattice."),
    CM_INT_OPTION(cm_localize_params, particles, 512, 16, 65536, "Particles in each swarm."),
    CM_INT_OPTION(cm_localize_params, units, 256, 64, 65536, "The most active units of the DDC."),
    CM_INT_OPTION(cm_localize_params, lags, 64, 0, 4096, "Past steps that can be revised."),
    CM_INT_OPTION(
        cm_localize_params, revision, 10, 0, 4096,
        "When a whole recording is localised, how many steps later each pose is revised."),
    CM_REAL_OPTION(cm_localize_params, odometry_noise, 0.1, 0, 10,
                   "Standard deviation of a step's length in the odometry, as a share of it."),
    CM_REAL_OPTION(cm_localize_params, turn_noise, 1, 0, 180,
                   "Standard deviation, in degrees, of each step's turn in the odometry."),
    CM_BOOL_OPTION(
        cm_localize_params, odometry, true,
        "Use a recording's own odometry. What was derived from its poses is never used."),
    CM_REAL_OPTION(
        cm_localize_params, within, 0, 0, 1e12,
        "The error up to which a pose is scored as right. 0 is twice the map's resolution."),
};
const cm_option_table cm_localize_options = CM_OPTION_TABLE("localize", localize_rows);

#define HINT_PROBABILITY 0.999
#define HINT_AGREEMENT 0.15 // between lost and tracking

CM_DEFINE_HANDLE(localizer);

static void destroy(void *object)
{
    cm_release(((cogmap_localizer *)object)->map);
}

static cogmap_status read_options(const cogmap_config *config, cm_localize_params *params,
                                  cogmap_error *error)
{
    cm_config_read(config, NULL, &cm_localize_options, params);
    if (params->revision > params->lags && cogmap_config_get(config, "localize.revision"))
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "localize.revision is %zu, so raise localize.lags to at least that",
                       (size_t)params->revision);
    params->revision = CM_MIN(params->revision, params->lags);
    return COGMAP_OK;
}

cogmap_status cm_localizer_create(const cogmap_map *map, const cm_localize_params *params,
                                  uint64_t seed, cogmap_localizer **localizer, cogmap_error *error)
{
    cogmap_localizer *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->map = cm_retain(map);
    self->params = *params;
    self->seed = seed;
    cm_arena *arena = &self->object.arena;
    const size_t records = (size_t)CM_MAX(params->lags, 1) + 1;
    self->belief = params->belief == 0
                       ? cm_particle_belief.create(map, records, (size_t)params->particles, arena)
                       : cm_ddc_belief.create(map, records, (size_t)params->units, arena);
    self->route_filter = cm_route_filter_create(&map->route, arena);
    self->observation = cm_observation_create(map, arena);
    self->flow_scratch = CM_NEW(arena, float, cm_value_size(map->frames) / 3);
    self->last = cm_appearance_create(map, arena);
    const cogmap_status status = cm_observer_open(&self->observer, map, arena, error);
    if (status == COGMAP_OK)
        cogmap_localizer_reset(self);
    return CM_DELIVER(status, self, localizer);
}

cogmap_status cogmap_localizer_create(const cogmap_map *map, const cogmap_config *config,
                                      cogmap_localizer **localizer, cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_REQUIRE(localizer, error);
    cm_localize_params params;
    CM_TRY(read_options(config, &params, error));
    return cm_localizer_create(map, &params, cm_config_seed(config), localizer, error);
}

static void forget_route(cogmap_localizer *self)
{
    memset(self->route_filter.state, 0, self->route_filter.state_size * sizeof(float));
    self->adaptation.progress = 1;
}

void cogmap_localizer_reset(cogmap_localizer *localizer)
{
    if (!localizer)
        return;
    const cm_belief *belief = localizer->belief;
    memset(belief->doubles, 0, belief->double_count * sizeof *belief->doubles);
    memset(belief->floats, 0, belief->float_count * sizeof *belief->floats);
    memset(localizer->last.picture, 0, cm_value_size(localizer->map->frames) * sizeof(float));
    *localizer->last.pyramid = (cm_pyramid){0};
    localizer->adaptation = (struct cm_adaptation){0};
    localizer->time = CM_NO_TIME;
    forget_route(localizer);
    localizer->random = cm_random_seeded(localizer->seed, "localizer", 0);
    localizer->steps = localizer->present.count = 0;
    localizer->recent = (struct cm_recent){.independence = 1};
}

cogmap_status cogmap_localizer_hint(cogmap_localizer *localizer, const double *pose,
                                    double position_deviation, double yaw_deviation,
                                    cogmap_error *error)
{
    CM_REQUIRE(localizer, error);
    CM_REQUIRE(pose, error);
    const cm_lattice *lattice = &localizer->map->lattice;
    const bool has_yaw = !isnan(pose[CM_YAW]);
    cm_mode mode = {
        .probability = HINT_PROBABILITY,
        .mean = cm_to_local(lattice, (cm_pose){pose[0], pose[1], has_yaw ? pose[CM_YAW] : 0})};
    if (!(hypot(mode.mean.x, mode.mean.y) <= CM_FARTHEST) ||
        (has_yaw && fabs(pose[CM_YAW]) > CM_FARTHEST))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the hint (%g, %g, %g) is not a pose near the map", pose[0], pose[1],
                       pose[CM_YAW]);
    const double deviation = position_deviation / lattice->spacing;
    if (!(deviation >= 0 && deviation <= CM_FARTHEST) || (has_yaw && !(yaw_deviation >= 0)))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the hint's deviations, %g and %g, must be finite and not negative",
                       position_deviation, yaw_deviation);
    cm_mode_widen(&mode, deviation, has_yaw ? fmin(yaw_deviation, CM_PI) : CM_PI);
    localizer->belief->kind->assume(localizer->belief, localizer->steps, &mode, &localizer->random);
    localizer->recent = (struct cm_recent){.agreement = HINT_AGREEMENT, .independence = 1};
    localizer->adaptation.confirmation.earned = 1;
    localizer->adaptation.odometry.has_begun = localizer->adaptation.pace.has_begun = 0;
    forget_route(localizer);
    localizer->present = cm_localizer_recall(localizer, 0);
    return COGMAP_OK;
}

cogmap_status cm_check_odometry(const cogmap_map *map, cm_step odometry, cogmap_error *error)
{
    if (cm_step_distance(odometry) / map->lattice.spacing <= CM_FARTHEST &&
        fabs(odometry.turn) <= CM_FARTHEST)
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                   "the odometry (%g, %g, %g) is not finite, or is far beyond the map's size",
                   odometry.ahead, odometry.left, odometry.turn);
}

cogmap_status cogmap_localizer_step_at(cogmap_localizer *localizer, int64_t time,
                                       const uint8_t *pixels, size_t height, size_t width,
                                       size_t stride, cogmap_pixel_format format,
                                       const double *odometry, cogmap_error *error)
{
    CM_REQUIRE(localizer, error);
    const cm_step moved = odometry ? cm_step_from(odometry) : (cm_step){NAN, NAN, NAN};
    if (odometry)
        CM_TRY(cm_check_odometry(localizer->map, moved, error));
    if (pixels) {
        const cm_frame frame = {pixels, height, width, stride, format};
        CM_TRY(cm_frame_check(&frame, error));
        cm_observe(&localizer->observer, frame, &localizer->observation);
    }
    cm_localizer_advance(localizer, time, pixels ? &localizer->observation : NULL, moved);
    return COGMAP_OK;
}

cogmap_status cogmap_localizer_step(cogmap_localizer *localizer, const uint8_t *pixels,
                                    size_t height, size_t width, size_t stride,
                                    cogmap_pixel_format format, const double *odometry,
                                    cogmap_error *error)
{
    return cogmap_localizer_step_at(localizer, CM_NO_TIME, pixels, height, width, stride, format,
                                    odometry, error);
}

int64_t cogmap_localizer_steps(const cogmap_localizer *localizer)
{
    return localizer ? (int64_t)localizer->steps : 0;
}
