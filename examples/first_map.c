// Walk a forest, train a predictive coder, and read position out of its latents.
#include <cogmap/cogmap.h>
#include <stdio.h>

cogmap_context *context; // Handles that do not last to the end have a _release function.
cogmap_config *config;
cogmap_environment *forest;
cogmap_dataset *walk;
cogmap_model *model;
cogmap_trainer *trainer;
cogmap_analyzer *analyzer;
cogmap_result *arrays, *scores;

int main(void)
{
    static float latents[10000 * 32]; // the default walk's frames by the default model's units
    const void *poses;
    double blocks;
    cogmap_error error;
    if (cogmap_context_create(NULL, &context, &error) || cogmap_config_create(&config, &error) ||
        cogmap_config_set(config, "train.epochs", "1", &error) ||
        cogmap_environment_create(context, "forest", NULL, &forest, &error) ||
        cogmap_environment_walk(forest, NULL, &walk, &error) ||
        cogmap_model_create(context, NULL, &model, &error) ||
        cogmap_trainer_create(model, walk, NULL, config, &trainer, &error) ||
        cogmap_trainer_run(trainer, &error) ||
        cogmap_model_encode(model, walk, latents, sizeof latents / sizeof *latents, &error) ||
        cogmap_dataset_arrays(walk, &arrays, &error) ||
        cogmap_result_get(arrays, "poses", NULL, NULL, NULL, &poses, &error) ||
        cogmap_analyzer_create(context, NULL, latents, 10000, 32, poses, 10000, 3, NULL, 0, NULL, 0,
                               &analyzer, &error) ||
        cogmap_analyzer_linear_decoding(analyzer, &scores, &error) ||
        cogmap_result_number(scores, "mean_error", &blocks, &error))
        return fprintf(stderr, "%s\n", error.message), 1;
    printf("The linear read-out errs by %.1f blocks.\n", blocks);
}
