#include "analysis/smoothing.h"

#include "tensor/gemm.h"

// A Gaussian is cut off at this many standard deviations.
static const double smoothing_reach = 4;

cm_blur cm_blur_create(const cm_study *study, const cm_grid *grid, double sigma)
{
    cm_blur blur = {study->context->isa, {grid->bins[0], grid->bins[1]}, {NULL}};
    const ptrdiff_t radius = (ptrdiff_t)(smoothing_reach * sigma + 0.5);
    for (size_t axis = 0; axis < 2; axis++) {
        const ptrdiff_t bins = (ptrdiff_t)grid->bins[axis];
        const size_t stride = cm_padded(grid->bins[axis]);
        float *matrix = blur.along[axis] = CM_NEW(study->scratch, float, stride * grid->bins[axis]);
        for (ptrdiff_t offset = -radius; matrix && offset <= radius; offset++) {
            const double sigmas = offset ? (double)offset / sigma : 0;
            const float weight = (float)exp(-sigmas * sigmas / 2);
            for (ptrdiff_t bin = 0; bin < bins; bin++) {
                const ptrdiff_t other =
                    grid->wraps[axis] ? ((bin + offset) % bins + bins) % bins : bin + offset;
                if (other >= 0 && other < bins)
                    matrix[(size_t)bin * stride + (size_t)other] += weight;
            }
        }
    }
    return blur;
}

// to (bins x width) = an axis's matrix times from
static void blur_rows(const cm_blur *blur, size_t axis, size_t width, const float *from, float *to)
{
    const size_t bins = blur->bins[axis];
    cm_dispatch(blur->isa, cm_gemm)(&(cm_product){bins, width, bins, blur->along[axis], from, to,
                                                  cm_padded(bins), width, .c_stride = width});
}

void cm_blur_maps(const cm_blur *blur, float *maps, float *scratch)
{
    const size_t row = blur->bins[1] * CM_PADDING;
    blur_rows(blur, 0, row, maps, scratch);
    for (size_t x = 0; x < blur->bins[0]; x++)
        blur_rows(blur, 1, CM_PADDING, scratch + x * row, maps + x * row);
}

void cm_blur_map(const cm_blur *blur, float *map, float *scratch)
{
    const size_t row = cm_padded(blur->bins[1]);
    blur_rows(blur, 0, row, map, scratch);
    cm_dispatch(blur->isa, cm_gemm)(&(cm_product){blur->bins[0], row, blur->bins[1], scratch,
                                                  blur->along[1], map, row, row, .c_stride = row});
}

cogmap_status cm_smoother_create(const cm_study *study, const cm_grid *grid, double sigma,
                                 const double *occupancy, cm_smoother *smoother)
{
    const size_t size = grid->count * CM_PADDING;
    *smoother =
        (cm_smoother){cm_blur_create(study, grid, sigma), size, CM_NEW(study->scratch, float, size),
                      CM_NEW(study->scratch, float, size * study->context->threads)};
    CM_TRY(cm_study_check(study));
    float *scales = smoother->scales;
    for (size_t bin = 0; bin < grid->count; bin++)
        scales[bin * CM_PADDING] = (float)occupancy[bin];
    cm_blur_maps(&smoother->blur, scales, smoother->scratch);
    for (size_t bin = 0; bin < grid->count; bin++)
        scales[bin] = scales[bin * CM_PADDING] > 0 ? 1 / scales[bin * CM_PADDING] : 0;
    return COGMAP_OK;
}

void cm_smooth_sums(const cm_smoother *smoother, size_t worker, float *sums)
{
    cm_blur_maps(&smoother->blur, sums, smoother->scratch + worker * smoother->size);
    for (size_t bin = 0; bin < smoother->size / CM_PADDING; bin++) {
        const float scale = smoother->scales[bin];
        for (size_t lane = 0; lane < CM_PADDING; lane++)
            sums[bin * CM_PADDING + lane] *= scale;
    }
}
