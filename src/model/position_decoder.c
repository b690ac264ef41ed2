#include "model/position_decoder.h"

#include "core/config.h"
#include "core/random.h"
#include "model/trainer.h"
#include "nn/layers.h"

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
    cogmap_trainer trainer;
    cm_graph graph;
    cm_value *input, *target, *output;
    const cm_latent_grids *training;
    const double *answers;
    scaling inputs, targets;
    cm_random random;
    size_t *order, taken; // the present epoch's frames, and how many of them have been used
} decoder;

static void build_graph(decoder *d, const cm_latent_grids *shape, size_t outputs)
{
    cm_graph *g = &d->graph;
    g->arena = &d->trainer.object.arena;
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

static void load_input(void *argument, size_t place, size_t worker)
{
    (void)worker;
    const load_job *job = argument;
    const cm_frame_shape shape = cm_value_shape(job->d->input);
    const scaling s = job->d->inputs;
    const size_t frame = job->frames ? job->frames[place] : job->first + place;
    const float *from = job->grids->values + frame * shape.pixels * shape.channels;
    float *to = cm_pass_frame(job->pass, job->d->input, place);
    for (size_t pixel = 0; pixel < shape.pixels;
         pixel++, from += shape.channels, to += shape.stride)
        for (size_t c = 0; c < shape.channels; c++)
            to[c] = (float)((from[c] - s.mean[c]) * s.scale[c]);
}

// It is never resumed or shared, so it can shuffle its epochs.
static void learn(cogmap_trainer *trainer, cm_range numbers)
{
    decoder *d = (decoder *)trainer;
    cm_pass *pass = &trainer->pass;
    const size_t batch = numbers.end - numbers.begin, outputs = d->target->channels;
    if (d->taken + batch > d->training->frames) {
        cm_random_permutation(&d->random, d->order, d->training->frames);
        d->taken = 0;
    }
    const size_t *frames = d->order + d->taken;
    d->taken += batch;
    cm_pass_each(pass, batch, load_input, &(load_job){d, pass, d->training, .frames = frames});
    float *to = cm_pass_data(pass, d->target);
    for (size_t place = 0; place < batch; place++)
        for (size_t c = 0; c < outputs; c++)
            *to++ = (float)((d->answers[frames[place] * outputs + c] - d->targets.mean[c]) *
                            d->targets.scale[c]);
    cm_pass_learn(pass);
}

static const cm_trainer_kind kind = {&cm_decoder_options, .learn = learn};

static cogmap_status fit(decoder *d, cogmap_context *context, const cogmap_config *config,
                         size_t outputs, cogmap_error *error)
{
    cogmap_trainer *trainer = &d->trainer;
    cm_arena *arena = &trainer->object.arena;
    decoder_params params;
    cm_config_read(config, NULL, &cm_decoder_options, &params);
    const size_t frames = d->training->frames, channels = d->training->channels;
    const size_t batch = CM_MIN((size_t)params.batch, frames);
    build_graph(d, d->training, outputs);
    d->inputs = (scaling){CM_NEW(arena, double, channels), CM_NEW(arena, double, channels)};
    d->targets = (scaling){CM_NEW(arena, double, outputs), CM_NEW(arena, double, outputs)};
    d->order = CM_NEW(arena, size_t, frames);
    trainer->seed = cm_config_seed(config);
    trainer->params = cm_train_single_frames((int64_t)batch, 0, 0.01);
    trainer->params.schedule = CM_CONSTANT_RATE;
    CM_TRY(cm_trainer_start(trainer, context, &d->graph, NULL, 0, error));
    measure(d, d->training, d->answers);
    d->random = cm_random_seeded(trainer->seed, "decoder", 0);
    for (const stage *s = schedules[params.schedule], *end = s + 2; s < end; s++) {
        const size_t epochs = params.epochs ? (size_t)params.epochs : s->epochs;
        trainer->total_updates += (int64_t)(epochs ? epochs * (frames / batch) : s->updates);
        trainer->params.learning_rate = s->rate;
        d->taken = frames;
        const cogmap_status status = cogmap_trainer_run(trainer, error);
        if (status == COGMAP_ERROR_NUMERIC)
            return CM_FAIL(error, COGMAP_ERROR_NUMERIC,
                           "the position decoder diverged, or its inputs are not finite");
        CM_TRY(status);
    }
    return COGMAP_OK;
}

cogmap_status cm_decode_positions(cogmap_context *context, const cogmap_config *config,
                                  const cm_latent_grids *training, const double *targets,
                                  size_t outputs, const cm_latent_grids *test, double *predicted,
                                  cogmap_error *error)
{
    if (!training->frames)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the position decoder has no frames to learn from");
    CM_OWNED decoder *d = cm_object_create(sizeof *d, NULL);
    if (!d)
        return CM_OUT_OF_MEMORY(error);
    d->trainer.kind = &kind;
    d->training = training;
    d->answers = targets;
    CM_TRY(fit(d, context, config, outputs, error));
    CM_OWNED cm_packed *packed = NULL;
    CM_TRY(cm_pack(&d->graph, context, d->trainer.optimizer.weights, &packed, error));
    cm_pass pass = d->trainer.pass;
    pass.packed = packed;
    CM_TRY(cm_pass_plan(&pass, &d->trainer.object.arena, error));
    for (size_t first = 0; first < test->frames; first += pass.capacity) {
        CM_TRY(cm_check_cancelled(pass.context, error));
        pass.frames = CM_MIN(pass.capacity, test->frames - first);
        cm_pass_each(&pass, pass.frames, load_input, &(load_job){d, &pass, test, .first = first});
        cm_pass_forward(&pass, 0, d->graph.layer_count);
        const float *output = cm_pass_data(&pass, d->output);
        for (size_t place = 0; place < pass.frames; place++, output += d->output->stride)
            for (size_t c = 0; c < d->output->channels; c++)
                *predicted++ = output[c] / d->targets.scale[c] + d->targets.mean[c];
    }
    return COGMAP_OK;
}
