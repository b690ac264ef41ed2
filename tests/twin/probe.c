// Shows the twins what our ReLUs gave in the last micro-batch of a trainer.
#include <stdlib.h>

#include "model/trainer.h"

size_t probe_relus(cogmap_trainer *trainer, float *outputs);

static float *read_value(const cm_pass *pass, const cm_value *value, float *to)
{
    const cm_source source = pass->slots[value->index].source;
    for (size_t row = 0; row < pass->frames * value->height * value->width; row++) {
        for (size_t c = 0; c < value->channels; c++) {
            const double x = source.data[row * value->stride + c];
            *to++ = (float)fmax(source.scale ? x * source.scale[c] + source.shift[c] : x, 0);
        }
    }
    return to;
}

/**
 * Call it before the update. Writes each ReLU's outputs in turn, channels last, and returns their
 * number; with NULL it only counts. Gradients have overwritten them, so the layers run again.
 */
size_t probe_relus(cogmap_trainer *trainer, float *outputs)
{
    cm_pass pass = trainer->pass;
    pass.gradients = calloc(pass.graph->weight_count, sizeof(float)); // batch norm adds to them
    size_t count = 0;
    for (size_t i = 0; i < pass.graph->layer_count; i++) {
        const cm_layer *layer = pass.graph->layers[i];
        const cm_value *value = layer->output;
        if (outputs && layer->kind->forward)
            layer->kind->forward(layer, &pass);
        if (!value->is_rectified)
            continue;
        count += pass.frames * value->height * value->width * value->channels;
        if (outputs)
            outputs = read_value(&pass, value, outputs);
    }
    free(pass.gradients);
    return count;
}
