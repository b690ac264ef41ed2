// Spreading the 7x7 convolution of an image over the threads, and transforming its weights.
#include "tensor/stem.h"

#include <string.h>

#include "nn/engine.h"
#include "tensor/update.h"

// G: the powers of each point, over its product of distances to the other finite ones.
static const float taps_to_points[CM_STEM_SPAN][4] = {
    {-1.F / 2, 0, 0, 0},
    {-1.F / 3, -1.F / 3, -1.F / 3, -1.F / 3},
    {1.F / 9, -1.F / 9, 1.F / 9, -1.F / 9},
    {1.F / 36, 2.F / 36, 4.F / 36, 8.F / 36},
    {-1.F / 60, 2.F / 60, -4.F / 60, 8.F / 60},
    {0, 0, 0, 1},
    {32.F / 45, 16.F / 45, 8.F / 45, 4.F / 45},
};

// Of the weights; or as its adjoint, of their transformed gradient.
static void transform(const float *restrict from, size_t channels, bool adjoint, float *restrict to)
{
    const size_t pixel = 3 * channels;
    memset(to, 0,
           (adjoint ? CM_STEM_KERNEL * CM_STEM_KERNEL : 4 * CM_STEM_POINTS) * pixel * sizeof *to);
    for (size_t point = 0; point < CM_STEM_POINTS; point++) {
        for (size_t tap = 0; tap < CM_STEM_KERNEL * CM_STEM_KERNEL; tap++) {
            const size_t y = tap / CM_STEM_KERNEL + 1, x = tap % CM_STEM_KERNEL + 1;
            const float share = taps_to_points[point / CM_STEM_SPAN][y / 2] *
                                taps_to_points[point % CM_STEM_SPAN][x / 2];
            const size_t plain = tap * pixel, spread = (4 * point + y % 2 * 2 + x % 2) * pixel;
            for (size_t i = 0; i < pixel; i++)
                to[(adjoint ? plain : spread) + i] += share * from[(adjoint ? spread : plain) + i];
        }
    }
}

static size_t packed_size(const cm_linear_map *map)
{
    return CM_STEM_POINTS * CM_STEM_DEPTH * map->output->stride;
}

static void pack(const cm_linear_map *map, cm_isa isa, const float *weights, float *packed)
{
    (void)isa;
    transform(weights, map->output->stride, false, packed);
}

// For each part, transformed weights or their gradient; and then each worker's tiles.
static size_t scratch_size(const cm_linear_map *map, const cm_pass *pass)
{
    return pass->parts * (packed_size(map) + cm_stem_scratch(map->output->stride));
}

typedef struct {
    const cm_linear_map *map;
    const cm_pass *pass;
    cm_stem_job whole;
} sweep;

static sweep start_sweep(const cm_linear_map *map, const cm_pass *pass, const cm_operands *operands)
{
    const cm_value *out = map->output;
    const size_t tiles = cm_divide_up(out->height, CM_TILE) * cm_divide_up(out->width, CM_TILE);
    return (sweep){map,
                   pass,
                   {out->height, out->width, out->stride, out->channels, operands->input.data,
                    operands->weights, .tiles = {0, pass->frames * tiles},
                    .scratch = operands->scratch + pass->parts * packed_size(map)}};
}

static void convolve_tiles(void *job, size_t part, size_t worker)
{
    const sweep *s = job;
    cm_stem_job own = s->whole;
    own.tiles = cm_share(own.tiles.end, part, s->pass->parts);
    own.sink = cm_sink_for_part(own.sink, part, own.channels);
    own.scratch += worker * cm_stem_scratch(own.channels);
    if (own.weight_gradient)
        own.weight_gradient += part * packed_size(s->map);
    cm_dispatch(s->pass->isa, cm_stem)(&own);
}

static void forward(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                    cm_sink sink)
{
    sweep s = start_sweep(map, pass, operands);
    s.whole.sink = sink;
    if (cm_pass_trains(pass)) {
        pack(map, pass->isa, operands->weights, operands->scratch);
        s.whole.weights = operands->scratch;
    }
    cm_pass_each_part(pass, convolve_tiles, &s);
}

// An image needs no gradient.
static void backward(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                     const cm_backward_step *step)
{
    const size_t size = packed_size(map);
    float *gradients = memset(operands->scratch, 0, pass->parts * size * sizeof *gradients);
    sweep s = start_sweep(map, pass, operands);
    s.whole.gradient = step->gradient;
    s.whole.weights = s.whole.weight_gradient = gradients;
    cm_pass_each_part(pass, convolve_tiles, &s);
    cm_dispatch(pass->isa, cm_add_parts)(gradients + size, pass->parts - 1, size, size, gradients);
    transform(gradients, map->output->stride, true, s.whole.scratch);
    cm_dispatch(pass->isa, cm_add_parts)(s.whole.scratch, 1, 0, map->weight_count,
                                         step->weight_gradient);
}

const cm_engine cm_stem_engine = {packed_size, pack, NULL, scratch_size, forward, backward};
