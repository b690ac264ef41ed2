#include "tensor/winograd.h"

#include "tensor/port_lanes.h"
#include "tensor/winograd_lanes.h"

// A tile's corner on the coarse grid, and a bit for each row and column of its 6 x 6 window that
// lies inside the frame. The window starts one step before the corner.
typedef struct {
    size_t frame, y, x;
    unsigned rows, columns;
} tile;

// One phase of the input or the output, and the points that are moved to or from it.
typedef struct {
    size_t channels, start, column_step, row_step, frame_step;
    uint64_t points;
    bool is_regular; // every point is moved, and no tile overhangs the frame
} view;

// What a regular view's code takes for granted, which spares it most of its tests.
static const uint64_t all_points = (1ULL << CM_POINTS) - 1;
static const unsigned tile_inside = 0x1E;

static view view_phase(const cm_convolution *shape, size_t channels, bool fine, int phase,
                       uint64_t points)
{
    const size_t step = fine ? 2 : 1, row = step * shape->width * channels;
    return (view){
        .channels = channels,
        .start = fine ? (size_t)(phase / 2) * row + (size_t)(phase % 2) * channels : 0,
        .column_step = step * channels,
        .row_step = step * row,
        .frame_step = step * shape->height * row,
        .points = points,
        .is_regular = points == all_points && (shape->height | shape->width) % CM_TILE == 0,
    };
}

CM_INLINE size_t corner_of(const view *v, const tile *t)
{
    return v->start + t->frame * v->frame_step + t->y * v->row_step + t->x * v->column_step;
}

static unsigned window_inside(size_t corner, size_t side)
{
    return ((1U << CM_MIN(side - corner + 1, CM_SPAN)) - 1) - (corner == 0);
}

static void locate_tiles(const cm_convolution *shape, size_t first, size_t count, tile *tiles)
{
    const size_t across = cm_divide_up(shape->width, CM_TILE),
                 down = cm_divide_up(shape->height, CM_TILE);
    tile t = {first / across / down, first / across % down * CM_TILE, first % across * CM_TILE, 0,
              0};
    for (size_t i = 0; i < count; i++) {
        t.rows = window_inside(t.y, shape->height);
        t.columns = window_inside(t.x, shape->width);
        tiles[i] = t;
        t.x = t.x + CM_TILE < shape->width ? t.x + CM_TILE : 0;
        if (t.x == 0)
            t.y = t.y + CM_TILE < shape->height ? t.y + CM_TILE : 0;
        t.frame += t.x == 0 && t.y == 0;
    }
}

// What a source asks for. Each is compiled apart, as transforms do little else.
typedef enum {
    PLAIN,
    SCALED,
    PAIRED
} reading;

// Take a square of side 6 (a window of inputs) or 4 (a tile of outputs) to its points.
CM_INLINE void gather_square(const cm_reader *reader, const view *v, const tile *t, float *points,
                             const int side, const reading how, const bool regular)
{
    const int skipped = side == CM_TILE;
    const size_t column_step = unforeseen(v->column_step), row_step = unforeseen(v->row_step);
    const size_t start = corner_of(v, t) - (skipped ? 0 : row_step + column_step);
    const unsigned rows = (t->rows | regular * tile_inside) >> skipped;
    const unsigned columns = (t->columns | regular * tile_inside) >> skipped;
    cm_vec across[CM_SPAN][CM_SPAN], line[CM_SPAN], result[CM_SPAN];
    CM_UNROLL
    for (int i = 0; i < side; i++) {
        const unsigned inside = rows >> i & 1 ? columns : 0;
        CM_UNROLL
        for (int j = 0; j < side; j++) {
            const size_t at = start + i * row_step + j * column_step;
            line[j] = !(inside >> j & 1) ? (cm_vec){0}
                      : how == PLAIN     ? cm_load(reader->data + at)
                      : how == PAIRED    ? cm_read_pair(reader, at)
                                         : cm_read(reader, at);
        }
        (skipped ? outputs_to_points : inputs_to_points)(line, across[i]);
    }
    const size_t stride = unforeseen(cm_winograd_point_stride(v->channels));
    const uint64_t wanted = regular ? all_points : v->points;
    CM_UNROLL
    for (int j = 0; j < CM_SPAN; j++) {
        CM_UNROLL
        for (int i = 0; i < side; i++)
            line[i] = across[i][j];
        (skipped ? outputs_to_points : inputs_to_points)(line, result);
        CM_UNROLL
        for (int i = 0; i < CM_SPAN; i++)
            if (wanted >> (i * CM_SPAN + j) & 1)
                cm_store(points + (i * CM_SPAN + j) * stride, result[i]);
    }
}

CM_INLINE void gather(const cm_source *source, const view *v, const tile *tiles, size_t count,
                      float *points, const int side, const reading how)
{
    for (size_t t = 0; t < count; t++) {
        for (size_t channel = 0; channel < v->channels; channel += CM_LANES) {
            const cm_reader reader = cm_open_source(source, channel);
            float *to = points + t * v->channels + channel;
            if (v->is_regular)
                gather_square(&reader, v, &tiles[t], to, side, how, true);
            else
                gather_square(&reader, v, &tiles[t], to, side, how, false);
        }
    }
}

static __attribute__((noinline)) void gather_windows(const cm_source *source, const view *v,
                                                     const tile *tiles, size_t count, float *points)
{
    if (source->other)
        gather(source, v, tiles, count, points, CM_SPAN, PAIRED);
    else if (source->scale || source->rectified)
        gather(source, v, tiles, count, points, CM_SPAN, SCALED);
    else
        gather(source, v, tiles, count, points, CM_SPAN, PLAIN);
}

static __attribute__((noinline)) void gather_tiles(const cm_source *source, const view *v,
                                                   const tile *tiles, size_t count, float *points)
{
    gather(source, v, tiles, count, points, CM_TILE, SCALED);
}

CM_INLINE void scatter_tile(const float *points, uint64_t present, const view *v, const tile *t,
                            cm_writer *writer, const bool regular)
{
    const size_t stride = unforeseen(cm_winograd_point_stride(v->channels));
    cm_vec down[CM_TILE][CM_SPAN], line[CM_SPAN], result[CM_TILE];
    CM_UNROLL
    for (int j = 0; j < CM_SPAN; j++) {
        CM_UNROLL
        for (int i = 0; i < CM_SPAN; i++) {
            const int point = i * CM_SPAN + j;
            line[i] = present >> point & 1 ? cm_load(points + point * stride) : (cm_vec){0};
        }
        points_to_outputs(line, result);
        CM_UNROLL
        for (int i = 0; i < CM_TILE; i++)
            down[i][j] = result[i];
    }
    const size_t corner = corner_of(v, t), column_step = unforeseen(v->column_step),
                 row_step = unforeseen(v->row_step);
    const unsigned rows = (regular ? tile_inside : t->rows) >> 1;
    const unsigned columns = (regular ? tile_inside : t->columns) >> 1;
    for (int i = 0; i < CM_TILE && rows >> i & 1; i++) {
        points_to_outputs(down[i], result);
        CM_UNROLL
        for (int j = 0; j < CM_TILE; j++)
            if (columns >> j & 1)
                cm_write(writer, corner + i * row_step + j * column_step, result[j]);
    }
}

static __attribute__((noinline)) void scatter_tiles(const float *points, const view *v,
                                                    const tile *tiles, size_t count, size_t used,
                                                    const cm_sink *sink)
{
    for (size_t t = 0; t < count; t++) {
        for (size_t channel = 0; channel < v->channels; channel += CM_LANES) {
            cm_writer writer = cm_open_sink(sink, channel);
            const float *from = points + t * v->channels + channel;
            if (v->is_regular && channel < used)
                scatter_tile(from, all_points, v, &tiles[t], &writer, true);
            else // padding has no products, and gets zeros
                scatter_tile(from, channel < used ? v->points : 0, v, &tiles[t], &writer, false);
            cm_close_sink(&writer, v->channels);
        }
    }
}

// A block of tiles on its way through the phases.
typedef struct {
    const cm_winograd_job *job;
    size_t count;
    bool is_first;
    float *inputs, *outputs, *layer_inputs; // each is points x tiles x channels
    size_t matrix_offset;                   // of the next point's weights
    uint64_t summed;                        // points of `outputs` that hold something
    cm_prefetch prefetch;
} block;

static void multiply_points(block *b, uint64_t points)
{
    const cm_winograd_job *job = b->job;
    const size_t inputs = job->shape.inputs, outputs = job->shape.outputs;
    cm_product gradient = {.m = outputs,
                           .n = inputs,
                           .k = b->count,
                           .a_stride = outputs,
                           .a_transposed = true,
                           .b_stride = inputs,
                           .c_stride = outputs,
                           .c_in_panels = true,
                           .accumulate = !b->is_first,
                           .prefetch = &b->prefetch};
    cm_product output = {.m = b->count,
                         .n = cm_round_up(job->used_outputs, CM_LANES),
                         .k = job->used_inputs,
                         .a_stride = inputs,
                         .b_stride = inputs,
                         .b_layout = job->layout,
                         .c_stride = outputs,
                         .prefetch = &b->prefetch};
    for (uint64_t left = points; left; left &= left - 1, b->matrix_offset += inputs * outputs) {
        const size_t point = (size_t)__builtin_ctzll(left);
        const size_t out = point * cm_winograd_point_stride(outputs);
        output.a = gradient.b = b->inputs + point * cm_winograd_point_stride(inputs);
        if (job->weight_gradient) {
            gradient.a = b->layer_inputs + out;
            gradient.c = job->weight_gradient + b->matrix_offset;
            cm_kernel(cm_gemm)(&gradient);
        }
        if (job->sink.data) {
            output.b = job->weights + b->matrix_offset;
            output.c = b->outputs + out;
            output.accumulate = b->summed >> point & 1;
            cm_kernel(cm_gemm)(&output);
        }
    }
    b->summed |= points;
}

// Tiles jump between rows, which the processor's own prefetching cannot follow. So each block's
// products fetch the next block's share of every tensor, a row of tiles further on.
static void plan_prefetch(block *b, size_t first)
{
    const cm_winograd_job *job = b->job;
    const cm_convolution *shape = &job->shape;
    const size_t across = cm_divide_up(shape->width, CM_TILE), tiles = cm_winograd_tiles(shape, 1);
    const size_t begin = first + b->count + across + across / 4;
    const size_t end = CM_MIN(begin + CM_TILE_BLOCK, job->tiles.end);
    const float *const tensors[] = {job->sink.data,    job->sink.addend.data, job->sink.gate.data,
                                    job->sink.partner, job->layer_input.data, job->source.other,
                                    job->source.data};
    size_t lines = 0;
    for (size_t i = 0; i < CM_COUNT(tensors) && begin < end; i++) {
        bool is_new = tensors[i];
        for (size_t earlier = 0; earlier < i; earlier++)
            is_new &= tensors[i] != tensors[earlier];
        if (!is_new)
            continue;
        const bool is_input = i + 2 >= CM_COUNT(tensors);
        const size_t phases = is_input != shape->transposed ? (size_t)cm_winograd_phases(shape) : 1;
        const size_t frame = shape->height * shape->width * phases *
                             (is_input ? shape->inputs : shape->outputs) * sizeof(float) / CM_LINE;
        b->prefetch.runs[b->prefetch.count].next =
            (const char *)tensors[i] + frame * begin / tiles * CM_LINE;
        lines += b->prefetch.runs[b->prefetch.count++].lines =
            frame * end / tiles - frame * begin / tiles;
    }
    const size_t products = (job->sink.data != NULL) + (job->weight_gradient != NULL);
    b->prefetch.pace = (lines << 16) / CM_MAX(products * b->count * cm_winograd_size(shape), 1);
}

static void convolve_block(const cm_winograd_job *job, size_t first, size_t count)
{
    const cm_convolution *shape = &job->shape;
    const bool shrinks = shape->stride == 2 && !shape->transposed;
    const bool grows = shape->stride == 2 && shape->transposed;
    const int phases = cm_winograd_phases(shape);
    uint64_t points[4], any_points = 0;
    for (int phase = 0; phase < phases; phase++)
        any_points |= points[phase] = cm_winograd_points(shape, phase);
    tile tiles[CM_TILE_BLOCK];
    locate_tiles(shape, first, count, tiles);

    block b = {
        .job = job, .count = count, .is_first = first == job->tiles.begin, .inputs = job->scratch};
    b.outputs = b.inputs + CM_POINTS * cm_winograd_point_stride(shape->inputs);
    // Unless later phases need them, a point's layer inputs give way to its outputs.
    b.layer_inputs =
        b.outputs + (shrinks ? CM_POINTS * cm_winograd_point_stride(shape->outputs) : 0);

    plan_prefetch(&b, first);
    for (int phase = 0; phase < phases; phase++) {
        const view in =
            view_phase(shape, shape->inputs, shrinks, phase, shrinks ? points[phase] : any_points);
        const view out =
            view_phase(shape, shape->outputs, grows, phase, grows ? points[phase] : any_points);
        if ((shrinks || phase == 0) && in.points)
            gather_windows(&job->source, &in, tiles, count, b.inputs);
        if ((grows || phase == 0) && out.points && job->weight_gradient)
            gather_tiles(&job->layer_input, &out, tiles, count, b.layer_inputs);
        multiply_points(&b, points[phase]);
        if ((grows || phase == phases - 1) && job->sink.data) {
            scatter_tiles(b.outputs, &out, tiles, count, job->used_outputs, &job->sink);
            b.summed = 0;
        }
    }
}

void cm_kernel(cm_winograd)(const cm_winograd_job *job)
{
    for (size_t first = job->tiles.begin; first < job->tiles.end; first += CM_TILE_BLOCK)
        convolve_block(job, first, CM_MIN(job->tiles.end - first, CM_TILE_BLOCK));
}
