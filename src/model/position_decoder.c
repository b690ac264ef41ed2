#include "model/position_decoder.h"

#include "core/config.h"
#include "core/random.h"
#include "nn/layers.h"
#include "nn/optimizer.h"
#include "nn/parameters.h"
#include "nn/pass.h"

typedef struct {
    int schedule;
    int64_t epochs, batch;
} decoder_params;

static const cm_option decoder_rows[] = {
    CM_CHOICE_OPTION(decoder_params, schedule, "short", "short|paper",
                     "The position decoder's two stages of AdamW: rates of 3e-3 and 3e-4 for 2,000 "
                     "and 700 updates, or the paper's 1e-4 and 1e-5 for 1,000 epochs each."),
    CM_INT_OPTION(decoder_params, epochs, 0, 0, 1e6,
                  "Epochs in each of the two stages. 0 leaves it to the schedule."),
    CM_INT_OPTION(decoder_params, batch, 128, 1, 65536,
                  "Frames in each update of the position decoder."),
};
const cm_option_table cm_decoder_options = CM_OPTION_TABLE("decoder", decoder_rows);

typedef struct {
    double rate;
    size_t epochs, updates; // one of them
} stage;

static const stage schedules[][2] = {
    {{3e-3, .updates = 2000}, {3e-4, .updates = 700}},
    {{1e-4, .epochs = 1000}, {1e-5, .epochs = 1000}},
};

// Each column's mean, and what to multiply by for a variance of 1.
typedef struct {
    double *mean, *scale;
} scaling;

typedef struct {
    cm_arena arena;
    cogmap_context *context;
    cm_graph graph;
    cm_value *input, *target, *output;
    cm_optimizer optimizer;
    scaling inputs, targets;
    size_t batch;
} decoder;

static void build_graph(decoder *d, const cm_latent_grids *shape, size_t outputs)
{
    cm_graph *g = &d->graph;
    g->arena = &d->arena;
    d->input = cm_graph_input(g, shape->height, shape->width, shape->channels);
    d->target = cm_graph_plain_input(g, 1, 1, outputs);
    const bool is_grid = shape->height > 1 && shape->width > 1;
    cm_value *x = cm_add_convolution(g, d->input,
                                     (cm_convolution_spec){"conv", 256, .kernel = is_grid ? 3 : 1,
                                                           .biased = true, .rectified = true});
    if (is_grid)
        x = cm_add_max_pool(g, x, 2);
    x = cm_add_convolution(
        g, x, (cm_convolution_spec){"hidden", 64, .flat = true, .biased = true, .rectified = true});
    d->output =
        cm_add_convolution(g, x,
                           (cm_convolution_spec){"output", outputs, .flat = true, .biased = true,
                                                 .loss = CM_SQUARED_ERROR, .target = d->target});
}

// `scale` holds the sum of squared deviations until the rows are all in (Welford's method).
static void add_sample(scaling s, size_t row, size_t column, double value)
{
    const double step = value - s.mean[column];
    s.mean[column] += step / (double)(row + 1);
    s.scale[column] += step * (value - s.mean[column]);
}

// A column that barely varies is not blown up: a rare unit would then swamp the others.
static void finish_scaling(scaling s, size_t rows, size_t columns, double least_share)
{
    double mean_variance = 0;
    for (size_t c = 0; c < columns; c++)
        mean_variance += s.scale[c] / (double)(rows * columns);
    for (size_t c = 0; c < columns; c++) {
        const double variance = fmax(s.scale[c] / (double)rows, least_share * mean_variance);
        s.scale[c] = variance > 0 ? 1 / sqrt(variance) : 1;
    }
}

static void measure(decoder *d, const cm_latent_grids *training, const double *targets)
{
    const size_t rows = training->frames * training->height * training->width;
    const size_t channels = training->channels, outputs = d->target->channels;
    for (size_t row = 0; row < rows; row++)
        for (size_t c = 0; c < channels; c++)
            add_sample(d->inputs, row, c, training->values[row * channels + c]);
    for (size_t row = 0; row < training->frames; row++)
        for (size_t c = 0; c < outputs; c++)
            add_sample(d->targets, row, c, targets[row * outputs + c]);
    finish_scaling(d->inputs, rows, channels, 0.01);
    finish_scaling(d->targets, training->frames, outputs, 1);
}

typedef struct {
    const decoder *d;
    cm_pass *pass;
    const cm_latent_grids *grids;
    const size_t *frames; // NULL for those from `first` on
    size_t first;
} load_job;

static void load_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const load_job *job = argument;
    const cm_frame_shape shape = cm_value_shape(job->d->input);
    const scaling s = job->d->inputs;
    const cm_range places = cm_share(job->pass->frames, part, job->pass->parts);
    for (size_t place = places.begin; place < places.end; place++) {
        const size_t frame = job->frames ? job->frames[place] : job->first + place;
        const float *from = job->grids->values + frame * shape.pixels * shape.channels;
        float *to = cm_pass_data(job->pass, job->d->input) + place * shape.pixels * shape.stride;
        for (size_t pixel = 0; pixel < shape.pixels;
             pixel++, from += shape.channels, to += shape.stride)
            for (size_t c = 0; c < shape.channels; c++)
                to[c] = (float)((from[c] - s.mean[c]) * s.scale[c]);
    }
}

static cm_pass pass_of(const decoder *d)
{
    return (cm_pass){.graph = &d->graph,
                     .context = d->context,
                     .isa = d->context->isa,
                     .capacity = d->batch,
                     .frames = d->batch,
                     .loss_weight = 1};
}

static void load_targets(const decoder *d, const cm_pass *pass, const double *targets,
                         const size_t *frames)
{
    const size_t outputs = d->target->channels;
    float *to = cm_pass_data(pass, d->target);
    for (size_t place = 0; place < d->batch; place++)
        for (size_t c = 0; c < outputs; c++)
            *to++ = (float)((targets[frames[place] * outputs + c] - d->targets.mean[c]) *
                            d->targets.scale[c]);
}

static cogmap_status fit(decoder *d, const decoder_params *params, uint64_t seed,
                         const cm_latent_grids *training, const double *targets,
                         cogmap_error *error)
{
    cm_pass pass = pass_of(d);
    pass.weights = d->optimizer.weights;
    pass.gradients = d->optimizer.gradients;
    size_t *order = CM_NEW(&d->arena, size_t, training->frames);
    CM_TRY(cm_pass_plan(&pass, &d->arena, error));
    cm_random random = cm_random_seeded(seed, "decoder", 0);
    const size_t batches = training->frames / d->batch;
    for (size_t i = 0; i < 2; i++) {
        const stage *s = &schedules[params->schedule][i];
        const size_t epochs = params->epochs ? (size_t)params->epochs : s->epochs;
        for (size_t update = 0; update < (epochs ? epochs * batches : s->updates); update++) {
            CM_TRY(cm_check_cancelled(d->context, error));
            if (update % batches == 0)
                cm_random_permutation(&random, order, training->frames);
            const size_t *frames = order + update % batches * d->batch;
            cm_pass_each_part(&pass, load_part, &(load_job){d, &pass, training, .frames = frames});
            load_targets(d, &pass, targets, frames);
            cm_pass_learn(&pass);
            if (!cm_optimizer_step(&d->optimizer, s->rate))
                return CM_FAIL(error, COGMAP_ERROR_NUMERIC,
                               "the position decoder diverged, or its inputs are not finite");
        }
    }
    return COGMAP_OK;
}

static cogmap_status answer(decoder *d, const cm_packed *packed, const cm_latent_grids *test,
                            double *predicted, cogmap_error *error)
{
    cm_pass pass = pass_of(d);
    pass.packed = packed;
    CM_TRY(cm_pass_plan(&pass, &d->arena, error));
    for (size_t first = 0; first < test->frames; first += d->batch) {
        CM_TRY(cm_check_cancelled(d->context, error));
        pass.frames = CM_MIN(d->batch, test->frames - first);
        cm_pass_each_part(&pass, load_part, &(load_job){d, &pass, test, .first = first});
        cm_pass_forward(&pass, 0, d->graph.layer_count);
        const float *output = cm_pass_data(&pass, d->output);
        for (size_t place = 0; place < pass.frames; place++, output += d->output->stride)
            for (size_t c = 0; c < d->output->channels; c++)
                *predicted++ = output[c] / d->targets.scale[c] + d->targets.mean[c];
    }
    return COGMAP_OK;
}

static cogmap_status learn(decoder *d, const cogmap_config *config, const cm_latent_grids *training,
                           const double *targets, size_t outputs, cogmap_error *error)
{
    decoder_params params;
    cm_config_read(config, NULL, &cm_decoder_options, &params);
    d->batch = CM_MIN((size_t)params.batch, training->frames);
    build_graph(d, training, outputs);
    cm_arena *arena = &d->arena;
    d->inputs = (scaling){CM_NEW(arena, double, training->channels),
                          CM_NEW(arena, double, training->channels)};
    d->targets = (scaling){CM_NEW(arena, double, outputs), CM_NEW(arena, double, outputs)};
    d->optimizer = (cm_optimizer){
        &d->graph, d->context, CM_ADAMW,
        0.9,       0.01,       .weights = CM_NEW(arena, float, d->graph.weight_count)};
    CM_TRY(cm_optimizer_start(&d->optimizer, arena, error));
    cm_graph_initialize(&d->graph, cm_config_seed(config), d->optimizer.weights);
    measure(d, training, targets);
    return fit(d, &params, cm_config_seed(config), training, targets, error);
}

cogmap_status cm_decode_positions(cogmap_context *context, const cogmap_config *config,
                                  const cm_latent_grids *training, const double *targets,
                                  size_t outputs, const cm_latent_grids *test, double *predicted,
                                  cogmap_error *error)
{
    if (!training->frames)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the position decoder has no frames to learn from");
    decoder d = {.context = context};
    cm_packed *packed = NULL;
    cogmap_status status = learn(&d, config, training, targets, outputs, error);
    if (status == COGMAP_OK)
        status = cm_pack(&d.graph, context->isa, d.optimizer.weights, &packed, error);
    if (status == COGMAP_OK)
        status = answer(&d, packed, test, predicted, error);
    cm_release(packed);
    cm_arena_free(&d.arena);
    return status;
}
