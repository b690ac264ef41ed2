#include "model/colours.h"

cm_colours cm_colours_of(const cogmap_dataset *dataset)
{
    const size_t samples = CM_MIN(dataset->count, 1000), pixels = dataset->height * dataset->width;
    uint64_t sums[3] = {0}, squares[3] = {0};
    for (size_t i = 0; i < samples; i++) {
        const uint8_t *rgb = cm_dataset_frame(dataset, i * dataset->count / samples);
        for (size_t pixel = 0; pixel < pixels; pixel++, rgb += 3) {
            for (size_t c = 0; c < 3; c++) {
                sums[c] += rgb[c];
                squares[c] += (uint64_t)rgb[c] * rgb[c];
            }
        }
    }
    cm_colours colours;
    const double count = (double)(samples * pixels);
    for (size_t c = 0; c < 3; c++) {
        const double mean = (double)sums[c] / count,
                     variance = (double)squares[c] / count - mean * mean;
        colours.mean[c] = (float)(mean / 255);
        colours.deviation[c] = (float)(sqrt(fmax(variance, 1)) / 255); // a channel may be constant
    }
    return colours;
}

void cm_put_colours(cm_section section, const cm_colours *colours)
{
    float *mean = cm_put_new_tensor(section, "input.mean", COGMAP_FLOAT32, CM_SHAPE(3));
    float *deviation = cm_put_new_tensor(section, "input.deviation", COGMAP_FLOAT32, CM_SHAPE(3));
    for (size_t c = 0; c < 3 && mean && deviation; c++) {
        mean[c] = colours->mean[c];
        deviation[c] = colours->deviation[c];
    }
}

cogmap_status cm_get_colours(cm_section section, cm_colours *colours, cogmap_error *error)
{
    CM_TRY(
        cm_copy_tensor(section, "input.mean", colours->mean, COGMAP_FLOAT32, CM_SHAPE(3), error));
    CM_TRY(cm_copy_tensor(section, "input.deviation", colours->deviation, COGMAP_FLOAT32,
                          CM_SHAPE(3), error));
    for (size_t c = 0; c < 3; c++)
        if (!isfinite(colours->mean[c]) || !isnormal(colours->deviation[c]))
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s: input.mean or input.deviation cannot be used",
                           cm_container_name(section));
    return COGMAP_OK;
}

void cm_standardize_frame(cm_isa isa, const cm_colours *colours, cm_frame frame,
                          const cm_value *shape, uint8_t *rgb, float *values)
{
    float scale[3], shift[3];
    for (size_t c = 0; c < 3; c++) {
        scale[c] = 1 / (255 * colours->deviation[c]);
        shift[c] = -colours->mean[c] / colours->deviation[c];
    }
    cm_resize(isa, &frame, rgb, shape->height, shape->width);
    cm_dispatch(isa, cm_standardize)(rgb, shape->height * shape->width, scale, shift, values);
}

void cm_draw_frame(const cm_colours *colours, const float *values, size_t pixels, uint8_t *rgb)
{
    for (size_t pixel = 0; pixel < pixels; pixel++, values += 3) {
        for (size_t c = 0; c < 3; c++) {
            const float level = 255 * (values[c] * colours->deviation[c] + colours->mean[c]) + 0.5F;
            *rgb++ = (uint8_t)CM_CLAMP(level, 0, 255);
        }
    }
}
