#include "slam/sensors.h"

#include "analysis/statistics.h"

#define ODOMETRY_SHIFT 0.1 // deviations, for when the image cannot measure them; this in strides
#define ODOMETRY_TURN (2 * CM_DEGREE)
#define LEAST_TURN_SPREAD (9 * CM_DEGREE)
#define LEAST_VEER (0.12 * CM_DEGREE) // in a stride
#define LEAST_IMAGE_STEP 0.03         // shorter ones say nothing of the unit
#define WILDEST_STRIDE 1e30           // or its inverse; samples are floats
#define CLEAR_FIT 0.7                 // of a good one

enum {
    FEWEST_KEYFRAMES = 3,
    FEWEST_TO_COMPARE = 16
};

enum {
    SHIFT,
    TURN
};

typedef struct {
    cm_sensors *sensors;
    cm_measured_step *steps, *end;
    float *sample;
    size_t sampled;
} comparison;

static void note(comparison *self, bool counts, double value)
{
    if (counts)
        self->sample[self->sampled++] = (float)value;
}

// Of the values noted since the last call.
static double quantile_or(comparison *self, double share, double otherwise)
{
    const size_t count = self->sampled;
    self->sampled = 0;
    return count ? cm_quantile(self->sample, count, share) : otherwise;
}

static cogmap_status assess_alignments(comparison *self, cogmap_error *error)
{
    cm_sensors *sensors = self->sensors;
    size_t changes = 0, matches = 0;
    for (const cm_measured_step *step = self->steps; step < self->end; step++) {
        sensors->has_unit |= cm_step_is_known(step->odometry);
        changes += step->has_moved;
        matches += step->has_moved && step->image.fit > CM_CHANCE_FIT;
        note(self, step->has_moved, step->image.fit);
    }
    sensors->good_fit = fmax(quantile_or(self, 0.75, 0), CM_CHANCE_FIT / CLEAR_FIT);
    for (cm_measured_step *step = self->steps; step < self->end; step++)
        step->is_clear = step->has_moved && step->image.fit > CLEAR_FIT * sensors->good_fit;
    if (changes < FEWEST_KEYFRAMES)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the frames are constant, or nearly so: the view moves on %zu times, and a "
                       "map needs a camera that moves",
                       changes);
    if (matches == 0 && !sensors->has_unit)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "no frame resembles the one before it, so they show no motion: they are "
                       "blank, out of order or too far apart; give odometry, or more frames");
    return COGMAP_OK;
}

static void find_unit(comparison *self)
{
    cm_sensors *sensors = self->sensors;
    for (const cm_measured_step *step = self->steps; step < self->end; step++)
        note(self, step->is_clear, cm_step_distance(step->image.step));
    const double image_stride = fmax(quantile_or(self, 0.5, 0.4), LEAST_IMAGE_STEP);
    for (const cm_measured_step *step = self->steps; step < self->end; step++)
        note(self, step->has_moved && cm_step_distance(step->odometry) > 0,
             cm_step_distance(step->odometry));
    sensors->stride = quantile_or(self, 0.5, 1);
    for (const cm_measured_step *step = self->steps; step < self->end; step++)
        note(self,
             step->is_clear && cm_step_is_known(step->odometry) &&
                 cm_step_distance(step->image.step) > LEAST_IMAGE_STEP,
             cm_step_distance(step->odometry) / cm_step_distance(step->image.step));
    sensors->image_unit = quantile_or(self, 0.5, sensors->stride / image_stride);

    // Few turns are too noisy to overrule the field of view. A mirrored camera's ratio is negative.
    for (const cm_measured_step *step = self->steps; step < self->end; step++)
        note(self,
             step->is_clear && cm_step_is_known(step->odometry) &&
                 fabs(step->image.step.turn) > 4 * CM_DEGREE,
             step->odometry.turn / step->image.step.turn);
    const double trust = (double)self->sampled / (double)(self->sampled + FEWEST_TO_COMPARE);
    const double ratio = quantile_or(self, 0.5, 1);
    sensors->image_turn =
        copysign(pow(CM_CLAMP(fabs(ratio), 0.5, 2), trust), trust > 0.3 ? ratio : 1);
}

static void find_usual_step(comparison *self)
{
    cm_sensors *sensors = self->sensors;
    for (const cm_measured_step *step = self->steps; step < self->end; step++)
        note(self, step->is_clear, step->image.step.ahead);
    sensors->usual.ahead = quantile_or(self, 0.5, sensors->stride / sensors->image_unit);
    for (const cm_measured_step *step = self->steps; step < self->end; step++)
        note(self, step->is_clear, step->image.step.left);
    sensors->usual.left = quantile_or(self, 0.5, 0);
    sensors->usual = cm_sensors_convert(sensors, sensors->usual);

    // Sharp turns align worst, so the clear steps understate the spread.
    for (const cm_measured_step *step = self->steps; step < self->end; step++)
        note(self, step->is_clear, fabs(step->image.step.turn * sensors->image_turn));
    sensors->turn_spread = fmax(quantile_or(self, 0.85, 0), LEAST_TURN_SPREAD);
}

static double part_of(cm_step step, int part)
{
    return part == TURN ? step.turn : step.ahead;
}

// NaN unless both sensors are to be believed.
static double disagreement(const comparison *self, const cm_measured_step *step, int part)
{
    const cm_step image = cm_sensors_convert(self->sensors, step->image.step);
    return step->is_clear ? part_of(step->odometry, part) - part_of(image, part) : NAN;
}

// Unequal wheels make odometry veer steadily. It is taken out only where it is far more than the
// image's own bias could be.
static void straighten_odometry(comparison *self)
{
    for (const cm_measured_step *step = self->steps; step < self->end; step++)
        note(self,
             isfinite(disagreement(self, step, TURN)) &&
                 step->odometry.ahead > self->sensors->stride / 2,
             disagreement(self, step, TURN) / step->odometry.ahead);
    const size_t count = self->sampled;
    if (count < FEWEST_TO_COMPARE) {
        self->sampled = 0;
        return;
    }
    const double low = cm_quantile(self->sample, count, 0.25),
                 high = cm_quantile(self->sample, count, 0.75);
    const double veer = quantile_or(self, 0.5, 0),
                 doubt = CM_OUTLIER * (high - low) / sqrt((double)count);
    if (fabs(veer) > fmax(doubt, LEAST_VEER / self->sensors->stride))
        for (cm_measured_step *step = self->steps; step < self->end; step++)
            step->odometry.turn -= veer * step->odometry.ahead;
}

// The two errors are independent, so the odometry's variance is its covariance with the
// disagreement. Differences of successive steps take out most of the true motion, which only adds
// noise to that estimate. What is in doubt is charged to the image.
static cm_noise split_variance(comparison *self, int part, cm_noise otherwise)
{
    for (const cm_measured_step *step = self->steps; step < self->end; step++)
        note(self, isfinite(disagreement(self, step, part)), fabs(disagreement(self, step, part)));
    const double limit = CM_OUTLIER * quantile_or(self, 0.68, 0);
    cm_moments changes = {0};
    double total = 0, frames = 0;
    for (const cm_measured_step *step = self->steps + 1; step < self->end; step++) {
        const double now = disagreement(self, step, part),
                     last = disagreement(self, step - 1, part);
        if (fabs(now) <= limit && fabs(last) <= limit) {
            cm_moments_add(&changes,
                           part_of(step->odometry, part) - part_of(step[-1].odometry, part),
                           now - last);
            total += now * now, frames += step->frames;
        }
    }
    if (changes.count < FEWEST_TO_COMPARE)
        return otherwise;
    total /= changes.count;
    const double doubt = 2 * sqrt(changes.xx * changes.yy / changes.count);
    const double odometry = CM_CLAMP((changes.xy - doubt) / (2 * changes.count), 0, 0.95 * total);
    return (cm_noise){odometry * changes.count / frames, total - odometry};
}

cogmap_status cm_compare_sensors(cm_measured_step *steps, size_t count, cm_sensors *sensors,
                                 cogmap_error *error)
{
    CM_SCRATCH(arena);
    comparison self = {sensors, steps, steps + count, CM_NEW(arena, float, count), 0};
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(assess_alignments(&self, error));
    find_unit(&self);
    if (!(sensors->stride > 1 / WILDEST_STRIDE && sensors->stride < WILDEST_STRIDE))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the odometry's steps are too %s to compute with; give it in another unit, "
                       "or set slam.odometry=false",
                       sensors->stride < 1 ? "short" : "long");
    find_usual_step(&self);
    straighten_odometry(&self);
    sensors->shift = split_variance(
        &self, SHIFT, (cm_noise){cm_square(ODOMETRY_SHIFT * sensors->stride), INFINITY});
    sensors->turn = split_variance(&self, TURN, (cm_noise){cm_square(ODOMETRY_TURN), INFINITY});
    return COGMAP_OK;
}
