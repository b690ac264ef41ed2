#include "tensor/layout_lanes.h"
#include "tensor/winograd.h"

enum {
    TAPS = 3
};

// G, for the points 0, 1, -1, 2, -2 and infinity.
CM_INLINE void spread_taps(const cm_vec g[TAPS], cm_vec u[CM_SPAN])
{
    const cm_vec near = (g[0] + g[2]) * (-1.F / 6), far = g[0] * (1.F / 24) + g[2] * (1.F / 6);
    u[0] = g[0] * 0.25F;
    u[1] = near - g[1] * (1.F / 6);
    u[2] = near + g[1] * (1.F / 6);
    u[3] = far + g[1] * (1.F / 12);
    u[4] = far - g[1] * (1.F / 12);
    u[5] = g[2];
}

// G transposed.
CM_INLINE void collect_taps(const cm_vec u[CM_SPAN], cm_vec g[TAPS])
{
    const cm_vec near = (u[1] + u[2]) * (-1.F / 6), far = u[3] + u[4];
    g[0] = u[0] * 0.25F + near + far * (1.F / 24);
    g[1] = (u[2] - u[1]) * (1.F / 6) + (u[3] - u[4]) * (1.F / 12);
    g[2] = near + far * (1.F / 6) + u[5];
}

// Where each of a phase's taps and points has its matrix; -1 where it has none.
typedef struct {
    ptrdiff_t taps[TAPS][TAPS], points[CM_SPAN][CM_SPAN];
} phase_layout;

static phase_layout lay_out(const cm_convolution *shape, int phase, ptrdiff_t *next_point)
{
    const ptrdiff_t matrix = (ptrdiff_t)(shape->inputs * shape->outputs);
    phase_layout layout;
    for (int i = 0; i < TAPS; i++) {
        for (int j = 0; j < TAPS; j++) {
            const int y = cm_winograd_tap(shape, phase / 2, i),
                      x = cm_winograd_tap(shape, phase % 2, j);
            layout.taps[i][j] = y < 0 || x < 0 ? -1 : (y * shape->kernel + x) * matrix;
        }
    }
    const uint64_t points = cm_winograd_points(shape, phase);
    for (int p = 0; p < CM_POINTS; p++)
        layout.points[p / CM_SPAN][p % CM_SPAN] = points >> p & 1 ? (*next_point)++ * matrix : -1;
    return layout;
}

CM_INLINE void pack_vector(const phase_layout *layout, const float *weights, float *transformed)
{
    cm_vec rows[TAPS][CM_SPAN], g[TAPS], u[CM_SPAN];
    for (int i = 0; i < TAPS; i++) {
        for (int j = 0; j < TAPS; j++)
            g[j] = layout->taps[i][j] < 0 ? (cm_vec){0} : cm_load(weights + layout->taps[i][j]);
        spread_taps(g, rows[i]);
    }
    for (int j = 0; j < CM_SPAN; j++) {
        spread_taps((cm_vec[]){rows[0][j], rows[1][j], rows[2][j]}, u);
        for (int i = 0; i < CM_SPAN; i++)
            if (layout->points[i][j] >= 0)
                cm_store(transformed + layout->points[i][j], u[i]);
    }
}

void cm_kernel(cm_winograd_pack)(const cm_convolution *shape, const float *weights,
                                 float *transformed)
{
    ptrdiff_t next_point = 0;
    for (int phase = 0; phase < cm_winograd_phases(shape); phase++) {
        const phase_layout layout = lay_out(shape, phase, &next_point);
        for (size_t at = 0; at < shape->inputs * shape->outputs; at += CM_LANES)
            pack_vector(&layout, weights + at,
                        transformed + cm_in_panels(at / shape->outputs, at % shape->outputs,
                                                   shape->inputs, shape->outputs));
    }
}

CM_INLINE void unpack_vector(const phase_layout *layout, const float *transformed, float *gradient)
{
    cm_vec columns[TAPS][CM_SPAN], g[TAPS], u[CM_SPAN];
    for (int j = 0; j < CM_SPAN; j++) {
        for (int i = 0; i < CM_SPAN; i++)
            u[i] = layout->points[i][j] < 0 ? (cm_vec){0}
                                            : cm_load(transformed + layout->points[i][j]);
        collect_taps(u, g);
        for (int i = 0; i < TAPS; i++)
            columns[i][j] = g[i];
    }
    for (int i = 0; i < TAPS; i++) {
        collect_taps(columns[i], g);
        for (int j = 0; j < TAPS; j++)
            if (layout->taps[i][j] >= 0)
                cm_store(gradient + layout->taps[i][j], g[j]);
    }
}

void cm_kernel(cm_winograd_unpack)(const cm_convolution *shape, const float *transformed,
                                   float *gradient)
{
    ptrdiff_t next_point = 0;
    for (int phase = 0; phase < cm_winograd_phases(shape); phase++) {
        const phase_layout layout = lay_out(shape, phase, &next_point);
        for (size_t at = 0; at < shape->inputs * shape->outputs; at += CM_LANES)
            unpack_vector(&layout,
                          transformed + cm_in_panels(at / shape->inputs, at % shape->inputs,
                                                     shape->outputs, shape->inputs),
                          gradient + at);
    }
}
