// The mapper: frames give evidence of place, odometry carries that evidence along, and the latent
// must both draw the view from elsewhere and keep the distances that odometry measured.
#include "model/batch.h"

enum {
    PICTURE_SIDE = 16,
    STRETCHES = 2
};

// Beside a weight of 1 for the picture's error. Lengths are in map scales.
static const float displacement_weight = 15, distance_weight = 10;
static const float overlap_width = 0.38F;

// A training sequence leaps, so the length of its path means nothing: its frames count alike.
static const float training_renewal = 1.F / 32;

#define LINEAR(graph, input, ...) \
    cm_add_convolution(graph, input, (cm_convolution_spec){__VA_ARGS__, .flat = true})

static cm_value *add_vision(cm_graph *g, cm_value *x, size_t width)
{
    for (size_t i = 0; i < 3; i++) {
        const char *name = cm_graph_numbered(g, "vision", i);
        x = cm_add_convolution(
            g, x,
            (cm_convolution_spec){cm_graph_name(g, name, "conv"), i ? 2 * width : width,
                                  .kernel = 4, .stride = 2, .norm = cm_graph_name(g, name, "norm"),
                                  .rectified = true});
    }
    return cm_add_layer_norm(g, LINEAR(g, x, "features", 8 * width, .biased = true));
}

static cm_value *add_state(cm_graph *g, const cm_network *network, const cm_model_params *params)
{
    const size_t width = (size_t)params->width;
    cm_value *features = params->blind ? NULL : add_vision(g, network->frames, width);
    cm_value *x = LINEAR(g, network->motion.heading, "heading", 8 * width, .addend = features,
                         .rectified = true);
    x = LINEAR(g, x, "view", 8 * width, .biased = true, .rectified = true);
    cm_integrator_spec integrator = {.renewal = network->motion.renewal, .stretches = STRETCHES};
    integrator.evidence = LINEAR(g, x, "evidence", 2 * width, .biased = true);
    integrator.trust = LINEAR(g, x, "trust", 2 * width, .biased = true);
    integrator.moves = LINEAR(g, network->motion.step, "moves", 2 * width);
    return cm_add_integrator(g, integrator);
}

// Without the norm, up to a fifth of the units fall silent for good.
static cm_value *add_latent(cm_graph *g, cm_value *state, size_t width)
{
    cm_value *x = LINEAR(g, state, "hidden", 16 * width, .biased = true, .rectified = true);
    x = LINEAR(g, cm_add_layer_norm(g, x), "units", 8 * width, .biased = true, .rectified = true);
    return cm_add_unit_length(g, x);
}

static cm_value *add_decoder(cm_graph *g, const cm_network *network, size_t width)
{
    cm_value *question = LINEAR(g, network->motion.question, "question", 8 * width);
    cm_value *x = LINEAR(g, network->latent, "decoder.0", 8 * width, .biased = true,
                         .addend = question, .rectified = true);
    x = LINEAR(g, x, "decoder.1", 8 * width, .biased = true, .rectified = true);
    return LINEAR(g, x, "head", cm_value_size(network->target), .biased = true,
                  .loss = CM_SQUARED_ERROR, .target = network->target);
}

static void add_geometry(cm_graph *g, const cm_network *network, cm_value *state, float weight)
{
    cm_value *track = network->motion.track, *coordinates = LINEAR(g, state, "coordinates", 2);
    cm_add_displacement_loss(
        g, (cm_pair_loss_spec){coordinates, track, .weight = weight * displacement_weight});
    cm_add_distance_loss(
        g, (cm_pair_loss_spec){network->latent, track, weight * distance_weight, overlap_width});
}

static cogmap_status build(const cm_model_params *params, size_t height, size_t width,
                           cm_network *network, cogmap_error *error)
{
    if (height % 8 || width % 8)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "camera.size is %zu x %zu; this model.preset needs multiples of 8", height,
                       width);
    cm_graph *g = &network->graph;
    network->frames = cm_graph_plain_input(g, height, width, 3);
    network->target = cm_graph_plain_input(g, PICTURE_SIDE, PICTURE_SIDE, 3);
    network->motion.step = cm_graph_input(g, 1, 1, 2);
    network->motion.heading = cm_graph_input(g, 1, 1, 2);
    network->motion.question = cm_graph_input(g, 1, 1, 4);
    network->motion.track = cm_graph_plain_input(g, 1, 1, 2);
    network->motion.renewal = cm_graph_plain_input(g, 1, 1, 1);
    network->motion.memory = params->memory;
    CM_TRY(cm_arena_check(g->arena, error));

    cm_value *state = add_state(g, network, params);
    network->latent = add_latent(g, state, (size_t)params->width);
    network->encoder_layers = g->layer_count;
    network->prediction = add_decoder(g, network, (size_t)params->width);
    if (params->geometry > 0)
        add_geometry(g, network, state, (float)params->geometry);
    CM_TRY(cm_arena_check(g->arena, error));

    // A stream may be asked for its prediction more than once.
    state->is_kept = network->latent->is_kept = true;
    network->pixel_stride = 3;
    network->lead = 1;
    return COGMAP_OK;
}

// A random frame of the episode, within reach of `frame`.
static size_t draw_nearby(cm_sequence *sequence, size_t frame)
{
    const size_t reach = sequence->sampler->track.reach;
    const size_t low = CM_MAX(frame, sequence->episode.begin + reach) - reach;
    const size_t end = CM_MIN(frame + reach + 1, sequence->episode.end);
    return low + cm_random_below(&sequence->random, end - low);
}

static void load_frame(cm_sequence *sequence, size_t i, size_t before, size_t frame)
{
    const cm_sampler *sampler = sequence->sampler;
    const cm_network *network = sampler->network;
    const cm_motion_inputs *inputs = &network->motion;
    const double scale = sequence->calibration->scale;
    const size_t asked = draw_nearby(sequence, frame);
    cm_sequence_load_frame(sequence, network->frames, i, frame);
    cm_sequence_load_frame(sequence, network->target, i, asked);

    const cm_move step = cm_track_move(&sampler->track, sampler->dataset, before, frame);
    cm_write_displacement(step, scale, cm_sequence_input(sequence, inputs->step, i));
    cm_write_heading(step, cm_sequence_input(sequence, inputs->heading, i));
    *cm_sequence_input(sequence, inputs->renewal, i) = training_renewal;
    const cm_move question = cm_track_move(&sampler->track, sampler->dataset, frame, asked);
    cm_write_displacement(question, scale, cm_sequence_input(sequence, inputs->question, i));
    cm_write_heading(question, cm_sequence_input(sequence, inputs->question, i) + 2);
    cm_write_displacement(cm_track_move(&sampler->track, sampler->dataset, sequence->first, frame),
                          scale, cm_sequence_input(sequence, inputs->track, i));
}

// Neighbouring frames say much the same, so a sequence leaps about within reach of one frame. Its
// stretches share no state, so adding up steps cannot relate them: the network has to recognise
// where each one is.
static void load(cm_sequence *sequence)
{
    const size_t length = sequence->sampler->length, middle = sequence->first + length / 2;
    for (size_t i = 0, before = middle; i < length; i++) {
        const size_t frame = draw_nearby(sequence, middle);
        load_frame(sequence, i, before, frame);
        before = frame;
    }
}

static const char *const foreign_options[] = {
    "model.kind",  "model.blocks",        "model.attention_layers",
    "model.heads", "model.position_code", NULL};

const cm_family cm_mapper_family = {foreign_options,     .shortest_sequence = 2 * STRETCHES,
                                    .uses_motion = true, .compares_frames = true,
                                    .build = build,      .load = load};
