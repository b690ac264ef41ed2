#include "slam/similarity.h"

#include <complex.h>

static double complex position_of(cm_pose pose)
{
    return pose.x + pose.y * I;
}

cm_similarity cm_fit_similarity(const cm_pose *from, const cm_pose *to, size_t count, double scale,
                                double lever)
{
    double complex from_centre = 0, to_centre = 0, product = 0, headings = 0;
    double known = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(to[i].x))
            from_centre += position_of(from[i]), to_centre += position_of(to[i]), known++;
    from_centre /= fmax(known, 1), to_centre /= fmax(known, 1);
    for (size_t i = 0; i < count; i++) {
        if (isnan(to[i].x))
            continue;
        const double complex arm = position_of(from[i]) - from_centre;
        product += (position_of(to[i]) - to_centre) * conj(arm);
        squares += creal(arm * conj(arm));
        headings += isnan(to[i].yaw) ? 0 : cexp((to[i].yaw - from[i].yaw) * I);
    }
    if (scale == 0)
        scale = cabs(product) > 0 ? cabs(product) / squares : 1;
    const double yaw = carg(product + scale * lever * lever * headings);
    const double complex origin = to_centre - scale * cexp(yaw * I) * from_centre;
    return (cm_similarity){{creal(origin), cimag(origin), yaw}, scale};
}

double cm_similarity_error(const cm_similarity *by, const cm_pose *from, const cm_pose *to,
                           size_t count)
{
    double sum = 0, known = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(to[i].x))
            sum += cabs(position_of(cm_similarity_apply(by, from[i])) - position_of(to[i])),
                known++;
    return known > 0 ? sum / known : NAN;
}
