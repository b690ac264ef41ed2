// Scoring a model's predictions against the frames that came.
#include "model/evaluate.h"

#include "model/encoder.h"

enum {
    SEEN,
    TARGET,
    PREDICTED,
    PICTURES
};

typedef struct {
    cm_arena arena;
    cm_encoder encoder;
    const cogmap_dataset *dataset;
    bool can_be_cancelled;
    float *target, *predicted;
    size_t scored, scorable;
    double error, copy_error; // summed over frames
    uint8_t *pictures[PICTURES];
    size_t examples, drawn;
} scoring;

size_t cm_frames_with_lead(const cogmap_dataset *dataset, size_t lead)
{
    size_t count = 0;
    for (size_t i = 0; i < dataset->episode_count; i++) {
        const cm_range episode = cm_dataset_episode(dataset, i);
        count += CM_MAX(episode.end - episode.begin, lead) - lead;
    }
    return count;
}

static cogmap_status open_scoring(scoring *s, cogmap_model *model, const cogmap_dataset *dataset,
                                  cogmap_error *error)
{
    CM_TRY(cm_check_draws(&model->network, error));
    s->dataset = dataset = cm_followed(&model->network, dataset, &s->arena);
    s->scorable = cm_frames_with_lead(dataset, model->network.lead);
    if (!s->scorable)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "no episode has a second frame to predict");
    s->target = CM_NEW(&s->arena, float, cm_value_size(model->network.frames));
    s->predicted = CM_NEW(&s->arena, float, cm_value_size(model->network.frames));
    CM_TRY(cm_encoder_open(&s->encoder, model, CM_ALL_THREADS, &s->arena, error));
    return cm_encoder_check_dataset(&s->encoder, dataset, error);
}

static void close_scoring(scoring *s)
{
    cm_encoder_close(&s->encoder);
    cm_arena_free(&s->arena);
}

static double mean_squared_error(const float *guess, const float *target, size_t pixels)
{
    double sum = 0;
    for (size_t pixel = 0; pixel < pixels; pixel++, guess += 3, target += 3) {
        const float red = guess[0] - target[0], green = guess[1] - target[1],
                    blue = guess[2] - target[2];
        sum += red * red + green * green + blue * blue;
    }
    return sum / (double)(3 * pixels);
}

static void score_frame(scoring *s, size_t index, size_t place)
{
    const cm_encoder *encoder = &s->encoder;
    const cm_colours *colours = &encoder->calibration.colours;
    const cm_value *shape = encoder->network->frames;
    const size_t pixels = shape->height * shape->width;
    const float *seen = cm_pass_frame(&encoder->pass, shape, place);
    cm_standardize_frame(encoder->pass.isa, colours,
                         cm_frame_at(s->dataset, index + encoder->network->lead), shape,
                         encoder->rgb, s->target);
    cm_encoder_picture(encoder, place, s->predicted);
    s->error += mean_squared_error(s->predicted, s->target, pixels);
    s->copy_error += mean_squared_error(seen, s->target, pixels);

    // Each example is the middle frame of an equal share.
    if (s->drawn < s->examples &&
        s->scored == (2 * s->drawn + 1) * s->scorable / (2 * s->examples)) {
        const float *const values[] = {
            [SEEN] = seen, [TARGET] = s->target, [PREDICTED] = s->predicted};
        for (size_t i = 0; i < PICTURES; i++)
            cm_draw_frame(colours, values[i], pixels, s->pictures[i] + s->drawn * pixels * 3);
        s->drawn++;
    }
    s->scored++;
}

// Score a stretch of the data set, starting afresh there and at each episode within it.
static cogmap_status score_stretch(scoring *s, cm_range stretch, cogmap_error *error)
{
    const cm_network *network = s->encoder.network;
    const cm_pass *pass = &s->encoder.pass;
    for (size_t i = 0; i < s->dataset->episode_count; i++) {
        const cm_range episode = cm_dataset_episode(s->dataset, i);
        const size_t end = CM_MIN(episode.end - network->lead, stretch.end);
        cm_encoder_reset(&s->encoder);
        for (size_t first = CM_MAX(episode.begin, stretch.begin); first < end;
             first += pass->capacity) {
            if (s->can_be_cancelled)
                CM_TRY(cm_check_cancelled(pass->context, error));
            cm_encoder_take_frames(&s->encoder, s->dataset,
                                   (cm_range){first, CM_MIN(first + pass->capacity, end)});
            cm_encoder_predict(&s->encoder);
            for (size_t place = 0; place < pass->frames; place++)
                score_frame(s, first + place, place);
        }
    }
    return COGMAP_OK;
}

cogmap_status cm_sample_loss(cogmap_model *model, const cogmap_dataset *dataset, size_t frames,
                             double *loss, cogmap_error *error)
{
    enum {
        STRETCH = 64
    };
    const size_t stretches = cm_divide_up(CM_MIN(frames, dataset->count), STRETCH);
    __attribute__((cleanup(close_scoring))) scoring s = {0};
    CM_TRY(open_scoring(&s, model, dataset, error));
    for (size_t i = 0; i < stretches; i++) {
        const cm_range share = cm_share(dataset->count, i, stretches);
        CM_TRY(score_stretch(&s, (cm_range){share.begin, CM_MIN(share.begin + STRETCH, share.end)},
                             error));
    }
    if (!s.scored) // the stretches met only episodes of one frame
        CM_TRY(score_stretch(&s, (cm_range){0, dataset->count}, error));
    *loss = s.error / (double)s.scored;
    return COGMAP_OK;
}

cogmap_status cogmap_model_evaluate(cogmap_model *model, const cogmap_dataset *dataset,
                                    size_t examples, cogmap_result **scores, cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(scores, error);
    CM_OWNED cogmap_result *result = NULL;
    CM_TRY(cm_result_create(&result, error));
    __attribute__((cleanup(close_scoring))) scoring s = {.can_be_cancelled = true};
    CM_TRY(open_scoring(&s, model, dataset, error));
    static const char *const names[] = {
        [SEEN] = "seen", [TARGET] = "target", [PREDICTED] = "predicted"};
    const cm_value *shape = s.encoder.network->frames;
    s.examples = CM_MIN(examples, s.scorable);
    for (size_t i = 0; i < PICTURES && s.examples; i++)
        s.pictures[i] = cm_result_array(result, names[i], COGMAP_UINT8,
                                        CM_SHAPE(s.examples, shape->height, shape->width, 3));
    CM_TRY(cm_arena_check(&result->object.arena, error));
    CM_TRY(score_stretch(&s, (cm_range){0, s.dataset->count}, error));
    cm_result_real(result, "loss", s.error / (double)s.scored);
    cm_result_real(result, "copy_loss", s.copy_error / (double)s.scored);
    return cm_result_finish(cm_retain(result), COGMAP_OK, scores, error);
}
