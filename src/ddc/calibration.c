#include "ddc/calibration.h"

void cm_calibration_archive(cm_ddc_calibration *calibration, cm_archive *archive)
{
    const size_t rows = cm_calibration_rows(calibration), size = calibration->size;
    CM_ARCHIVE(archive, "calibration", "stretches", calibration->stretches, rows, size);
    CM_ARCHIVE(archive, "calibration", "shrinks", calibration->shrinks, rows, size);
    CM_ARCHIVE(archive, "calibration", "surprise", calibration->surprise, 1, 1);
}

// Where a lead falls in a table: `share` of the way from one entry to the one a row later.
typedef struct {
    size_t entry, next;
    double share;
} place;

static place place_of(const cm_ddc_calibration *calibration, int64_t lead)
{
    if (lead >= 0)
        return (place){(calibration->lags - (size_t)lead) * calibration->size, 0, 0};
    size_t knot = 0;
    while (knot + 2 < CM_GAP_KNOTS && cm_gap_knot(knot + 1) < -lead)
        knot++;
    const double share =
        (double)(-lead - cm_gap_knot(knot)) / (double)(cm_gap_knot(knot + 1) - cm_gap_knot(knot));
    return (place){(calibration->lags + 1 + knot) * calibration->size, calibration->size,
                   fmin(share, 1)};
}

static double look_up(const double *table, place at, size_t i)
{
    return (1 - at.share) * table[at.entry + i] + at.share * table[at.entry + at.next + i];
}

void cm_correct_mean(const cm_ddc_calibration *calibration, const cm_scaling *scaling, int64_t lead,
                     double *mean)
{
    const place at = place_of(calibration, lead);
    for (size_t i = 0; i < calibration->size; i++)
        mean[i] -= look_up(calibration->shrinks, at, i) * cm_bounded(scaling, i, mean[i]);
}

// As the mean gives way to the prior's, so does the variance.
void cm_correct_covariance(const cm_ddc_calibration *calibration, int64_t lead, double *covariance)
{
    const size_t n = calibration->size;
    const place at = place_of(calibration, lead);
    for (size_t i = 0; i < n; i++) {
        const double shrink = look_up(calibration->shrinks, at, i);
        const double stretch = 1 + look_up(calibration->stretches, at, i),
                     gain = stretch * sqrt(1 - shrink);
        for (size_t j = 0; j < n; j++) {
            covariance[i * n + j] *= gain;
            covariance[j * n + i] *= gain;
        }
        covariance[i * n + i] += stretch * stretch * shrink;
    }
}
