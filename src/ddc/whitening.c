#include "ddc/whitening.h"

#include <string.h>

#include "tensor/linalg.h"

#define CHANCE_CORRELATION 5.0 // standard errors
#define LEAST_PIVOT 1e-10

enum {
    MOST_CORRELATED = 256
};

void cm_noise_archive(cm_noise *noise, const char *part, cm_archive *archive)
{
    size_t is_correlated = noise->correlated > 0;
    cm_archive_count(archive, part, "is_correlated", &is_correlated,
                     noise->size <= MOST_CORRELATED);
    noise->correlated = is_correlated * noise->size;
    CM_ARCHIVE(archive, part, "variances", noise->variances, 1, noise->size);
    CM_ARCHIVE(archive, part, "correlations", noise->correlations, noise->correlated,
               noise->correlated);
}

cogmap_status cm_noise_measure(cm_noise *noise, double *residuals, size_t rows, double least,
                               cm_arena *arena, cogmap_error *error)
{
    const size_t n = noise->size, side = n <= MOST_CORRELATED ? n : 0;
    noise->variances = CM_NEW(arena, double, n);
    noise->correlations = CM_NEW(arena, double, (side * side));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < n; i++) {
        double squares = 0, count = 0;
        for (const double *value = residuals + i; value < residuals + rows * n; value += n) {
            squares += isnan(*value) ? 0 : *value * *value;
            count += !isnan(*value);
        }
        // A sensor that never varied, or never worked, says nothing.
        noise->variances[i] = squares > 0 ? fmax(squares / count, least) : fmax(count == 0, least);
        const double gain = 1 / sqrt(noise->variances[i] * fmax(count, 1));
        for (double *value = residuals + i; value < residuals + rows * n; value += n)
            *value = isnan(*value) ? 0 : gain * *value;
    }

    double *matrix = noise->correlations, largest = 0;
    const double trust = (double)rows / (double)(rows + n);
    if (side)
        cm_gram(rows, n, residuals, 0, matrix);
    for (size_t i = 0; i < side; i++) {
        matrix[i * n + i] = 1;
        for (size_t j = 0; j < i; j++) {
            matrix[i * n + j] = matrix[j * n + i] *= trust;
            largest = fmax(largest, fabs(matrix[i * n + j]));
        }
    }
    noise->correlated = largest * sqrt((double)rows) > CHANCE_CORRELATION ? n : 0;
    return COGMAP_OK;
}

// Replace correlations by their Cholesky factor over the sensors that are present, leaving out too
// any that the earlier ones determine. Row j ends as the inverse of its pivot's root, or 0 if it is
// left out, on the diagonal; and elsewhere as what its whitened value contributes to each variable
// not yet eliminated.
static void eliminate(size_t n, const bool *missing, double *matrix)
{
    for (size_t j = 0; j < n; j++) {
        double *row = matrix + j * n;
        for (size_t k = 0; k < j; k++) {
            const double *earlier = matrix + k * n, share = earlier[j];
            for (size_t i = 0; i < n; i++)
                row[i] -= share * earlier[i];
        }
        const bool is_used = !missing[j] && row[j] > LEAST_PIVOT;
        const double inverse = is_used ? 1 / sqrt(row[j]) : 0;
        for (size_t i = 0; i < n; i++)
            row[i] *= i > j || missing[i] ? inverse : 0;
        row[j] = inverse;
    }
}

void cm_whiten(const cm_whitener *whitener, double *rows, size_t width)
{
    const size_t n = whitener->noise->correlated;
    const double *factor = whitener->factor;
    for (size_t j = 0; j < n; j++, factor += n) {
        double *whitened = rows + j * width;
        if (factor[j] == 0)
            continue;
        for (size_t k = 0; k < width; k++)
            whitened[k] *= factor[j];
        if (width == 1) { // a vector is faster along its length
            const double value = *whitened;
            for (size_t i = 0; i < n; i++)
                rows[i] -= factor[i] * value;
            rows[j] = value;
            continue;
        }
        for (size_t i = 0; i < n; i++)
            for (size_t k = 0; i != j && factor[i] != 0 && k < width; k++)
                rows[i * width + k] -= factor[i] * whitened[k];
    }
}

cm_whitener cm_whitener_create(const cm_noise *noise, cm_arena *arena)
{
    return (cm_whitener){.noise = noise,
                         .missing = CM_NEW(arena, bool, noise->size),
                         .factor = CM_NEW(arena, double, (noise->correlated * noise->correlated)),
                         .scratch = CM_NEW(arena, double, noise->size)};
}

bool cm_whitener_select(cm_whitener *whitener, const double *values)
{
    const size_t n = whitener->noise->correlated;
    bool is_changed = !whitener->is_ready;
    for (size_t i = 0; i < whitener->noise->size; i++) {
        is_changed |= whitener->missing[i] != (bool)isnan(values[i]);
        whitener->missing[i] = isnan(values[i]);
    }
    if (is_changed && n) {
        memcpy(whitener->factor, whitener->noise->correlations, n * n * sizeof(double));
        eliminate(n, whitener->missing, whitener->factor);
    }
    whitener->is_ready = true;
    return is_changed;
}

double cm_whitener_complete(cm_whitener *whitener, double *values)
{
    const cm_noise *noise = whitener->noise;
    double *whitened = whitener->scratch, squares = 0;
    cm_whitener_select(whitener, values);
    for (size_t i = 0; i < noise->size; i++)
        whitened[i] = whitener->missing[i] ? 0 : values[i] / sqrt(noise->variances[i]);
    cm_whiten(whitener, whitened, 1);
    for (size_t i = 0; i < noise->size; i++)
        if (whitener->missing[i])
            values[i] = -whitened[i] * sqrt(noise->variances[i]);
        else
            squares += whitened[i] * whitened[i];
    return squares;
}
