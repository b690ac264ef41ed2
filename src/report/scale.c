#include "report/scale.h"

#include <string.h>

// Beyond this, the width of a span could overflow.
static const double LARGEST = 1e300;

cm_span cm_scale_span(const cm_axis *axis, cm_span data, double spare)
{
    const bool given = axis->span.high > axis->span.low;
    cm_span span = given ? axis->span : data;
    if (!(span.low <= span.high) || (axis->logarithmic && span.low <= 0))
        span = axis->logarithmic ? (cm_span){1, 10} : (cm_span){0, 1};
    span = (cm_span){CM_CLAMP(span.low, -LARGEST, LARGEST), CM_CLAMP(span.high, -LARGEST, LARGEST)};
    spare = given ? 0 : spare;
    if (axis->logarithmic) {
        const double ratio = span.high / span.low;
        const double factor = ratio < 1.01 ? 1.5 : pow(fmin(ratio, 1e30), spare);
        return (cm_span){span.low / factor, span.high * factor};
    }
    if (axis->from_zero && !given)
        span.low = fmin(span.low, 0);
    const double width = span.high - span.low, size = fmax(fabs(span.low), fabs(span.high));
    const bool flat = width <= size * 1e-12 || width < 1 / LARGEST;
    const double margin = flat ? fmax(size * 1e-3, 0.5) : width * spare;
    return (cm_span){axis->from_zero && span.low == 0 ? 0 : span.low - margin, span.high + margin};
}

double cm_scale_pixel(const cm_scale *scale, double value)
{
    const cm_span span = scale->span;
    const double share = scale->logarithmic
                             ? (log(value) - log(span.low)) / (log(span.high) - log(span.low))
                             : (value - span.low) / (span.high - span.low);
    if (!isfinite(share))
        return NAN;
    return scale->start + CM_CLAMP(share, -100, 100) * (scale->end - scale->start);
}

double cm_text_width(const char *text)
{
    return 6.8 * (double)strlen(text);
}

static void add_tick(cm_ticks *ticks, double value)
{
    if (ticks->count == CM_MOST_TICKS)
        return;
    char *label = ticks->labels[ticks->count].text;
    cm_format(label, sizeof(cm_real_text), "%.13g", value + 0.0); // never "-0"
    ticks->label_width = fmax(ticks->label_width, cm_text_width(label));
    ticks->values[ticks->count++] = value;
}

static void add_linear_ticks(cm_ticks *ticks, cm_span span, double most)
{
    const double least_step = (span.high - span.low) / most;
    const double power = pow(10, floor(log10(least_step))), ratio = least_step / power;
    const double step = power * (ratio <= 1.1 ? 1 : ratio <= 2.4 ? 2 : ratio <= 6 ? 5 : 10);
    const double first = ceil(span.low / step - 1e-6);
    for (int i = 0; i < CM_MOST_TICKS && (first + i) * step <= span.high + step * 1e-6; i++)
        add_tick(ticks, (first + i) * step);
}

static void add_logarithmic_ticks(cm_ticks *ticks, cm_span span, double most)
{
    static const double multiples[] = {1, 2, 5};
    const double decades = log10(span.high) - log10(span.low);
    const size_t in_decade = 3 * decades <= most ? 3 : 1;
    const int stride = (int)ceil(decades / most);
    for (int power = (int)floor(log10(span.low)); power <= log10(span.high); power += stride) {
        for (size_t i = 0; i < in_decade; i++) {
            const double value = multiples[i] * pow(10, power);
            if (value >= span.low && value <= span.high)
                add_tick(ticks, value);
        }
    }
}

cm_ticks cm_scale_ticks(const cm_scale *scale, double spacing)
{
    cm_ticks ticks = {0};
    const double most = CM_CLAMP(fabs(scale->end - scale->start) / spacing, 2, 16);
    if (scale->logarithmic && scale->span.high > 8 * scale->span.low)
        add_logarithmic_ticks(&ticks, scale->span, most);
    else
        add_linear_ticks(&ticks, scale->span, most);
    return ticks;
}
