// What a localiser says of its belief: the hypotheses, the pose, and how far to trust them.
#include "localize/localizer.h"

// Errors last for longer than a belief supposes, and some are the map's own for good. So hypotheses
// are compared at this width. What is stated is scaled from it by the map's calibration.
#define INFLATION 1.4
#define MAP_ERROR 0.1
#define MAP_YAW_ERROR (2 * CM_DEGREE)
#define SAME_HYPOTHESIS 6 // a squared Mahalanobis distance

// A chance likeness lasts while the camera stays, and longer along the route than in the network.
// So a new hypothesis must be borne out over this many spacings, by a source that is sure of it.
static const double confirming_distances[] = {[CM_NETWORK] = 0.3, [CM_ROUTE] = 4};
#define SPACINGS_IN_A_RADIAN 1
#define LEG 2 // spacings

// A look-alike can hold a hypothesis back while the camera goes on. So one that frames have lately
// moved this many spacings from where the motion led is a new one, whether at once or by degrees.
// Odometry may lag by degrees too, and has a check of its own.
#define JUMP 2
#define CORRECTION_MEMORY 16 // views

#define AGREEMENT_RATE 0.08 // so that it falls from 1 to TRACKING_AGREEMENT in 15 frames
#define WRONG_SCALE 1.35    // either way
#define TRACKING_AGREEMENT 0.3
#define LOST_AGREEMENT 0.1
#define TRACKING_PROBABILITY 0.95
#define TRACKING_DEVIATION 1.5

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

void cm_update_status(cogmap_localizer *localizer, cm_pose expected, const cm_agreement *agreement,
                      double independence)
{
    const cm_lattice *lattice = &localizer->map->lattice;
    localizer->recent.agreement +=
        AGREEMENT_RATE * (agreement->overall - localizer->recent.agreement);

    struct cm_confirmation *confirmation = &localizer->adaptation.confirmation;
    const cm_pose best = localizer->present.modes[0].mean;
    const cm_step surprise = cm_lattice_step(lattice, expected, best);
    const double kept =
        localizer->adaptation.had_odometry > 0 ? 0 : 1 - independence / CORRECTION_MEMORY;
    cm_step *corrections = &confirmation->corrections;
    corrections->ahead = kept * corrections->ahead + surprise.ahead;
    corrections->left = kept * corrections->left + surprise.left;
    if ((localizer->steps == 1 && confirmation->earned < 1) ||
        cm_step_distance(*corrections) > JUMP)
        *confirmation = (struct cm_confirmation){.start = best};
    const cm_step gone = cm_lattice_step(lattice, confirmation->start, best);
    const double farther = fmax(cm_step_distance(gone) + SPACINGS_IN_A_RADIAN * fabs(gone.turn) -
                                    confirmation->farthest,
                                0);
    confirmation->farthest += farther;
    if (confirmation->farthest > LEG)
        confirmation->start = best, confirmation->farthest = 0;
    for (cm_evidence_source source = 0; source < CM_SOURCES; source++)
        confirmation->earned += farther * agreement->shares[source] / confirming_distances[source];
}

cogmap_fix cogmap_localizer_fix(const cogmap_localizer *localizer)
{
    if (!localizer || !localizer->present.count || localizer->recent.agreement < LOST_AGREEMENT)
        return COGMAP_FIX_LOST;
    const cm_mode *best = &localizer->present.modes[0];
    const double deviation = sqrt(best->covariance[0][0] + best->covariance[1][1]);
    const bool is_misled = localizer->adaptation.had_odometry > 0 &&
                           fabs(localizer->adaptation.odometry.log_ratio) > log(WRONG_SCALE);
    return !is_misled && localizer->adaptation.confirmation.earned >= 1 &&
                   best->probability >= TRACKING_PROBABILITY && deviation <= TRACKING_DEVIATION &&
                   localizer->recent.agreement >= TRACKING_AGREEMENT
               ? COGMAP_FIX_TRACKING
               : COGMAP_FIX_AMBIGUOUS;
}

const char *cogmap_fix_name(cogmap_fix fix)
{
    static const char *const names[] = {"lost", "ambiguous", "tracking"};
    return fix >= 0 && fix < (cogmap_fix)CM_COUNT(names) ? names[fix] : NULL;
}

int64_t cogmap_localizer_map_frame(const cogmap_localizer *localizer)
{
    if (!localizer)
        return -1;
    const cogmap_map *map = localizer->map;
    const cm_mode *best = localizer->present.count ? localizer->present.modes : &map->anywhere;
    return cm_nearest_frame(&map->route, &map->lattice, best->mean,
                            localizer->route_filter.probabilities);
}

static cm_mode calibrated(cm_mode mode, const cm_error_scale *calibration)
{
    const double scales[] = {calibration->position, calibration->position, calibration->yaw};
    for (size_t i = 0; i < 9; i++)
        mode.covariance[i / 3][i % 3] *= scales[i / 3] * scales[i % 3];
    cm_mode_widen(&mode, calibration->unknown, 0);
    return mode;
}

void cm_report_pose(const cogmap_localizer *localizer, const cm_modes *hypotheses, double pose[3],
                    double covariance[9])
{
    const cogmap_map *map = localizer->map;
    const bool had_odometry = localizer->adaptation.had_odometry > 0;
    cm_mode rest = map->anywhere;
    rest.probability = fmax(1 - cm_modes_total(hypotheses), 0);
    const cm_pose best = hypotheses->count ? hypotheses->modes[0].mean : rest.mean;
    cm_pose_store(cm_from_local(&map->lattice, best), pose);

    double scatter[3][3] = {0};
    cm_mode_add_scatter(&map->lattice, &rest, best, scatter);
    for (size_t i = 0; i < hypotheses->count; i++) {
        const cm_mode mode =
            calibrated(hypotheses->modes[i], &map->site.calibrations[had_odometry]);
        cm_mode_add_scatter(&map->lattice, &mode, best, scatter);
    }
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
        cm_pose_store(cm_from_local(&map->lattice, hypotheses->modes[i].mean), rows + 4 * i);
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
    cm_report_pose(localizer, &found, pose, covariance ? covariance : unwanted);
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
