#include "support/numbers.h"
#include "tensor/winograd.h"

static const struct {
    int kernel, stride;
    bool transposed;
} kinds[] = {{3, 1, false}, {3, 1, true}, {1, 2, false}, {3, 2, false},
             {4, 2, false}, {1, 2, true}, {3, 2, true},  {4, 2, true}};

enum {
    SHAPES = 4
};

typedef struct {
    cm_convolution shape;
    size_t frames, input_size, output_size, weight_size;
    float *input, *weights, *layer_input;
    double *output, *weight_gradient;
} problem;

// The definition: every pair of a coarse and a fine pixel that a tap joins.
static void convolve_plainly(problem *p)
{
    const cm_convolution *s = &p->shape;
    const size_t fine_height = s->height * s->stride, fine_width = s->width * s->stride;
    for (size_t coarse = 0; coarse < p->frames * s->height * s->width; coarse++) {
        for (int tap = 0; tap < s->kernel * s->kernel; tap++) {
            const size_t y =
                coarse / s->width % s->height * s->stride + tap / s->kernel - (s->kernel > 1);
            const size_t x = coarse % s->width * s->stride + tap % s->kernel - (s->kernel > 1);
            if (y >= fine_height || x >= fine_width)
                continue;
            const size_t fine = (coarse / s->width / s->height * fine_height + y) * fine_width + x;
            const size_t in = (s->transposed ? coarse : fine) * s->inputs,
                         out = (s->transposed ? fine : coarse) * s->outputs;
            for (size_t i = 0; i < s->inputs; i++) {
                for (size_t o = 0; o < s->outputs; o++) {
                    p->output[out + o] += (double)p->input[in + i] *
                                          p->weights[(tap * s->inputs + i) * s->outputs + o];
                    p->weight_gradient[(tap * s->outputs + o) * s->inputs + i] +=
                        (double)p->input[in + i] * p->layer_input[out + o];
                }
            }
        }
    }
}

static problem random_problem(cm_random *random, size_t kind)
{
    problem p = {.shape = {.kernel = kinds[kind].kernel,
                           .stride = kinds[kind].stride,
                           .transposed = kinds[kind].transposed}};
    cm_convolution *s = &p.shape;
    s->height = 1 + cm_random_below(random, 10);
    s->width = 1 + cm_random_below(random, 14);
    s->inputs = CM_PADDING * (1 + cm_random_below(random, 5));
    s->outputs = CM_PADDING * (1 + cm_random_below(random, 5));
    p.frames = 1 + cm_random_below(random, 12);
    const size_t coarse = p.frames * s->height * s->width, fine = coarse * s->stride * s->stride;
    p.input_size = (s->transposed ? coarse : fine) * s->inputs;
    p.output_size = (s->transposed ? fine : coarse) * s->outputs;
    p.weight_size = s->inputs * s->outputs * s->kernel * s->kernel;
    p.input = random_floats(random, p.input_size);
    p.weights = random_floats(random, p.weight_size);
    p.layer_input = random_floats(random, p.output_size);
    p.output = CM_NEW(&test_arena, double, p.output_size);
    p.weight_gradient = CM_NEW(&test_arena, double, p.weight_size);
    convolve_plainly(&p);
    return p;
}

TEST_EACH(winograd_and_its_weight_gradient_agree_with_a_plain_loop, CM_COUNT(kinds) * SHAPES)
{
    cm_random random = cm_random_seeded(_i, "winograd", 0);
    const problem p = random_problem(&random, _i % CM_COUNT(kinds));
    for (int isa = 0; isa < test_isa_count(); isa++) {
        float *transformed = random_floats(&random, cm_winograd_size(&p.shape));
        float *gradient = random_floats(&random, p.weight_size);
        const cm_winograd_job job = {
            .shape = p.shape,
            .used_inputs = p.shape.inputs,
            .used_outputs = p.shape.outputs,
            .weights = transformed,
            .layout = CM_PANELS,
            .source.data = p.input,
            .sink.data = random_floats(&random, p.output_size),
            .tiles = {0, cm_winograd_tiles(&p.shape, p.frames)},
            .scratch = random_floats(&random, cm_winograd_scratch(&p.shape)),
            .layer_input.data = p.layer_input,
            .weight_gradient = random_floats(&random, cm_winograd_size(&p.shape)),
        };
        cm_dispatch(isa, cm_winograd_pack)(&p.shape, p.weights, transformed);
        cm_dispatch(isa, cm_winograd)(&job);
        cm_dispatch(isa, cm_winograd_unpack)(&p.shape, job.weight_gradient, gradient);
        assert_close(job.sink.data, p.output, p.output_size, 2e-5);
        assert_close(gradient, p.weight_gradient, p.weight_size, 2e-5);
    }
}
