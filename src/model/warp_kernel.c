#include "model/warp.h"
#include "tensor/uniforms.h"

#define NEAREST_DEPTH 0.05F

// From -1..1, mirrored beyond that, to the pixel before and the share of the one after.
CM_INLINE cm_ivec locate(cm_vec at, size_t side, float *share)
{
    at = cm_max(cm_min(at, 2 - at), -2 - at);
    at = (at + 1) * (0.5F * (float)side) - 0.5F;
    at = cm_min(cm_max(at, cm_splat(0)), cm_splat((float)side - 1.001F));
    const cm_ivec before = __builtin_convertvector(at, cm_ivec);
    cm_store(share, at - __builtin_convertvector(before, cm_vec));
    return before;
}

// Every other word of two vectors, from word `at`.
#define EVERY_2(at) (at), (at) + 2
#define EVERY_4(at) EVERY_2(at), EVERY_2((at) + 4)
#define EVERY_8(at) EVERY_4(at), EVERY_4((at) + 8)
#define EVERY_16(at) EVERY_8(at), EVERY_8((at) + 16)
#define EVERY_OTHER(at) CM_JOIN(EVERY, CM_LANES)(at)

// One load of 8 bytes takes a pixel and the next. It begins `early` bytes before them, 0 or 2, so
// that none passes an end of the frame.
CM_INLINE void blend_row(const uint8_t *row, const int32_t *offsets, cm_vec across, cm_vec rgb[3],
                         const int early)
{
    uint64_t pairs[CM_LANES];
    CM_UNROLL
    for (int lane = 0; lane < CM_LANES; lane++)
        memcpy(&pairs[lane], row + offsets[lane] - early, sizeof *pairs);
    cm_uvec halves[2];
    memcpy(halves, pairs, sizeof halves);
    const cm_uvec words[2] = {__builtin_shufflevector(halves[0], halves[1], EVERY_OTHER(0)),
                              __builtin_shufflevector(halves[0], halves[1], EVERY_OTHER(1))};
    cm_vec levels[6];
    CM_UNROLL
    for (int i = 0; i < 6; i++)
        levels[i] = __builtin_convertvector(
            (cm_ivec)(words[(i + early) / 4] >> (i + early) % 4 * 8 & 255), cm_vec);
    CM_UNROLL
    for (int c = 0; c < 3; c++)
        rgb[c] = levels[c] + (levels[3 + c] - levels[c]) * across;
}

enum {
    RUN = 64 // pixels. Each stage has a loop of its own, since together they outgrow the registers
};

void cm_kernel(cm_warp_frame)(const cm_frame *frame, const cm_warp *warp, size_t height,
                              size_t width, float *view)
{
    const cm_vec lanes = __builtin_convertvector(cm_lane_numbers(), cm_vec);
    const cm_warp w = *warp;
    const cm_frame f = *frame;
    int32_t offsets[RUN];
    float across[RUN], down[RUN], planes[3][RUN];
    for (size_t row = 0; row < height; row++) {
        const float y = ((float)row + 0.5F) * (2 / (float)height) - 1;
        for (size_t column = 0; column < width; column += RUN) {
            const size_t first = row * width + column, count = CM_MIN(RUN, width - column);
            for (size_t i = 0; i < count; i += CM_LANES) {
                const cm_vec x =
                    (lanes + (float)(int32_t)(column + i) + 0.5F) * (2 / (float)width) - 1;
                const float(*h)[3] = w.homography;
                const cm_vec scale =
                    1 / cm_max(h[2][0] * x + (h[2][1] * y + h[2][2]), cm_splat(NEAREST_DEPTH));
                const cm_ivec at =
                    locate((h[0][0] * x + (h[0][1] * y + h[0][2])) * scale, f.width, across + i) *
                        3 +
                    locate((h[1][0] * x + (h[1][1] * y + h[1][2])) * scale, f.height, down + i) *
                        (int32_t)f.stride;
                memcpy(offsets + i, &at, sizeof at);
            }
            for (size_t i = 0; i < count; i += CM_LANES) {
                cm_vec rgb[3], below[3];
                blend_row(f.pixels, offsets + i, cm_load(across + i), rgb, 0);
                blend_row(f.pixels + f.stride, offsets + i, cm_load(across + i), below, 2);
                for (int c = 0; c < 3; c++)
                    rgb[c] += (below[c] - rgb[c]) * cm_load(down + i);
                const cm_vec noise = w.noise * (2 * cm_uniforms(w.noise_key, first + i) - 1);
                for (int c = 0; c < 3; c++) {
                    const float *mix = w.colour[c];
                    cm_store(planes[c] + i,
                             mix[0] * rgb[0] + mix[1] * rgb[1] + mix[2] * rgb[2] + mix[3] + noise);
                }
            }
            for (size_t i = 0; i < count; i++)
                for (size_t c = 0; c < 3; c++)
                    view[3 * (first + i) + c] = planes[c][i];
        }
    }
}
