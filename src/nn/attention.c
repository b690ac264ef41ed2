// In training a frame attends to its own sequence. At inference it attends to a sliding window,
// whose keys and values wait in two rings.
#include <string.h>

#include "nn/each_frame.h"
#include "nn/layers.h"

enum {
    QUERIES,
    KEYS,
    VALUES
};

typedef struct {
    cm_layer layer;
    size_t heads;
    bool position_code;
} attention;

static size_t heads_of(const cm_frame_job *job)
{
    return ((const attention *)job->layer)->heads;
}

static size_t ring_frames(const cm_pass *pass)
{
    return pass->capacity + pass->window - 1;
}

// A part's scratch is a frame, a row of channels for each lag, and a pointer for each lag.
static size_t part_size(const cm_layer *layer, const cm_pass *pass)
{
    return cm_value_size(layer->output) + pass->window * layer->output->stride +
           cm_padded(2 * pass->window);
}

// Saved are two tables of frames x lags x heads: the probabilities, and the scores' gradients.
static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    return (cm_needs){
        .saved = 2 * pass->capacity * pass->window * ((const attention *)layer)->heads,
        .state = cm_pass_trains(pass) ? 0 : 2 * ring_frames(pass) * cm_value_size(layer->output),
        .scratch = pass->parts * part_size(layer, pass),
    };
}

static float *probabilities(const cm_frame_job *job, size_t frame, size_t lag)
{
    return job->pass->saved[job->layer->index] + (frame * job->pass->window + lag) * heads_of(job);
}

static float *score_gradients(const cm_frame_job *job, size_t frame, size_t lag)
{
    return probabilities(job, job->pass->capacity + frame, lag);
}

static size_t visible_frames(const cm_pass *pass, size_t frame)
{
    return cm_pass_trains(pass) ? frame % pass->window + 1
                                : CM_MIN(pass->history + frame + 1, pass->window);
}

static float *earlier(const cm_frame_job *job, size_t input, size_t frame, size_t lag)
{
    const cm_pass *pass = job->pass;
    if (cm_pass_trains(pass))
        return cm_pass_frame(job->pass, job->layer->inputs[input], frame - lag);
    const size_t place =
        (input - KEYS) * ring_frames(pass) + (pass->history + frame - lag) % ring_frames(pass);
    return pass->state[job->layer->index] + place * cm_value_size(job->layer->output);
}

// A weighted sum of frames, with a weight for each head, built up in a part's scratch.
typedef struct {
    const cm_frame_job *job;
    cm_frame_shape shape;
    size_t head_size, count;
    float *result, *weights;
    const float **frames;
} mixer;

static mixer open_mixer(const cm_frame_job *job, size_t part)
{
    const cm_value *output = job->layer->output;
    float *result = job->pass->scratch + part * part_size(job->layer, job->pass);
    float *weights = result + cm_value_size(output);
    return (mixer){job,
                   cm_value_shape(output),
                   output->channels / heads_of(job),
                   0,
                   result,
                   weights,
                   (const float **)(weights + job->pass->window * output->stride)};
}

static void add_to_mix(mixer *m, const float *frame, const float *head_weights)
{
    float *weights = m->weights + m->count * m->shape.stride;
    m->frames[m->count++] = frame;
    for (size_t c = 0; c < m->shape.channels; c += m->head_size, head_weights++)
        for (size_t i = 0; i < m->head_size; i++)
            weights[c + i] = *head_weights;
    for (size_t c = m->shape.channels; c < m->shape.stride; c++)
        weights[c] = 0;
}

static const float *finish_mix(mixer *m)
{
    cm_dispatch(m->job->pass->isa, cm_channel_mix)(&m->shape, m->frames, m->weights, m->count,
                                                   m->result);
    m->count = 0;
    return m->result;
}

// Each head's dot product of two frames, over the square root of its length.
static void head_dots(const mixer *m, const float *a, const float *b, float *dots)
{
    const float scale = 1 / sqrtf((float)(m->shape.pixels * m->head_size));
    cm_dispatch(m->job->pass->isa, cm_channel_dots)(&m->shape, a, b, m->result);
    for (size_t c = 0; c < m->shape.channels; c += m->head_size) {
        float sum = 0;
        for (size_t i = 0; i < m->head_size; i++)
            sum += m->result[c + i];
        *dots++ = sum * scale;
    }
}

static void softmax_over_lags(float *scores, size_t lags, size_t stride, float slope)
{
    float peak = -INFINITY, total = 0;
    for (size_t lag = 0; lag < lags; lag++) {
        scores[lag * stride] -= slope * (float)lag;
        peak = CM_MAX(peak, scores[lag * stride]);
    }
    // Below e^-60 a probability changes nothing, and would soon be a slow subnormal number.
    for (size_t lag = 0; lag < lags; lag++) {
        const float score = scores[lag * stride] - peak;
        total += scores[lag * stride] = score < -60 ? 0 : expf(score);
    }
    for (size_t lag = 0; lag < lags; lag++)
        scores[lag * stride] /= total;
}

static void remember_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    (void)part;
    for (size_t input = KEYS; input <= VALUES; input++)
        memcpy(earlier(job, input, frame, 0),
               cm_pass_frame(job->pass, job->layer->inputs[input], frame),
               cm_value_size(job->layer->output) * sizeof(float));
}

static void attend(const cm_frame_job *job, size_t frame, size_t part)
{
    const attention *self = (const attention *)job->layer;
    const cm_value *output = self->layer.output;
    const size_t lags = visible_frames(job->pass, frame);
    mixer m = open_mixer(job, part);
    for (size_t lag = 0; lag < lags; lag++)
        head_dots(&m, cm_pass_frame(job->pass, self->layer.inputs[QUERIES], frame),
                  earlier(job, KEYS, frame, lag), probabilities(job, frame, lag));
    for (size_t head = 0; head < self->heads; head++) {
        const float slope = self->position_code ? exp2f(-8 * (float)head / (float)self->heads) : 0;
        softmax_over_lags(probabilities(job, frame, 0) + head, lags, self->heads, slope);
    }
    for (size_t lag = 0; lag < lags; lag++)
        add_to_mix(&m, earlier(job, VALUES, frame, lag), probabilities(job, frame, lag));
    const cm_sink sink = {.data = cm_pass_data(job->pass, output),
                          .addend = cm_pass_source(job->pass, self->layer.addend)};
    cm_pass_write(job->pass, output, &sink, part,
                  (cm_range){frame * m.shape.pixels, (frame + 1) * m.shape.pixels}, finish_mix(&m));
}

static void forward(const cm_layer *layer, cm_pass *pass)
{
    if (!cm_pass_trains(pass))
        cm_each_frame(layer, pass, remember_frame);
    cm_each_frame(layer, pass, attend);
}

// The softmax's gradient, times the scores' scale: p (dp - sum(p dp)).
static void differentiate_scores(const cm_frame_job *job, size_t frame, size_t part)
{
    const size_t lags = visible_frames(job->pass, frame), heads = heads_of(job);
    const mixer m = open_mixer(job, part);
    for (size_t lag = 0; lag < lags; lag++)
        head_dots(&m, cm_frame_gradient(job, frame), earlier(job, VALUES, frame, lag),
                  score_gradients(job, frame, lag));
    const float *p = probabilities(job, frame, 0);
    float *gradients = score_gradients(job, frame, 0);
    for (size_t head = 0; head < heads; head++) {
        float expected = 0;
        for (size_t at = head; at < lags * heads; at += heads)
            expected += p[at] * gradients[at];
        for (size_t at = head; at < lags * heads; at += heads)
            gradients[at] = p[at] * (gradients[at] - expected);
    }
}

static void differentiate_inputs(const cm_frame_job *job, size_t frame, size_t part)
{
    const size_t lags = visible_frames(job->pass, frame), leads = job->pass->window - lags + 1;
    mixer m = open_mixer(job, part);
    for (size_t lag = 0; lag < lags; lag++)
        add_to_mix(&m, earlier(job, KEYS, frame, lag), score_gradients(job, frame, lag));
    cm_frame_write_gradient(job, QUERIES, frame, part, finish_mix(&m));
    for (size_t lead = 0; lead < leads; lead++)
        add_to_mix(&m, cm_pass_frame(job->pass, job->layer->inputs[QUERIES], frame + lead),
                   score_gradients(job, frame + lead, lead));
    cm_frame_write_gradient(job, KEYS, frame, part, finish_mix(&m));
    for (size_t lead = 0; lead < leads; lead++)
        add_to_mix(&m, cm_frame_gradient(job, frame + lead),
                   probabilities(job, frame + lead, lead));
    cm_frame_write_gradient(job, VALUES, frame, part, finish_mix(&m));
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    cm_each_frame(layer, pass, differentiate_scores);
    cm_each_frame_backward(layer, pass, differentiate_inputs);
}

static const cm_layer_kind kind = {.needs = needs, .forward = forward, .backward = backward};

cm_value *cm_add_attention(cm_graph *graph, cm_attention_spec spec)
{
    if (graph->arena->failed)
        return NULL;
    const attention self = {
        {&kind, .inputs = {spec.queries, spec.keys, spec.values}, .addend = spec.addend},
        spec.heads,
        spec.position_code};
    return cm_graph_add_layer(graph, &self.layer, sizeof self, spec.values->height,
                              spec.values->width, spec.values->channels);
}
