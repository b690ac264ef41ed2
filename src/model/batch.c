#include "model/batch.h"

static size_t resize_room(const cm_network *network)
{
    return CM_MAX(cm_value_size(network->frames),
                  network->target ? cm_value_size(network->target) : 0);
}

static cogmap_status count_windows(cm_sampler *sampler, cm_arena *arena, cogmap_error *error)
{
    sampler->windows = CM_NEW(arena, size_t, sampler->run_count);
    CM_TRY(cm_arena_check(arena, error));
    const size_t span = sampler->span;
    size_t total = 0, longest = 0;
    for (size_t i = 0; i < sampler->run_count; i++) {
        const size_t frames = sampler->runs[i].end - sampler->runs[i].begin;
        longest = CM_MAX(longest, frames);
        sampler->windows[i] = total += frames >= span ? frames - span + 1 : 0;
    }
    if (!total)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a training sequence spans %zu frames, but the longest episode has %zu; "
                       "lower train.sequence_length",
                       span, longest);
    return COGMAP_OK;
}

cogmap_status cm_sampler_open(cm_sampler *sampler, const cogmap_model *model,
                              const cogmap_dataset *dataset, size_t length, double scale,
                              cm_arena *arena, cogmap_error *error)
{
    dataset = cm_followed(&model->network, dataset, arena);
    cm_range *episodes = CM_NEW(arena, cm_range, dataset->episode_count);
    *sampler = (cm_sampler){
        .network = &model->network,
        .context = model->context,
        .dataset = dataset,
        .length = length,
        .rgb = CM_NEW(arena, uint8_t, model->context->threads * resize_room(&model->network)),
        .runs = episodes,
        .run_count = dataset->episode_count,
        .span = length + model->network.lead,
        .path.scale = scale,
    };
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < dataset->episode_count; i++)
        episodes[i] = cm_dataset_episode(dataset, i);
    if (model->network.family->measure)
        CM_TRY(model->network.family->measure(sampler, arena, error));
    return count_windows(sampler, arena, error);
}

static void draw_first_frame(cm_sequence *sequence)
{
    const cm_sampler *sampler = sequence->sampler;
    size_t low = 0, high = sampler->run_count - 1;
    const size_t window = cm_random_below(&sequence->random, sampler->windows[high]);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (window < sampler->windows[middle])
            high = middle;
        else
            low = middle + 1;
    }
    sequence->run = sampler->runs[low];
    sequence->first = sequence->run.begin + window - (low ? sampler->windows[low - 1] : 0);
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
