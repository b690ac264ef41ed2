#include "model/warp.h"

// The most that a view departs from its frame; lengths are in half frames.
#define ZOOM 0.3
#define STRETCH 0.3
#define NOD 0.1
#define ROLL 0.06
#define SHEAR 0.5
#define SLANT 0.35
#define EXPOSURE 0.25
#define TINT 0.05
#define NOISE 0.1

cm_warp cm_plain_warp(const cm_colours *colours)
{
    cm_warp warp = {0};
    for (size_t c = 0; c < 3; c++) {
        warp.homography[c][c] = 1;
        warp.colour[c][c] = 1 / (255 * colours->deviation[c]);
        warp.colour[c][3] = -colours->mean[c] / colours->deviation[c];
    }
    return warp;
}

// A step to the side shears the ground and slants the walls; a step forward zooms.
void cm_warp_move(cm_warp *warp, double strength, cm_random *random)
{
    const float zoom = expf(cm_up_to(random, strength * ZOOM));
    const float stretch = expf(cm_up_to(random, strength * STRETCH));
    const float shear = cm_up_to(random, strength * SHEAR),
                roll = cm_up_to(random, strength * ROLL);
    const float nod = cm_up_to(random, strength * NOD), slant = cm_up_to(random, strength * SLANT);
    const float moved[3][3] = {{zoom, shear, 0}, {roll, zoom * stretch, nod}, {slant, 0, 1}};
    for (size_t i = 0; i < 3; i++) {
        float *row = warp->homography[i];
        const float x = row[0], y = row[1], z = row[2];
        for (size_t j = 0; j < 3; j++)
            row[j] = x * moved[0][j] + y * moved[1][j] + z * moved[2][j];
    }
}

void cm_warp_relight(cm_warp *warp, double strength, cm_random *random)
{
    const float exposure = cm_up_to(random, strength * EXPOSURE);
    const float haze = cm_up_to(random, strength * EXPOSURE);
    for (size_t c = 0; c < 3; c++) {
        warp->colour[c][c] *= expf(exposure + cm_up_to(random, strength * TINT));
        warp->colour[c][3] += haze;
    }
    warp->noise = cm_up_to(random, strength * NOISE);
    warp->noise_key = cm_random_bits(random);
}
