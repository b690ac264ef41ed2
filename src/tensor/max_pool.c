#include "tensor/max_pool.h"

#include "tensor/port_lanes.h"

CM_INLINE void pool_row(const cm_pooling *shape, const cm_reader *reader, size_t y, float *output,
                        float *winners, const int kernel)
{
    const size_t border = kernel == 3, height = shape->height, width = shape->width,
                 channels = shape->channels;
    for (size_t x = 0; x < cm_pooled_side(width, kernel); x++) {
        cm_vec best = cm_splat(-INFINITY), winner = {0};
        CM_UNROLL
        for (int tap = 0; tap < kernel * kernel; tap++) {
            const size_t row = 2 * y + tap / kernel - border,
                         column = 2 * x + tap % kernel - border;
            if (row >= height || column >= width) // -1 wraps round
                continue;
            const cm_vec value = cm_read(reader, (row * width + column) * channels);
            winner = cm_select(value > best, cm_splat((float)tap), winner);
            best = cm_max(best, value);
        }
        cm_store(output + x * channels, best);
        if (winners)
            cm_store(winners + x * channels, winner);
    }
}

void cm_kernel(cm_max_pool)(const cm_pooling *shape, const cm_source *source, float *output,
                            float *winners)
{
    const size_t row_size = cm_pooled_side(shape->width, shape->kernel) * shape->channels;
    for (size_t y = 0; y < cm_pooled_side(shape->height, shape->kernel); y++) {
        for (size_t channel = 0; channel < shape->channels; channel += CM_LANES) {
            const cm_reader reader = cm_open_source(source, channel);
            const size_t at = y * row_size + channel;
            if (shape->kernel == 3)
                pool_row(shape, &reader, y, output + at, winners ? winners + at : NULL, 3);
            else
                pool_row(shape, &reader, y, output + at, winners ? winners + at : NULL, 2);
        }
    }
}

// The outputs whose windows hold an input's row or column.
CM_INLINE cm_range windows_over(size_t position, size_t side, int kernel)
{
    const size_t end = cm_pooled_side(position, kernel) + 1;
    return (cm_range){position / 2, CM_MIN(end, cm_pooled_side(side, kernel))};
}

void cm_kernel(cm_max_pool_backward)(const cm_pooling *shape, const float *gradient,
                                     const float *winners, const cm_sink *sink)
{
    const int kernel = shape->kernel;
    const size_t border = kernel == 3, width = shape->width, channels = shape->channels;
    for (size_t row = 0; row < shape->height; row++) {
        const cm_range ys = windows_over(row, shape->height, kernel);
        for (size_t channel = 0; channel < channels; channel += CM_LANES) {
            cm_writer writer = cm_open_sink(sink, channel);
            for (size_t column = 0; column < width; column++) {
                const cm_range xs = windows_over(column, width, kernel);
                cm_vec sum = {0};
                for (size_t y = ys.begin; y < ys.end; y++) {
                    for (size_t x = xs.begin; x < xs.end; x++) {
                        const size_t at =
                            (y * cm_pooled_side(width, kernel) + x) * channels + channel;
                        const int tap =
                            (int)(row + border - 2 * y) * kernel + (int)(column + border - 2 * x);
                        sum += cm_select(cm_load(winners + at) == (float)tap,
                                         cm_load(gradient + at), (cm_vec){0});
                    }
                }
                cm_write(&writer, (row * width + column) * channels, sum);
            }
            cm_close_sink(&writer, channels);
        }
    }
}
