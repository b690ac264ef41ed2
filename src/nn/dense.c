// Linear layers, 1x1 convolutions and convolutions of an image: a few rows at a time, times a
// matrix.
#include "nn/engine.h"

enum {
    BLOCK_ROWS = 96
};

// The length of a row of inputs.
static size_t depth_of(const cm_linear_map *map)
{
    return map->weight_count / map->output->stride;
}

static size_t packed_size(const cm_linear_map *map)
{
    return map->weight_count;
}

static void pack(const cm_linear_map *map, cm_isa isa, const float *weights, float *packed)
{
    cm_dispatch(isa, cm_make_panels)(weights, depth_of(map), map->output->stride, packed);
}

// A part's scratch.
typedef struct {
    float *inputs, *outputs, *weight_gradient;
    double *loss;
} workspace;

static size_t block_rows(const cm_linear_map *map, const cm_pass *pass)
{
    return CM_MIN(BLOCK_ROWS, pass->capacity * map->output->height * map->output->width);
}

static size_t inputs_size(const cm_linear_map *map, const cm_pass *pass)
{
    return block_rows(map, pass) * (cm_padded(depth_of(map)) + CM_PADDING);
}

static size_t part_size(const cm_linear_map *map, const cm_pass *pass)
{
    return inputs_size(map, pass) + block_rows(map, pass) * map->output->stride + CM_PADDING +
           (cm_pass_trains(pass) ? map->weight_count : 0);
}

static size_t scratch_size(const cm_linear_map *map, const cm_pass *pass)
{
    return pass->parts * part_size(map, pass);
}

typedef struct {
    const cm_linear_map *map;
    cm_pass *pass;
    size_t rows, busy_parts;
    cm_operands operands;
    cm_sink sink;
    const cm_backward_step *step;
} sweep;

static sweep start_sweep(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands)
{
    const size_t rows = pass->frames * map->output->height * map->output->width;
    return (sweep){.map = map,
                   .pass = pass,
                   .rows = rows,
                   .busy_parts = CM_MIN(pass->parts, rows),
                   .operands = *operands};
}

static workspace workspace_of(const sweep *s, size_t part)
{
    float *inputs = s->operands.scratch + part * part_size(s->map, s->pass);
    float *outputs = inputs + inputs_size(s->map, s->pass);
    float *loss = outputs + block_rows(s->map, s->pass) * s->map->output->stride;
    return (workspace){inputs, outputs, loss + CM_PADDING, (double *)loss};
}

// A source's rows as plain floats: in place if they are stored so, or else in `buffer`.
static const float *read_rows(cm_isa isa, cm_source source, cm_range rows, size_t stride,
                              float *buffer)
{
    source = cm_source_from(source, rows.begin * stride);
    if (!source.scale)
        return source.data;
    cm_dispatch(isa, cm_transfer)(&source, &(cm_sink){.data = buffer}, rows.end - rows.begin,
                                  stride);
    return buffer;
}

// A flat layer's row is many pixels of its input.
static cm_range input_pixels(const cm_linear_map *map, cm_range rows)
{
    const size_t pixels = depth_of(map) / map->input->stride;
    return (cm_range){rows.begin * pixels, rows.end * pixels};
}

// The product of a block of rows and the weights, still to be run.
static cm_product read_inputs(const sweep *s, cm_range rows, const workspace *space)
{
    const cm_linear_map *map = s->map;
    const cm_value *in = map->input, *out = map->output;
    const cm_source source = s->operands.input;
    cm_product product = {.m = rows.end - rows.begin,
                          .n = out->stride,
                          .k = depth_of(map),
                          .a = space->inputs,
                          .a_stride = depth_of(map),
                          .b = s->operands.weights,
                          .b_stride = out->stride,
                          .c = space->outputs,
                          .c_stride = out->stride};
    if (!cm_pass_trains(s->pass)) {
        product.b_layout = s->operands.is_fixed ? CM_FIXED_PANELS : CM_PANELS;
        product.b_stride = product.k;
    }
    if (map->spec.kernel == 1 && map->spec.stride == 1) {
        product.a =
            read_rows(s->pass->isa, source, input_pixels(map, rows), in->stride, space->inputs);
    } else {
        const size_t kernel = (size_t)map->spec.kernel;
        const cm_patches patches = {in->height,
                                    in->width,
                                    in->stride,
                                    kernel,
                                    (size_t)map->spec.stride,
                                    (kernel + 1 - (size_t)map->spec.stride) / 2,
                                    out->height,
                                    out->width};
        product.a_stride = cm_padded(product.k) + CM_PADDING;
        cm_dispatch(s->pass->isa, cm_gather_patches)(&patches, source.data, rows, space->inputs,
                                                     product.a_stride);
    }
    return product;
}

static void forward_part(void *job, size_t part, size_t worker)
{
    (void)worker;
    const sweep *s = job;
    const workspace space = workspace_of(s, part);
    const cm_range share = cm_share(s->rows, part, s->busy_parts);
    for (size_t first = share.begin; first < share.end; first += BLOCK_ROWS) {
        const cm_range rows = {first, CM_MIN(first + BLOCK_ROWS, share.end)};
        const cm_product product = read_inputs(s, rows, &space);
        cm_dispatch(s->pass->isa, cm_gemm)(&product);
        cm_pass_write(s->pass, s->map->output, &s->sink, part, rows, space.outputs);
    }
}

static void forward(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                    cm_sink sink)
{
    sweep s = start_sweep(map, pass, operands);
    s.sink = sink;
    cm_parallel_for(pass->context, s.busy_parts, forward_part, &s);
}

// Predict a block of rows, and turn the predictions into the loss's gradient.
static const float *apply_loss(const sweep *s, size_t part, cm_range rows,
                               const cm_product *product, const workspace *space)
{
    const cm_pass *pass = s->pass;
    const cm_value *out = s->map->output;
    const cm_frame_shape shape = {product->m, out->channels, out->stride};
    const cm_source block = {.data = space->outputs};
    cm_dispatch(pass->isa, cm_gemm)(product);
    cm_dispatch(pass->isa, cm_transfer)(&block,
                                        &(cm_sink){.data = space->outputs, .bias = s->step->bias},
                                        shape.pixels, shape.stride);

    const bool squared = s->map->spec.loss == CM_SQUARED_ERROR;
    const double weight = pass->loss_weight / (double)(s->rows * (squared ? out->channels : 1));
    cm_loss_kernel *loss = squared ? cm_dispatch(pass->isa, cm_squared_error)
                                   : cm_dispatch(pass->isa, cm_cross_entropy);
    const float *targets = cm_pass_data(pass, s->map->spec.target) + rows.begin * out->channels;
    *space->loss += weight * loss(&shape, space->outputs, targets, (float)weight);

    const cm_sink bias_sums = cm_sink_for_part(
        (cm_sink){.data = space->outputs, .sums = pass->slots[out->index].sums}, part, out->stride);
    cm_dispatch(pass->isa, cm_transfer)(&block, &bias_sums, shape.pixels, shape.stride);
    return space->outputs;
}

static void backward_part(void *job, size_t part, size_t worker)
{
    (void)worker;
    const sweep *s = job;
    const cm_linear_map *map = s->map;
    const workspace space = workspace_of(s, part);
    cm_gemm_kernel *gemm = cm_dispatch(s->pass->isa, cm_gemm);
    const cm_range share = cm_share(s->rows, part, s->busy_parts);
    *space.loss = 0;
    for (size_t first = share.begin; first < share.end; first += BLOCK_ROWS) {
        const cm_range rows = {first, CM_MIN(first + BLOCK_ROWS, share.end)};
        const cm_product p = read_inputs(s, rows, &space);
        const float *gradient =
            map->spec.loss ? apply_loss(s, part, rows, &p, &space)
                           : read_rows(s->pass->isa, s->step->gradient, rows, p.n, space.outputs);
        gemm(&(cm_product){.m = p.k,
                           .n = p.n,
                           .k = p.m,
                           .a = p.a,
                           .a_stride = p.a_stride,
                           .a_transposed = true,
                           .b = gradient,
                           .b_stride = p.n,
                           .c = space.weight_gradient,
                           .c_stride = p.n,
                           .accumulate = first > share.begin});
        if (!s->step->input_sink)
            continue;
        gemm(&(cm_product){.m = p.m,
                           .n = p.k,
                           .k = map->output->channels,
                           .a = gradient,
                           .a_stride = p.n,
                           .b = p.b,
                           .b_stride = p.n,
                           .b_layout = CM_COLUMNS,
                           .c = space.inputs,
                           .c_stride = p.k});
        cm_pass_write(s->pass, map->input, s->step->input_sink, part, input_pixels(map, rows),
                      space.inputs);
    }
}

static void backward(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                     const cm_backward_step *step)
{
    sweep s = start_sweep(map, pass, operands);
    s.step = step;
    if (map->spec.loss)
        cm_pass_fresh_sums(pass, map->output);
    cm_parallel_for(pass->context, s.busy_parts, backward_part, &s);
    cm_pass_add_parts(pass, workspace_of(&s, 0).weight_gradient, s.busy_parts, part_size(map, pass),
                      map->weight_count, step->weight_gradient);
    for (size_t part = 0; part < s.busy_parts; part++)
        pass->loss += *workspace_of(&s, part).loss;
}

const cm_engine cm_dense_engine = {packed_size, pack, depth_of, scratch_size, forward, backward};
