#include "nn/batch_norm.h"

static const double epsilon = 1e-5;

// The rows of a norm's memory.
enum {
    SCALE,
    SHIFT,
    MEAN,
    INVERSE_DEVIATION,
    INPUT_SCALE,
    GRADIENT_SHIFT,
    ROWS
};

cm_batch_norm cm_batch_norm_add(cm_graph *graph, const char *name, size_t channels)
{
    cm_parameter mean = cm_vector_parameter("running_mean", channels, 0, 0);
    cm_parameter variance = cm_vector_parameter("running_var", channels, 1, 0);
    mean.is_statistic = variance.is_statistic = true;
    cm_batch_norm norm;
    norm.gain = cm_graph_add_parameter(graph, name, cm_vector_parameter("weight", channels, 1, 0));
    norm.bias = cm_graph_add_parameter(graph, name, cm_vector_parameter("bias", channels, 0, 0));
    norm.mean = cm_graph_add_parameter(graph, name, mean);
    norm.variance = cm_graph_add_parameter(graph, name, variance);
    return norm;
}

size_t cm_batch_norm_memory(const cm_value *output)
{
    return ROWS * output->stride;
}

static double sample_count(const cm_pass *pass, const cm_value *output)
{
    return (double)(pass->frames * output->height * output->width);
}

cm_source cm_batch_norm_forward(const cm_batch_norm *norm, cm_pass *pass, const cm_value *output,
                                const float *input, float *memory)
{
    const size_t stride = output->stride;
    const double count = sample_count(pass, output);
    for (size_t c = 0; c < stride; c++) {
        double sums[2];
        cm_pass_total_sums(pass, output, c, sums);
        const double mean = sums[0] / count, variance = fmax(sums[1] / count - mean * mean, 0);
        const double inverse = 1 / sqrt(variance + epsilon),
                     scale = pass->weights[norm->gain + c] * inverse;
        memory[SCALE * stride + c] = (float)scale;
        memory[SHIFT * stride + c] = (float)(pass->weights[norm->bias + c] - mean * scale);
        memory[MEAN * stride + c] = (float)mean;
        memory[INVERSE_DEVIATION * stride + c] = (float)inverse;
        pass->gradients[norm->mean + c] += (float)(pass->loss_weight * mean);
        pass->gradients[norm->variance + c] +=
            (float)(pass->loss_weight * variance * count / fmax(count - 1, 1));
    }
    return (cm_source){
        .data = input, .scale = memory + SCALE * stride, .shift = memory + SHIFT * stride};
}

// With x^ the normalised input: dx = scale (g - mean(g) - x^ mean(g x^)), which is linear in g and
// x.
cm_source cm_batch_norm_backward(const cm_batch_norm *norm, cm_pass *pass, const cm_value *output,
                                 const float *input, float *memory)
{
    const size_t stride = output->stride;
    const double count = sample_count(pass, output);
    for (size_t c = 0; c < stride; c++) {
        double sums[2];
        cm_pass_total_sums(pass, output, c, sums);
        const double mean = memory[MEAN * stride + c],
                     inverse = memory[INVERSE_DEVIATION * stride + c];
        const double scale = memory[SCALE * stride + c];
        const double gain_gradient = (sums[1] - mean * sums[0]) * inverse;
        const double input_scale = -scale * inverse * gain_gradient / count;
        pass->gradients[norm->gain + c] += (float)gain_gradient;
        pass->gradients[norm->bias + c] += (float)sums[0];
        memory[INPUT_SCALE * stride + c] = (float)input_scale;
        memory[GRADIENT_SHIFT * stride + c] =
            (float)(-scale * sums[0] / count - input_scale * mean);
    }
    return (cm_source){.data = cm_pass_gradient(pass, output),
                       .scale = memory + SCALE * stride,
                       .other = input,
                       .other_scale = memory + INPUT_SCALE * stride,
                       .shift = memory + GRADIENT_SHIFT * stride};
}

void cm_batch_norm_fold(const cm_batch_norm *norm, const float *weights, size_t channel,
                        float *scale, float *shift)
{
    *scale =
        (float)(weights[norm->gain + channel] / sqrt(weights[norm->variance + channel] + epsilon));
    *shift = weights[norm->bias + channel] - weights[norm->mean + channel] * *scale;
}
