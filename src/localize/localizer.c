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

// Lengths are in spacings. After either of these, a frame counts as wholly new evidence.
#define NEW_VIEW_DISTANCE 0.6
#define NEW_VIEW_TURN (30 * CM_DEGREE)

// What odometry gets wrong besides the noise in the options.
#define SLIP 0.03        // in each spacing travelled
#define SCALE_ERROR 0.05 // of its lengths, for SCALE_MEMORY spacings at a time
#define SCALE_MEMORY 50
#define TURN_ERROR 0.05 // of each turn

// With no odometry. Another driver is less like the map's than the map's own frames are.
#define STRIDE_MARGIN 1.5
#define READING_MARGIN 2
#define SPEED_ERROR 0.5 // of the map's mean speed
#define SPEED_PERSISTENCE 0.97
#define LEAST_TURN_DEVIATION (0.2 * CM_DEGREE)
#define GUESSED_SLIP 0.1
#define GUESSED_SCALE_ERROR 0.4
#define GUESSED_SCALE_MEMORY 10

// Errors last for longer than a belief supposes, and some are the map's own for good.
#define INFLATION 1.4
#define MAP_ERROR 0.1
#define MAP_YAW_ERROR (2 * CM_DEGREE)

// Squared Mahalanobis distances.
#define SAME_HYPOTHESIS 6
#define BORNE_OUT 12

#define AGREEMENT_RATE 0.08 // so that it falls from 1 to TRACKING_AGREEMENT in 15 frames
#define AGREEMENT_GAIN 1.5
#define TRACKING_AGREEMENT 0.3
#define LOST_AGREEMENT 0.1
#define TRACKING_PROBABILITY 0.95
#define TRACKING_DEVIATION 1.5
#define HINT_PROBABILITY 0.999

CM_DEFINE_HANDLE(localizer);

static void destroy(void *object)
{
    cm_release(((cogmap_localizer *)object)->map);
}

cogmap_status cm_localize_params_of(const cogmap_config *config, cm_localize_params *params,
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
    CM_TRY(cm_localize_params_of(config, &params, error));
    return cm_localizer_create(map, &params, cm_config_seed(config), localizer, error);
}

void cogmap_localizer_reset(cogmap_localizer *localizer)
{
    if (!localizer)
        return;
    const cm_belief *belief = localizer->belief;
    memset(belief->doubles, 0, belief->double_count * sizeof *belief->doubles);
    memset(belief->floats, 0, belief->float_count * sizeof *belief->floats);
    cm_observer_reset(&localizer->observer);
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
    cm_mode mode = {.probability = HINT_PROBABILITY};
    cm_to_local(lattice, (double[]){pose[0], pose[1], has_yaw ? pose[CM_YAW] : 0}, mode.mean);
    if (!(hypot(mode.mean[0], mode.mean[1]) <= CM_FARTHEST) ||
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
    localizer->recent = (struct cm_recent){.agreement = TRACKING_AGREEMENT / 2, .independence = 1};
    localizer->present = cm_localizer_recall(localizer, 0);
    return COGMAP_OK;
}

static cm_motion measured_motion(const cogmap_localizer *self, const double odometry[3])
{
    const double spacing = self->map->lattice.spacing, turn = cm_wrap_angle(odometry[CM_YAW]);
    const double distance = hypot(odometry[0], odometry[1]) / spacing;
    const double noise = self->params.odometry_noise * distance;
    return (cm_motion){
        .mean = {odometry[0] / spacing, odometry[1] / spacing, turn},
        .deviation = {noise, noise / 2,
                      hypot(self->params.turn_noise * CM_DEGREE, TURN_ERROR * turn)},
        .slip = SLIP * sqrt(distance),
        .scale_deviation = SCALE_ERROR,
        .scale_drift = fmin(distance / SCALE_MEMORY, 1),
    };
}

// With no odometry, motion is read from the picture's change if that is known and small enough.
// Otherwise the camera is taken to move as it did when the map was made.
static cm_motion guessed_motion(const cm_motion_model *model, const cm_change *change,
                                double activity)
{
    const bool is_read = change && change->amount < model->readable_change;
    const cm_step_statistics *stride = is_read ? &model->flow_error : &model->steps;
    cm_motion motion = {.mean = {activity * stride->mean[0], activity * stride->mean[1]}};
    if (is_read)
        cm_step_from_flow(model, change, motion.mean);
    const double least[] = {SPEED_ERROR * model->steps.mean[0], 0, LEAST_TURN_DEVIATION};
    for (size_t axis = 0; axis < 3; axis++) {
        const double margin = is_read ? READING_MARGIN : STRIDE_MARGIN;
        motion.deviation[axis] = activity * hypot(margin * stride->deviation[axis], least[axis]);
        motion.persistence[axis] = CM_CLAMP(stride->persistence[axis], 0, 1);
    }
    motion.persistence[0] = fmax(motion.persistence[0], SPEED_PERSISTENCE);
    motion.scale_deviation = GUESSED_SCALE_ERROR;
    motion.scale_drift = fmin(hypot(motion.mean[0], motion.mean[1]) / GUESSED_SCALE_MEMORY, 1);
    motion.slip = GUESSED_SLIP * sqrt(hypot(motion.deviation[0], motion.deviation[1]));
    return motion;
}

static double independence_of(const cm_motion *motion, bool is_measured)
{
    double size[3];
    for (size_t axis = 0; axis < 3; axis++)
        size[axis] = fmax(fabs(motion->mean[axis]), is_measured ? 0 : motion->deviation[axis]);
    return hypot(size[0], size[1]) / NEW_VIEW_DISTANCE + size[CM_YAW] / NEW_VIEW_TURN;
}

// How far the frame points to where the belief lies, from 0 to 1.
static double agreement_of(const cogmap_localizer *self, const cm_evidence *evidence)
{
    const cm_modes *present = &self->present;
    double sum = 0;
    for (size_t s = 0; s < evidence->count; s++) {
        const cm_mode *candidate = &evidence->candidates[s].mode;
        double belief = 0;
        for (const cm_mode *h = present->modes; h < present->modes + present->count; h++)
            if (cm_mode_distance(&self->map->lattice, h, candidate) < BORNE_OUT)
                belief += h->probability;
        sum += belief * fmin(1, AGREEMENT_GAIN * sqrt(evidence->candidates[s].share));
    }
    return fmin(sum, 1);
}

void cm_localizer_advance(cogmap_localizer *localizer, const cm_observation *observation,
                          const double *odometry)
{
    const cm_motion_model *model = &localizer->map->site.motion_model;
    struct cm_recent *recent = &localizer->recent;
    const double activity = observation ? cm_camera_activity(model, &observation->change) : 1;
    const cm_change *change = observation && recent->had_frame > 0 ? &observation->change : NULL;
    const cm_motion motion =
        odometry ? measured_motion(localizer, odometry) : guessed_motion(model, change, activity);
    recent->independence = fmin(1, recent->independence + independence_of(&motion, odometry));
    recent->had_frame = observation != NULL;

    cm_evidence evidence;
    if (observation) {
        evidence = cm_evidence_of(observation, activity * recent->independence);
        recent->independence = 0;
    }
    localizer->belief->kind->advance(localizer->belief, ++localizer->steps, &motion,
                                     observation ? &evidence : NULL, &localizer->random);
    localizer->present = cm_localizer_recall(localizer, 0);
    if (observation)
        recent->agreement +=
            AGREEMENT_RATE * (agreement_of(localizer, &evidence) - recent->agreement);
}

cogmap_status cm_check_odometry(const cogmap_map *map, const double odometry[3],
                                cogmap_error *error)
{
    if (hypot(odometry[0], odometry[1]) / map->lattice.spacing <= CM_FARTHEST &&
        fabs(odometry[CM_YAW]) <= CM_FARTHEST)
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                   "the odometry (%g, %g, %g) is not finite, or is far beyond the map's size",
                   odometry[0], odometry[1], odometry[CM_YAW]);
}

cogmap_status cogmap_localizer_step(cogmap_localizer *localizer, const uint8_t *pixels,
                                    size_t height, size_t width, size_t stride,
                                    cogmap_pixel_format format, const double *odometry,
                                    cogmap_error *error)
{
    CM_REQUIRE(localizer, error);
    if (odometry)
        CM_TRY(cm_check_odometry(localizer->map, odometry, error));
    cm_observation observation;
    if (pixels) {
        const cm_frame frame = {pixels, height, width, stride, format};
        CM_TRY(cm_frame_check(&frame, error));
        observation = cm_observe(&localizer->observer, frame);
    }
    cm_localizer_advance(localizer, pixels ? &observation : NULL, odometry);
    return COGMAP_OK;
}

cm_modes cm_localizer_recall(cogmap_localizer *localizer, size_t lag)
{
    const size_t steps = localizer->steps;
    const cm_lattice *lattice = &localizer->map->lattice;
    cm_modes all = localizer->belief->kind->recall(localizer->belief, steps,
                                                   steps ? CM_MIN(lag, steps - 1) : 0);
    cm_modes_sort(&all);
    cm_modes distinct = {0};
    for (cm_mode *mode = all.modes; mode < all.modes + all.count; mode++) {
        for (size_t i = 0; i < 9; i++)
            mode->covariance[i / 3][i % 3] *= INFLATION;
        cm_mode_widen(mode, MAP_ERROR, MAP_YAW_ERROR);
        size_t twin = 0;
        while (twin < distinct.count &&
               cm_mode_distance(lattice, &distinct.modes[twin], mode) > SAME_HYPOTHESIS)
            twin++;
        if (twin < distinct.count)
            cm_mode_absorb(lattice, &distinct.modes[twin], mode);
        else
            distinct.modes[distinct.count++] = *mode;
    }
    cm_modes_sort(&distinct);
    return distinct;
}

int64_t cogmap_localizer_steps(const cogmap_localizer *localizer)
{
    return localizer ? (int64_t)localizer->steps : 0;
}

cogmap_fix cogmap_localizer_fix(const cogmap_localizer *localizer)
{
    if (!localizer || !localizer->present.count || localizer->recent.agreement < LOST_AGREEMENT)
        return COGMAP_FIX_LOST;
    const cm_mode *best = &localizer->present.modes[0];
    const double deviation = sqrt(best->covariance[0][0] + best->covariance[1][1]);
    return best->probability >= TRACKING_PROBABILITY && deviation <= TRACKING_DEVIATION &&
                   localizer->recent.agreement >= TRACKING_AGREEMENT
               ? COGMAP_FIX_TRACKING
               : COGMAP_FIX_AMBIGUOUS;
}

const char *cogmap_fix_name(cogmap_fix fix)
{
    static const char *const names[] = {"lost", "ambiguous", "tracking"};
    return fix >= 0 && fix < (cogmap_fix)CM_COUNT(names) ? names[fix] : NULL;
}

void cm_report_pose(const cogmap_map *map, const cm_modes *hypotheses, double pose[3],
                    double covariance[9])
{
    cm_mode rest = map->anywhere;
    rest.probability = fmax(1 - cm_modes_total(hypotheses), 0);
    const double *best = hypotheses->count ? hypotheses->modes[0].mean : rest.mean;
    cm_from_local(&map->lattice, best, pose);

    double scatter[3][3] = {0};
    cm_mode_add_scatter(&map->lattice, &rest, best, scatter);
    for (size_t i = 0; i < hypotheses->count; i++)
        cm_mode_add_scatter(&map->lattice, &hypotheses->modes[i], best, scatter);
    const double units[3] = {map->lattice.spacing, map->lattice.spacing, 1};
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j <= i; j++)
            covariance[3 * i + j] = covariance[3 * j + i] = scatter[i][j] * units[i] * units[j];
}

size_t cm_report_hypotheses(const cogmap_map *map, const cm_modes *hypotheses, double *rows,
                            size_t capacity)
{
    const size_t count = CM_MIN(hypotheses->count, capacity);
    for (size_t i = 0; i < count; i++) {
        cm_from_local(&map->lattice, hypotheses->modes[i].mean, rows + 4 * i);
        rows[4 * i + 3] = fmin(hypotheses->modes[i].probability, 1);
    }
    return count;
}

static cogmap_status recall_checked(cogmap_localizer *self, int64_t lag, cm_modes *hypotheses,
                                    cogmap_error *error)
{
    if (lag < 0 || lag > self->params.lags)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "lag %lld is not from 0 to localize.lags, which is %lld", (long long)lag,
                       (long long)self->params.lags);
    *hypotheses = lag ? cm_localizer_recall(self, (size_t)lag) : self->present;
    return COGMAP_OK;
}

cogmap_status cogmap_localizer_pose(cogmap_localizer *localizer, int64_t lag, double *pose,
                                    double *covariance, cogmap_error *error)
{
    CM_REQUIRE(localizer, error);
    CM_REQUIRE(pose, error);
    cm_modes found;
    double unwanted[9];
    CM_TRY(recall_checked(localizer, lag, &found, error));
    cm_report_pose(localizer->map, &found, pose, covariance ? covariance : unwanted);
    return COGMAP_OK;
}

cogmap_status cogmap_localizer_hypotheses(cogmap_localizer *localizer, int64_t lag,
                                          double *hypotheses, size_t capacity, size_t *count,
                                          cogmap_error *error)
{
    CM_REQUIRE(localizer, error);
    CM_REQUIRE(hypotheses, error);
    CM_REQUIRE(count, error);
    cm_modes found;
    CM_TRY(recall_checked(localizer, lag, &found, error));
    *count = cm_report_hypotheses(localizer->map, &found, hypotheses, capacity);
    return COGMAP_OK;
}
