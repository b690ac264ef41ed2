#include "model/batch.h"

static size_t resize_room(const cm_network *network)
{
    return CM_MAX(cm_value_size(network->frames), cm_value_size(network->target));
}

cogmap_status cm_sampler_open(cm_sampler *sampler, const cogmap_model *model,
                              const cogmap_dataset *dataset, size_t length, double scale,
                              cm_arena *arena, cogmap_error *error)
{
    *sampler = (cm_sampler){
        .network = &model->network,
        .dataset = dataset,
        .length = length,
        .path.scale = scale,
        .windows = CM_NEW(arena, size_t, dataset->episode_count),
        .rgb = CM_NEW(arena, uint8_t, model->context->threads * resize_room(&model->network)),
    };
    CM_TRY(cm_arena_check(arena, error));
    const size_t span = length + model->network.lead;
    size_t total = 0, longest = 0;
    for (size_t i = 0; i < dataset->episode_count; i++) {
        const cm_range episode = cm_dataset_episode(dataset, i);
        const size_t frames = episode.end - episode.begin;
        longest = CM_MAX(longest, frames);
        sampler->windows[i] = total += frames >= span ? frames - span + 1 : 0;
    }
    if (!total)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a training sequence spans %zu frames, but the longest episode has %zu; "
                       "lower train.sequence_length",
                       span, longest);
    const cm_family *family = model->network.family;
    return family->measure ? family->measure(sampler, arena, error) : COGMAP_OK;
}

static void draw_first_frame(cm_sequence *sequence)
{
    const cm_sampler *sampler = sequence->sampler;
    size_t low = 0, high = sampler->dataset->episode_count - 1;
    const size_t window = cm_random_below(&sequence->random, sampler->windows[high]);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (window < sampler->windows[middle])
            high = middle;
        else
            low = middle + 1;
    }
    sequence->episode = cm_dataset_episode(sampler->dataset, low);
    sequence->first = sequence->episode.begin + window - (low ? sampler->windows[low - 1] : 0);
}

void cm_sequence_load_frame(const cm_sequence *sequence, const cm_value *input, size_t i,
                            size_t frame)
{
    cm_standardize_frame(sequence->pass->isa, &sequence->calibration->colours,
                         cm_frame_at(sequence->sampler->dataset, frame), input, sequence->rgb,
                         cm_sequence_input(sequence, input, i));
}

typedef struct {
    cm_sequence blank;
    uint64_t seed;
    size_t first_number;
} load_job;

static void load_sequence(void *argument, size_t place, size_t worker)
{
    const load_job *job = argument;
    const cm_sampler *sampler = job->blank.sampler;
    cm_sequence sequence = job->blank;
    sequence.place = place;
    sequence.random = cm_random_seeded(job->seed, "sequence", job->first_number + place);
    sequence.rgb = sampler->rgb + worker * resize_room(sampler->network);
    draw_first_frame(&sequence);
    sampler->network->family->load(&sequence);
}

void cm_sampler_load(const cm_sampler *sampler, const cm_calibration *calibration, uint64_t seed,
                     cm_range sequences, cm_pass *pass)
{
    cm_pass_each(pass, sequences.end - sequences.begin, load_sequence,
                 &(load_job){{sampler, calibration, .pass = pass}, seed, sequences.begin});
}
