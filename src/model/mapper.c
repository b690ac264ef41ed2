// The mapper: frames give evidence of place, odometry carries that evidence along, and the latent
// must both draw the view from elsewhere and keep the distances that odometry measured.
#include "model/batch.h"
#include "model/encoder.h"

enum {
    PICTURE_SIDE = 16,
    STRETCHES = 2
};

// Its inputs besides frames are in the compass frame, with lengths in map scales.
enum {
    STEP,     // the displacement since the frame before
    HEADING,  // its cosine and sine
    QUESTION, // the displacement to the frame to draw, and that frame's heading
    TRACK,    // steps summed from the start of a training sequence
    RENEWAL   // the share of what was seen before that this frame replaces
};

// Beside a weight of 1 for the picture's error. Lengths are in map scales.
static const float displacement_weight = 15, distance_weight = 10;
static const float overlap_width = 0.38F;
static const double standing_step = 1e-4;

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
    cm_value *x = LINEAR(g, network->inputs[HEADING], "heading", 8 * width, .addend = features,
                         .rectified = true);
    x = LINEAR(g, x, "view", 8 * width, .biased = true, .rectified = true);
    cm_integrator_spec integrator = {.renewal = network->inputs[RENEWAL], .stretches = STRETCHES};
    integrator.evidence = LINEAR(g, x, "evidence", 2 * width, .biased = true);
    integrator.trust = LINEAR(g, x, "trust", 2 * width, .biased = true);
    integrator.moves = LINEAR(g, network->inputs[STEP], "moves", 2 * width);
    return cm_name_value(cm_add_integrator(g, integrator), "state");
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
    cm_value *question = LINEAR(g, network->inputs[QUESTION], "question", 8 * width);
    cm_value *x = LINEAR(g, network->latent, "decoder.0", 8 * width, .biased = true,
                         .addend = question, .rectified = true);
    x = LINEAR(g, x, "decoder.1", 8 * width, .biased = true, .rectified = true);
    return LINEAR(g, x, "head", cm_value_size(network->target), .biased = true,
                  .loss = CM_SQUARED_ERROR, .target = network->target);
}

static void add_geometry(cm_graph *g, const cm_network *network, cm_value *state, float weight)
{
    cm_value *track = network->inputs[TRACK], *coordinates = LINEAR(g, state, "coordinates", 2);
    cm_add_displacement_loss(
        g, (cm_pair_loss_spec){coordinates, track, .weight = weight * displacement_weight});
    cm_add_distance_loss(g, (cm_pair_loss_spec){network->latent, track, weight * distance_weight,
                                                .width = overlap_width});
}

static cogmap_status build(cm_network *network, cogmap_error *error)
{
    const cm_model_params *params = network->params;
    cm_graph *g = &network->graph;
    network->target = cm_graph_plain_input(g, PICTURE_SIDE, PICTURE_SIDE, 3);
    network->inputs[STEP] = cm_graph_input(g, 1, 1, 2);
    network->inputs[HEADING] = cm_graph_input(g, 1, 1, 2);
    network->inputs[QUESTION] = cm_graph_input(g, 1, 1, 4);
    network->inputs[TRACK] = cm_graph_plain_input(g, 1, 1, 2);
    network->inputs[RENEWAL] = cm_graph_plain_input(g, 1, 1, 1);
    CM_TRY(cm_arena_check(g->arena, error));

    cm_value *state = add_state(g, network, params);
    network->latent = add_latent(g, state, (size_t)params->width);
    network->prediction = add_decoder(g, network, (size_t)params->width);
    if (params->geometry > 0)
        add_geometry(g, network, state, (float)params->geometry);
    CM_TRY(cm_arena_check(g->arena, error));

    // A stream may be asked for its prediction more than once.
    state->is_kept = true;
    network->is_recurrent = true;
    network->pixel_stride = 3;
    network->lead = 1;
    return COGMAP_OK;
}

static cogmap_status measure(cm_sampler *sampler, cm_arena *arena, cogmap_error *error)
{
    return cm_reckon(sampler->dataset, arena, &sampler->path, error);
}

// `at` counts the frames of the pass.
static void load_moves(const cm_network *network, const cm_pass *pass, size_t at, double scale,
                       cm_pose step, cm_pose question)
{
    float *heading = cm_pass_frame(pass, network->inputs[HEADING], at);
    float *asked = cm_pass_frame(pass, network->inputs[QUESTION], at);
    cm_write_displacement(step, scale, cm_pass_frame(pass, network->inputs[STEP], at));
    cm_write_displacement(question, scale, asked);
    heading[0] = (float)cos(step.yaw), heading[1] = (float)sin(step.yaw);
    asked[2] = (float)cos(question.yaw), asked[3] = (float)sin(question.yaw);
}

// The question is what the same move would show if it were made again. The past fades with the
// ground covered, whatever the speed, so a pause counts for little.
static void load_motion(const cm_encoder *encoder, cm_pose move, size_t place)
{
    const cm_network *network = encoder->network;
    const double scale = encoder->calibration.scale;
    load_moves(network, &encoder->pass, place, scale, move, move);
    *cm_pass_frame(&encoder->pass, network->inputs[RENEWAL], place) =
        (float)-expm1(-(hypot(move.x, move.y) / scale + standing_step) / network->params->memory);
}

// A random frame of the episode, within reach of `frame`.
static size_t draw_nearby(cm_sequence *sequence, size_t frame)
{
    const size_t reach = sequence->sampler->path.reach;
    const size_t low = CM_MAX(frame, sequence->run.begin + reach) - reach;
    const size_t end = CM_MIN(frame + reach + 1, sequence->run.end);
    return low + cm_random_below(&sequence->random, end - low);
}

static void load_frame(cm_sequence *sequence, size_t i, size_t before, size_t frame)
{
    const cm_sampler *sampler = sequence->sampler;
    const cm_network *network = sampler->network;
    const cm_path *path = &sampler->path;
    const double scale = sequence->calibration->scale;
    const size_t asked = draw_nearby(sequence, frame);
    cm_sequence_load_frame(sequence, network->frames, i, frame);
    cm_sequence_load_frame(sequence, network->target, i, asked);
    load_moves(network, sequence->pass, sequence->place * sampler->length + i, scale,
               cm_path_move(path, before, frame), cm_path_move(path, frame, asked));
    *cm_sequence_input(sequence, network->inputs[RENEWAL], i) = training_renewal;
    cm_write_displacement(cm_path_move(path, sequence->first, frame), scale,
                          cm_sequence_input(sequence, network->inputs[TRACK], i));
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

const cm_family cm_mapper_family = {
    .name = "the mapper",
    .options = "width blind memory scale geometry",
    .side_multiple = 8,
    .shortest_sequence = 2 * STRETCHES,
    .compares_frames = true,
    .build = build,
    .measure = measure,
    .load = load,
    .load_motion = load_motion,
};
