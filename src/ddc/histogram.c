#include "ddc/form.h"

#include "core/pose.h"

enum {
    TURNS = 2 // either way, beyond which a wrapped normal distribution has no mass to speak of
};

// The mass from `from` to `to`.
static double normal_mass(double mean, double variance, double from, double to)
{
    const double gain = 1 / sqrt(2 * variance + 1e-300);
    return (erfc((mean - to) * gain) - erfc((mean - from) * gain)) / 2;
}

void cm_histogram_add_normal(const cm_histogram *histogram, bool is_angle, double mean,
                             double variance, double mass)
{
    // An angle's circle is cut opposite the middle of the bins.
    const double middle = histogram->low + histogram->width * (double)histogram->bins / 2;
    const double reach = is_angle ? CM_PI : INFINITY, first = middle - reach, last = middle + reach;
    const int turns = is_angle ? TURNS : 0;
    if (is_angle) {
        mean = middle + cm_wrap_angle(mean - middle);
        variance = fmin(variance, CM_PI * CM_PI);
    }
    for (size_t bin = 0; bin < histogram->bins; bin++) {
        const double edge = histogram->low + histogram->width * (double)bin;
        const double from = bin > 0 ? CM_CLAMP(edge, first, last) : first;
        const double to =
            bin + 1 < histogram->bins ? CM_CLAMP(edge + histogram->width, first, last) : last;
        for (int turn = -turns; turn <= turns; turn++)
            histogram->probabilities[bin] +=
                mass * normal_mass(mean + 2 * CM_PI * turn, variance, from, to);
    }
}
