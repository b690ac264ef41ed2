#include "model/batch.h"

#include <string.h>

cogmap_status cm_sampler_open(cm_sampler *sampler, const cogmap_model *model,
                              const cogmap_dataset *dataset, size_t length, cm_arena *arena,
                              cogmap_error *error)
{
    *sampler = (cm_sampler){
        .network = &model->network,
        .dataset = dataset,
        .length = length,
        .windows = CM_NEW(arena, size_t, dataset->episode_count),
        .rgb =
            CM_NEW(arena, uint8_t, model->context->threads * cm_value_size(model->network.frames)),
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
    return COGMAP_OK;
}

static size_t draw_first_frame(const cm_sampler *sampler, cm_random *random)
{
    size_t low = 0, high = sampler->dataset->episode_count - 1;
    const size_t window = cm_random_below(random, sampler->windows[high]);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (window < sampler->windows[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return cm_dataset_episode(sampler->dataset, low).begin + window -
           (low ? sampler->windows[low - 1] : 0);
}

typedef struct {
    const cm_sampler *sampler;
    const cm_colours *colours;
    uint64_t seed;
    cm_range sequences;
    const cm_pass *pass;
} load_job;

static void load_sequence(const load_job *job, size_t place, size_t worker)
{
    const cm_sampler *sampler = job->sampler;
    const cm_network *network = sampler->network;
    cm_random random = cm_random_seeded(job->seed, "sequence", job->sequences.begin + place);
    const size_t first = draw_first_frame(sampler, &random);
    const size_t size = cm_value_size(network->frames), length = sampler->length,
                 lead = network->lead;
    float *seen = cm_pass_data(job->pass, network->frames) + place * length * size;
    float *targets = cm_pass_data(job->pass, network->target) + place * length * size;
    for (size_t i = 0; i < length + lead; i++)
        cm_standardize_frame(job->pass->isa, job->colours, cm_frame_at(sampler->dataset, first + i),
                             network->frames, sampler->rgb + worker * size,
                             i < length ? seen + i * size : targets + (i - lead) * size);
    memcpy(targets, seen + lead * size, (length - lead) * size * sizeof *seen);
}

static void load_part(void *argument, size_t part, size_t worker)
{
    const load_job *job = argument;
    const cm_range places =
        cm_share(job->sequences.end - job->sequences.begin, part, job->pass->parts);
    for (size_t place = places.begin; place < places.end; place++)
        load_sequence(job, place, worker);
}

void cm_sampler_load(const cm_sampler *sampler, const cm_colours *colours, uint64_t seed,
                     cm_range sequences, cm_pass *pass)
{
    pass->frames = (sequences.end - sequences.begin) * sampler->length;
    pass->random = cm_random_seeded(seed, "noise", sequences.begin);
    cm_pass_each_part(pass, load_part, &(load_job){sampler, colours, seed, sequences, pass});
}
