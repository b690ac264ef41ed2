// Whether a recording's frames, poses, odometry and compass agree.
#include "data/check.h"

#include "data/image_motion.h"

enum {
    FEWEST_VOTES = 12,
    MOST_VOTES = 400,
    MOST_PAIRS = 48, // of frames to align
    LONGEST_PAIR = 16
};

// Ratios between two measures of the same motions.
typedef struct {
    double ratios[MOST_VOTES];
    size_t count, negative;
    double sizes[2]; // the sum of each measure's magnitudes
} ratio_votes;

typedef struct {
    const cogmap_dataset *records;
    cm_reading *reading;
    bool *starts;                            // whether each frame starts an episode
    bool has_yaw, has_odometry, has_compass; // as measurements
} evidence;

static void vote(ratio_votes *self, double measure, double reference)
{
    if (self->count == MOST_VOTES || !isfinite(measure / reference))
        return;
    self->negative += (self->ratios[self->count++] = measure / reference) < 0;
    self->sizes[0] += fabs(measure), self->sizes[1] += fabs(reference);
}

// 1 or -1 if four votes in five agree, and by three standard deviations more than chance; or 0.
static int sign_of(const ratio_votes *self)
{
    const double count = (double)self->count, lead = count - 2 * (double)self->negative;
    return count < FEWEST_VOTES || fabs(lead) < fmax(0.6 * count, 3 * sqrt(count))
               ? 0
               : (lead > 0) - (lead < 0);
}

// The ratio of the sizes, if most votes are within a factor of `spread` of it; or else 1.
static double scale_of(const ratio_votes *self, double spread)
{
    const double scale = self->sizes[0] / self->sizes[1];
    size_t near = 0;
    for (size_t i = 0; i < self->count; i++)
        near += fabs(log(fabs(self->ratios[i]) / scale)) < log(spread);
    return self->count >= FEWEST_VOTES && 3 * near >= 2 * self->count ? scale : 1;
}

// Motion into a frame. With no yaw, a pose faces the way that it travels.
typedef cm_step step_source(const evidence *self, size_t frame);

static cm_pose headed_pose(const evidence *self, size_t frame)
{
    cm_pose pose = cm_dataset_pose(self->records, frame);
    if (!self->has_yaw && !self->starts[frame] && !self->starts[frame + 1]) {
        const cm_pose before = cm_dataset_pose(self->records, frame - 1),
                      after = cm_dataset_pose(self->records, frame + 1);
        pose.yaw = after.x == before.x && after.y == before.y
                       ? NAN
                       : atan2(after.y - before.y, after.x - before.x);
    }
    return pose;
}

static cm_step pose_step(const evidence *self, size_t frame)
{
    return cm_pose_between(headed_pose(self, frame - 1), headed_pose(self, frame));
}

static cm_step odometry_step(const evidence *self, size_t frame)
{
    return cm_dataset_step(self->records, frame);
}

static cm_step compass_step(const evidence *self, size_t frame)
{
    return (cm_step){
        0, 0, cm_wrap_angle(self->records->compass[frame] - self->records->compass[frame - 1])};
}

// Plain sums, in which a tracker's jitter cancels and a wrong unit does not wrap. NaN across
// episodes.
static cm_step sum_steps(const evidence *self, step_source *source, size_t from, size_t to)
{
    cm_step sum = {0};
    for (size_t frame = from + 1; frame <= to; frame++) {
        const cm_step step = self->starts[frame] ? (cm_step){NAN, NAN, NAN} : source(self, frame);
        sum = (cm_step){sum.ahead + step.ahead, sum.left + step.left, sum.turn + step.turn};
    }
    return sum;
}

// The two frames in a range between which the turn is nearest to `wanted`, and soon. Sideways
// travel is left out, as it too shifts the picture.
static cm_range choose_pair(const evidence *self, step_source *source, cm_range range,
                            double wanted, double *turn)
{
    cm_range best = {0, 0};
    const size_t stride = (range.end - range.begin) / 32 + 1;
    double least = INFINITY;
    *turn = 0;
    for (size_t from = range.begin; from < range.end; from += stride) {
        cm_step sum = {0};
        size_t to = from;
        while (fabs(sum.turn) < 0.1 && to < from + LONGEST_PAIR && to + 1 < self->records->count) {
            const cm_step step = sum_steps(self, source, to, to + 1);
            sum = (cm_step){sum.ahead + step.ahead, sum.left + step.left, sum.turn + step.turn},
            to++;
        }
        const double cost = fabs(fabs(sum.turn) - wanted) + 0.01 * (double)(to - from);
        if (fabs(sum.turn) > 0.03 && fabs(sum.left) <= fabs(sum.ahead) + 1e-9 && cost < least)
            best = (cm_range){from, to}, *turn = sum.turn, least = cost;
    }
    return best;
}

// The frames' turns against a source's. Small ones show the sign, and large ones a wrong unit.
static cogmap_status compare_with_frames(const evidence *self, cm_isa isa, cm_frame first,
                                         step_source *source, ratio_votes *votes,
                                         cogmap_error *error)
{
    CM_SCRATCH(arena);
    cm_pyramid *pyramids = CM_NEW(arena, cm_pyramid, 2);
    CM_TRY(cm_arena_check(arena, error));
    const size_t count = self->records->count, parts = CM_MIN(count / 2, (size_t)MOST_PAIRS);
    size_t failed = 0;
    for (size_t i = 0; i < parts && failed < 12 + 2 * votes->count; i++) {
        if (sign_of(votes) > 0 && votes->sizes[0] > 0.1 * votes->sizes[1])
            break;
        double turn;
        const cm_range pair = choose_pair(self, source, cm_share(count, i, parts),
                                          failed > votes->count ? 3 : 0.2, &turn);
        if (turn == 0)
            continue;
        for (size_t end = 0; end < 2; end++) {
            cm_frame frame = first;
            frame.pixels += (end ? pair.end : pair.begin) * frame.height * frame.stride;
            cm_dispatch(isa, cm_build_pyramid)(&frame, &pyramids[end]);
        }
        const cm_image_motion seen = cm_dispatch(isa, cm_align_frames)(
            &CM_USUAL_CAMERA, &pyramids[0], &pyramids[1], (cm_step){NAN, NAN, NAN});
        if (seen.fit > 0.13 && fabs(seen.step.turn) > 0.01)
            vote(votes, seen.step.turn, turn);
        else
            failed++;
    }
    return COGMAP_OK;
}

typedef struct {
    ratio_votes ahead, left, turn, length;
} comparison;

// Over short stretches, of which those where the reference hardly moves do not count.
static void compare(const evidence *self, step_source *source, step_source *reference,
                    comparison *votes)
{
    const size_t count = self->records->count, length = CM_CLAMP(count / 100, 1, (size_t)8);
    const size_t stride = CM_MAX(length, count / MOST_VOTES);
    double usual = 0, known = 0;
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t from = 0; from + length < count; from += stride) {
            const cm_step b = sum_steps(self, reference, from, from + length),
                          a = sum_steps(self, source, from, from + length);
            const double moved = cm_step_distance(b), least = 0.3 * usual / fmax(known, 1);
            if (!pass) {
                usual += isnan(moved) ? 0 : moved, known += !isnan(moved);
                continue;
            }
            if (fabs(b.turn) > 0.02 && a.turn != 0)
                vote(&votes->turn, a.turn, b.turn);
            if (moved > least)
                vote(&votes->length, cm_step_distance(a), moved);
            if (fabs(b.ahead) > least && fabs(a.ahead) > 0.3 * cm_step_distance(a))
                vote(&votes->ahead, a.ahead, b.ahead);
            if (fabs(b.left) > least && fabs(a.left) > 0.3 * cm_step_distance(a))
                vote(&votes->left, a.left, b.left);
        }
    }
}

static bool may_mirror(const cm_reading *reading)
{
    return !reading->stated[CM_HANDEDNESS];
}

// An axis that was advised as up may as well point the other way.
static void doubt_handedness(cm_reading *reading, const char *cause)
{
    const int up = reading->advised[CM_UP];
    if (up && up != CM_FITTED_AXIS)
        reading->advised[CM_UP] = cm_opposite_axis(up);
    else
        cm_doubt(reading, CM_HANDEDNESS, CM_LEFT_HANDED, "%s", cause);
}

static bool is_near(double value, double wanted, double factor)
{
    return value > wanted / factor && value < wanted * factor;
}

// `ratio` is that of turns as they were read to the true ones, known to within a factor of `doubt`.
static void doubt_unit(cm_reading *reading, cm_convention which, double ratio, double doubt,
                       const char *cause)
{
    const int unit = cm_meaning(reading, which);
    if (!reading->stated[which] && !reading->advised[which] &&
        is_near(ratio, unit == CM_RADIANS ? 1 / CM_DEGREE : CM_DEGREE, doubt))
        cm_doubt(reading, which, CM_RADIANS + CM_DEGREES - unit, "%s %.3g times as far", cause,
                 ratio);
}

// The factor between two usual units of length, if it is near one.
static double usual_factor(double factor)
{
    static const double metres[] = {0.001, 0.01, 0.0254, 0.3048, 1000};
    for (size_t i = 0; i < 2 * CM_COUNT(metres); i++)
        if (is_near(factor, i % 2 ? 1 / metres[i / 2] : metres[i / 2], 1.12))
            return i % 2 ? 1 / metres[i / 2] : metres[i / 2];
    return factor;
}

static void doubt_scale(cm_reading *reading, double length, int ahead, int left, int turn,
                        const char *other)
{
    const double factor = is_near(length, 1, 1.5) ? 1 : usual_factor(1 / length);
    const bool has_signs = ahead < 0 || left < 0 || turn < 0;
    char better[80], cause[128];
    if (reading->scale_is_stated || (factor == 1 && !has_signs))
        return;
    if (has_signs) {
        cm_format(better, sizeof better, "[%.6g,%.6g,%d]", ahead < 0 ? -factor : factor,
                  left < 0 ? -factor : factor, turn < 0 ? -1 : 1);
        cm_format(cause, sizeof cause, "the odometry %s against the %s",
                  turn < 0 ? "turns" : "moves", other);
    } else {
        cm_format(better, sizeof better, "%.6g", factor);
        cm_format(cause, sizeof cause, "the odometry goes %.3g times as far as the poses", length);
    }
    cm_doubt_value(reading, "odometry", "scale", better, "1", cause);
}

// `seen` is the sign of the poses' turns in the frames. Returns -1 if the poses are to be mirrored.
static int check_odometry(const evidence *self, comparison *votes, int seen, int mirror)
{
    cm_reading *reading = self->reading;
    compare(self, odometry_step, pose_step, votes);
    if (sign_of(&votes->turn) < 0 && !seen && may_mirror(reading) && !reading->scale_is_stated) {
        doubt_handedness(
            reading, "the poses and the odometry turn opposite ways, so one of them is mirrored "
                     "(if the odometry is, give odometry.scale as [1,-1,-1] instead)");
        mirror = -1;
    }
    const int turn = mirror * sign_of(&votes->turn), left = mirror * sign_of(&votes->left);
    const double turned = scale_of(&votes->turn, 2);
    doubt_unit(reading, CM_ODOMETRY_UNIT, turned, 2, "beside the poses, the odometry turns");
    if (!reading->advised[CM_ODOMETRY_UNIT] && self->has_yaw)
        doubt_unit(reading, CM_ANGLE_UNIT, 1 / turned, 2, "beside the odometry, the poses turn");
    doubt_scale(reading, scale_of(&votes->length, 1.3), self->has_yaw ? sign_of(&votes->ahead) : 0,
                left ? left : turn, turn, "poses");
    return mirror;
}

// A compass that runs the wrong way is a bearing, unless the poses show that it starts from +x.
static void check_compass(const evidence *self, step_source *source, comparison *votes, int mirror)
{
    compare(self, compass_step, source, votes);
    doubt_unit(self->reading, CM_COMPASS_UNIT, scale_of(&votes->turn, 2), 3, "the compass turns");
    if (mirror * sign_of(&votes->turn) >= 0 || self->reading->stated[CM_COMPASS])
        return;
    double agreement = 0;
    for (size_t i = 0; self->has_yaw && i < self->records->count; i++) {
        const double sum =
            self->records->compass[i] + mirror * cm_dataset_pose(self->records, i).yaw;
        agreement += isnan(sum) ? 0 : cos(sum) - sin(sum);
    }
    cm_doubt(self->reading, CM_COMPASS, agreement > 0 ? CM_CLOCKWISE : CM_BEARING,
             "the compass turns against the %s", source == pose_step ? "poses" : "odometry");
}

static cogmap_status check_times(const evidence *self, const char *source, cogmap_status status,
                                 cogmap_error *error)
{
    const int64_t *times = self->records->times;
    for (size_t i = 1; i < self->records->count; i++)
        if (!self->starts[i] && times[i] < times[i - 1])
            return CM_FAIL(error, status,
                           "%s%stime goes back at frame %zu; put the frames in the order of their "
                           "times, or start an episode there",
                           source, *source ? ": " : "", i);
    return COGMAP_OK;
}

cogmap_status cm_check_agreement(const cogmap_context *context, const cogmap_dataset *records,
                                 cm_frame first, cm_reading reading, const char *source,
                                 cogmap_status status, cogmap_error *error)
{
    CM_SCRATCH(arena);
    evidence self = {records, &reading, CM_NEW(arena, bool, records->count + 1),
                     .has_odometry = records->odometry && !records->odometry_is_derived,
                     .has_compass = records->compass && !records->compass_is_derived};
    comparison *votes = CM_NEW(arena, comparison, 3);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i <= records->episode_count; i++)
        self.starts[i < records->episode_count ? (size_t)records->episode_starts[i]
                                               : records->count] = true;
    for (size_t i = 0; i < records->count && !self.has_yaw; i++)
        self.has_yaw = cm_pose_is_known(cm_dataset_pose(records, i));
    CM_TRY(check_times(&self, source, status, error));

    step_source *const lead = records->poses ? pose_step : odometry_step;
    ratio_votes *seen = &votes[0].turn;
    if (records->poses ? may_mirror(&reading) || !reading.stated[CM_ANGLE_UNIT] : self.has_odometry)
        CM_TRY(compare_with_frames(&self, context->isa, first, lead, seen, error));
    int mirror =
        sign_of(seen) < 0 && (records->poses ? may_mirror(&reading) : !reading.scale_is_stated) ? -1
                                                                                                : 1;
    // The field of view is not known, which leaves the frames' turns in doubt by a few times.
    if (sign_of(seen) && (self.has_yaw || !records->poses))
        doubt_unit(&reading, records->poses ? CM_ANGLE_UNIT : CM_ODOMETRY_UNIT,
                   1 / scale_of(seen, 3), 4,
                   records->poses ? "beside the frames, the poses turn"
                                  : "beside the frames, the odometry turns");
    if (mirror < 0 && records->poses)
        doubt_handedness(&reading, "the frames turn against the poses, so the plan is mirrored");
    else if (mirror < 0)
        doubt_scale(&reading, 1, 1, -1, -1, "frames");
    if (records->poses && self.has_odometry)
        mirror = check_odometry(&self, &votes[1], sign_of(seen), mirror);
    if (self.has_compass && (records->poses || self.has_odometry))
        check_compass(&self, lead, &votes[2], mirror);
    // The others would follow the poses into their new unit.
    for (cm_convention which = CM_ODOMETRY_UNIT; which <= CM_COMPASS_UNIT; which++)
        if (reading.advised[CM_ANGLE_UNIT] && !reading.stated[which] &&
            (which == CM_COMPASS_UNIT ? self.has_compass : self.has_odometry))
            reading.advised[which] = cm_meaning(&reading, which);
    return cm_refuse_doubts(&reading, source, status, error);
}
