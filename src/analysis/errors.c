#include "analysis/errors.h"

#include "analysis/statistics.h"

cm_error_summary cm_summarize_errors(const double *errors, const bool *chosen, size_t count,
                                     double within, cm_arena *scratch)
{
    float *ranked = CM_NEW(scratch, float, count);
    size_t frames = 0;
    double sum = 0, squares = 0, hits = 0;
    for (size_t i = 0; ranked && i < count; i++)
        if (!isnan(errors[i]) && (!chosen || chosen[i])) {
            ranked[frames++] = (float)errors[i];
            sum += errors[i];
            squares += errors[i] * errors[i];
            hits += errors[i] <= within;
        }
    if (frames == 0)
        return (cm_error_summary){0, NAN, NAN, NAN, NAN, NAN};
    const double n = (double)frames, median = cm_quantile(ranked, frames, 0.5);
    return (cm_error_summary){
        frames, sum / n, median, cm_quantile(ranked, frames, 0.8), sqrt(squares / n), hits / n};
}
