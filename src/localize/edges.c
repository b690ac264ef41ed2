#include "localize/edges.h"

#include "localize/picture.h"
#include "tensor/simd.h"

// Deviations of Gaussians, in pixels.
#define NEIGHBOURHOOD 1.F // over which a gradient's size is judged
#define TOLERANCE 1.5F    // to an edge's place
#define SURROUND 8.F

#define FAINT_SHARE 0.3F     // of the mean gradient, under which one is not made full size
#define FAINT_GRADIENT 0.02F // likewise, in deviations of the picture

enum {
    HEIGHT = CM_EDGE_HEIGHT,
    WIDTH = CM_EDGE_WIDTH,
    PIXELS = HEIGHT * WIDTH,
    WIDEST_BLUR = 10
};

// With the borders repeated. `from` and `to` differ.
static void blur(const float *from, int height, int width, float deviation, float *to)
{
    const int reach = (int)(2.5F * deviation + 0.5F);
    float taps[2 * WIDEST_BLUR + 1], total = 0, line[WIDTH + 2 * WIDEST_BLUR] = {0};
    for (int t = -reach; t <= reach; t++)
        total += taps[t + reach] = expf((float)(-t * t) / (2 * deviation * deviation));
    for (int row = 0; row < height; row++, to += width) {
        for (int column = 0; column < width; column += CM_LANES) {
            cm_vec sum = {0};
            for (int t = -reach; t <= reach; t++)
                sum += taps[t + reach] *
                       cm_load(&from[CM_CLAMP(row + t, 0, height - 1) * width + column]);
            cm_store(&line[reach + column], sum);
        }
        for (int t = 0; t < reach; t++) {
            line[t] = line[reach];
            line[reach + width + t] = line[reach + width - 1];
        }
        for (int column = 0; column < width; column += CM_LANES) {
            cm_vec sum = {0};
            for (int t = 0; t <= 2 * reach; t++)
                sum += taps[t] * cm_load(&line[column + t]);
            cm_store(to + column, sum * (1 / (total * total)));
        }
    }
}

// A gradient g at the angle a becomes (cos 2a, sin 2a) |g| over the size of those around it. So it
// has no sign, and a dark edge counts as a bright one.
static void find_orientations(const cm_frame *frame, float cosines[PIXELS], float sines[PIXELS])
{
    uint8_t rgb[3 * PIXELS];
    float grey[PIXELS], sizes[PIXELS], line[WIDTH + 2];
    cm_kernel(cm_resize)(frame, rgb, HEIGHT, WIDTH);
    for (size_t i = 0; i < PIXELS; i++)
        grey[i] = (float)(rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) * (1.F / (3 * 255));
    cm_kernel(cm_normalize_picture)(grey, PIXELS);

    cm_vec total = {0};
    for (size_t row = 0; row < HEIGHT; row++) {
        const float *above = grey + (row - (row > 0)) * WIDTH;
        const float *below = grey + (row + (row + 1 < HEIGHT)) * WIDTH;
        memcpy(line + 1, grey + row * WIDTH, WIDTH * sizeof *line);
        line[0] = line[1], line[WIDTH + 1] = line[WIDTH];
        for (size_t column = 0; column < WIDTH; column += CM_LANES) {
            const cm_vec x = (cm_load(line + column + 2) - cm_load(line + column)) / 2;
            const cm_vec y = (cm_load(below + column) - cm_load(above + column)) / 2;
            const cm_vec size = cm_sqrt(x * x + y * y) + 1e-6F;
            cm_store(cosines + row * WIDTH + column, (x * x - y * y) / size);
            cm_store(sines + row * WIDTH + column, 2 * x * y / size);
            cm_store(sizes + row * WIDTH + column, size);
            total += size;
        }
    }
    const float faint = FAINT_SHARE * cm_sum(total) / PIXELS + FAINT_GRADIENT;
    blur(sizes, HEIGHT, WIDTH, NEIGHBOURHOOD, grey);
    for (size_t i = 0; i < PIXELS; i += CM_LANES) {
        const cm_vec scale = 1 / (cm_load(grey + i) + faint);
        cm_store(cosines + i, cm_load(cosines + i) * scale);
        cm_store(sines + i, cm_load(sines + i) * scale);
    }
}

// The positive part of sign x strengths, in cells of 4 x 2 pixels, less its surround.
static void pool(const float strengths[PIXELS], float sign, float cells[CM_EDGE_SIZE / 4])
{
    float first[PIXELS], second[PIXELS];
    for (size_t i = 0; i < PIXELS; i += CM_LANES)
        cm_store(first + i, cm_max(sign * cm_load(strengths + i), cm_splat(0)));
    blur(first, HEIGHT, WIDTH, TOLERANCE, second);
    for (size_t row = 0; row < HEIGHT / 2; row++) {
        const float *upper = second + 2 * row * WIDTH, *lower = upper + WIDTH;
        for (size_t i = 0; i < WIDTH / 2; i++)
            first[row * WIDTH / 2 + i] =
                upper[2 * i] + upper[2 * i + 1] + lower[2 * i] + lower[2 * i + 1];
    }
    for (size_t i = 0; i < PIXELS / 4; i += CM_LANES)
        cm_store(first + i, cm_sqrt(cm_load(first + i)));
    blur(first, HEIGHT / 2, WIDTH / 2, SURROUND / 2, second);
    for (size_t i = 0; i < PIXELS / 8; i += CM_LANES) {
        const size_t upper = 2 * i - i % CM_EDGE_COLUMNS, lower = upper + CM_EDGE_COLUMNS;
        cm_store(cells + i, cm_load(first + upper) - cm_load(second + upper) +
                                cm_load(first + lower) - cm_load(second + lower));
    }
}

void cm_kernel(cm_find_edges)(const cm_frame *frame, float edges[CM_EDGE_SIZE])
{
    float strengths[2][PIXELS];
    find_orientations(frame, strengths[0], strengths[1]);
    for (size_t orientation = 0; orientation < 4; orientation++)
        pool(strengths[orientation % 2], orientation < 2 ? 1 : -1,
             edges + orientation * CM_EDGE_SIZE / 4);
}

// A little is added, so that it can be divided by.
static float dot(const float *a, const float *b, size_t size)
{
    cm_vec sum = {0};
    for (size_t i = 0; i < size; i += CM_LANES)
        sum += cm_load(a + i) * cm_load(b + i);
    return cm_sum(sum) + 1e-6F;
}

void cm_kernel(cm_describe_edges)(const float *edges, const float *usual, size_t reach,
                                  float *descriptors)
{
    const float share = dot(edges, usual, CM_EDGE_SIZE) / dot(usual, usual, CM_EDGE_SIZE);
    float line[CM_EDGE_COLUMNS + 2 * CM_WIDEST_SHIFT] = {0};
    for (size_t first = 0; first < CM_EDGE_SIZE; first += CM_EDGE_COLUMNS) {
        for (size_t i = 0; i < CM_EDGE_COLUMNS; i++)
            line[reach + i] = edges[first + i] - share * usual[first + i];
        for (size_t shift = 0; shift <= 2 * reach; shift++) {
            const float *from = line + 2 * reach - shift;
            float *to = descriptors + shift * CM_DESCRIPTOR_SIZE + first / 2;
            for (size_t i = 0; i < CM_EDGE_COLUMNS / 2; i++)
                to[i] = from[2 * i] + from[2 * i + 1];
        }
    }
}

void cm_kernel(cm_normalize_rows)(float *values, size_t rows, size_t size)
{
    for (size_t row = 0; row < rows; row++, values += size) {
        const float scale = 1 / sqrtf(dot(values, values, size));
        for (size_t i = 0; i < size; i += CM_LANES)
            cm_store(values + i, cm_load(values + i) * scale);
    }
}
