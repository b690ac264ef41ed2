#include "data/image_motion.h"
#include "tensor/simd.h"

#define FAINT_VARIANCE 1e-3F // of log brightness: noise is not raised to full contrast
#define DARKNESS 16.F        // added to a byte before its logarithm

enum {
    SIDE = CM_PYRAMID_SIDE,
    AREA = SIDE * SIDE
};

// By [1 2 1] / 4 each way, with the edges repeated. It may work in place.
static void blur(const float *from, int side, float *to)
{
    float columns[SIDE][SIDE + 2];
    for (int y = 0; y < side; y++) {
        const float *row = from + y * side;
        const float *above = row - (y > 0) * side, *below = row + (y + 1 < side) * side;
        for (int x = 0; x < side; x += CM_LANES)
            cm_store(&columns[y][x + 1],
                     cm_load(above + x) + 2 * cm_load(row + x) + cm_load(below + x));
        columns[y][0] = above[0] + 2 * row[0] + below[0];
        columns[y][side + 1] = above[side - 1] + 2 * row[side - 1] + below[side - 1];
    }
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x += CM_LANES) {
            const float *at = &columns[y][x];
            cm_store(to + y * side + x, (cm_load(at) + 2 * cm_load(at + 1) + cm_load(at + 2)) / 16);
        }
}

// A row's mean goes too: the horizon stays put in any motion, and would hide the rest.
static void high_pass(const float *grey, int side, float *detail)
{
    blur(grey, side, detail);
    blur(detail, side, detail);
    for (int row = 0; row < side * side; row += side) {
        cm_vec sum = {0};
        for (int i = row; i < row + side; i += CM_LANES)
            sum += cm_load(grey + i) - cm_load(detail + i);
        const float mean = cm_sum(sum) / (float)side;
        for (int i = row; i < row + side; i += CM_LANES)
            cm_store(detail + i, cm_load(grey + i) - cm_load(detail + i) - mean);
    }
}

// Returns the mean square of the result, as a share of full contrast.
static float normalize(const float *grey, int side, int32_t *blocks)
{
    const int area = side * side;
    float detail[AREA], variance[AREA];
    high_pass(grey, side, detail);
    for (int i = 0; i < area; i += CM_LANES)
        cm_store(variance + i, cm_load(detail + i) * cm_load(detail + i));
    blur(variance, side, variance);
    blur(variance, side, variance);

    int32_t bytes[AREA + SIDE + CM_LANES];
    cm_vec energy = {0};
    for (int i = 0; i < area; i += CM_LANES) {
        cm_vec value = cm_load(detail + i) / cm_sqrt(cm_load(variance + i) + FAINT_VARIANCE);
        energy += value * value;
        value = cm_min(cm_max(value * CM_PYRAMID_CONTRAST, cm_splat(-127)), cm_splat(127));
        const cm_ivec whole = __builtin_convertvector(value, cm_ivec) & 255;
        memcpy(bytes + i, &whole, sizeof whole);
    }
    memset(bytes + area, 0, (SIDE + CM_LANES) * sizeof *bytes);
    for (int i = 0; i < area; i += CM_LANES) {
        cm_uvec block = {0}, corner;
        CM_UNROLL
        for (int k = 0; k < 4; k++) {
            memcpy(&corner, bytes + i + k % 2 + k / 2 * side, sizeof corner);
            block |= corner << (8 * k);
        }
        memcpy(blocks + i, &block, sizeof block);
    }
    return cm_sum(energy) / (float)area;
}

static void halve(float *grey, int side)
{
    blur(grey, side, grey);
    for (int y = 0; y < side / 2; y++)
        for (int x = 0; x < side / 2; x++) {
            const float *at = grey + 2 * (y * side + x);
            grey[y * side / 2 + x] = (at[0] + at[1] + at[side] + at[side + 1]) / 4;
        }
}

void cm_kernel(cm_build_pyramid)(const cm_frame *frame, cm_pyramid *pyramid)
{
    uint8_t rgb[3 * AREA];
    float grey[AREA];
    cm_kernel(cm_resize)(frame, rgb, SIDE, SIDE);
    for (int i = 0; i < AREA; i++)
        grey[i] = (float)(rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]);
    for (int i = 0; i < AREA; i += CM_LANES)
        cm_store(grey + i, cm_logarithm(cm_load(grey + i) / 3 + DARKNESS));

    int32_t *blocks = pyramid->blocks;
    pyramid->contrast = normalize(grey, SIDE, blocks);
    for (int side = SIDE; side > SIDE / 4; side /= 2) {
        blocks += side * side;
        halve(grey, side);
        normalize(grey, side / 2, blocks);
    }
}
