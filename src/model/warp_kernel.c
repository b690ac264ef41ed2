#include "model/warp.h"
#include "tensor/uniforms.h"

#define NEAREST_DEPTH 0.05F

// From -1..1, mirrored beyond that, to the pixel before and the share of the one after.
CM_INLINE cm_ivec locate(cm_vec at, size_t side, cm_vec *share)
{
    at = cm_max(cm_min(at, 2 - at), -2 - at);
    at = (at + 1) * (0.5F * (float)side) - 0.5F;
    at = cm_min(cm_max(at, cm_splat(0)), cm_splat((float)side - 1.001F));
    const cm_ivec before = __builtin_convertvector(at, cm_ivec);
    *share = at - __builtin_convertvector(before, cm_vec);
    return before;
}

CM_INLINE cm_uvec gather_words(const uint8_t *bytes, cm_ivec offsets)
{
    uint32_t words[CM_LANES];
    CM_UNROLL
    for (int lane = 0; lane < CM_LANES; lane++)
        memcpy(&words[lane], bytes + offsets[lane], sizeof *words);
    cm_uvec gathered;
    memcpy(&gathered, words, sizeof gathered);
    return gathered;
}

// The right pixel is read from a byte early, so that no read passes the end of the frame.
CM_INLINE void blend_row(const uint8_t *row, cm_ivec offsets, cm_vec across, cm_vec rgb[3])
{
    const cm_uvec left = gather_words(row, offsets), right = gather_words(row + 2, offsets) >> 8;
    CM_UNROLL
    for (int c = 0; c < 3; c++) {
        const cm_vec a = __builtin_convertvector((cm_ivec)(left >> (8 * c) & 255), cm_vec);
        const cm_vec b = __builtin_convertvector((cm_ivec)(right >> (8 * c) & 255), cm_vec);
        rgb[c] = a + (b - a) * across;
    }
}

CM_INLINE void sample(const cm_frame *frame, const cm_warp *warp, cm_vec x, float y, cm_vec rgb[3])
{
    const float(*h)[3] = warp->homography;
    const cm_vec scale = 1 / cm_max(h[2][0] * x + (h[2][1] * y + h[2][2]), cm_splat(NEAREST_DEPTH));
    cm_vec across, down, below[3];
    const cm_ivec column =
        locate((h[0][0] * x + (h[0][1] * y + h[0][2])) * scale, frame->width, &across);
    const cm_ivec row =
        locate((h[1][0] * x + (h[1][1] * y + h[1][2])) * scale, frame->height, &down);
    const cm_ivec offsets = row * (int32_t)frame->stride + column * 3;
    blend_row(frame->pixels, offsets, across, rgb);
    blend_row(frame->pixels + frame->stride, offsets, across, below);
    for (int c = 0; c < 3; c++)
        rgb[c] += (below[c] - rgb[c]) * down;
}

void cm_kernel(cm_warp_frame)(const cm_frame *frame, const cm_warp *warp, size_t height,
                              size_t width, float *view)
{
    const cm_vec lanes = __builtin_convertvector(cm_lane_numbers(), cm_vec);
    for (size_t row = 0; row < height; row++) {
        for (size_t column = 0; column < width; column += CM_LANES) {
            const size_t first = row * width + column;
            cm_vec rgb[3], values[3];
            sample(frame, warp, (lanes + (float)column + 0.5F) * (2 / (float)width) - 1,
                   ((float)row + 0.5F) * (2 / (float)height) - 1, rgb);
            const cm_vec noise = warp->noise * (2 * cm_uniforms(warp->noise_key, first) - 1);
            for (int c = 0; c < 3; c++) {
                const float *mix = warp->colour[c];
                values[c] = mix[0] * rgb[0] + mix[1] * rgb[1] + mix[2] * rgb[2] + mix[3] + noise;
            }
            for (size_t lane = 0; lane < CM_MIN(CM_LANES, width - column); lane++)
                for (size_t c = 0; c < 3; c++)
                    view[3 * (first + lane) + c] = values[c][lane];
        }
    }
}
