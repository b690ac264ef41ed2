#include "nn/parameters.h"

#include "core/random.h"

size_t cm_parameter_elements(const cm_parameter *parameter)
{
    return parameter->sides[0] * parameter->sides[1] * parameter->sides[2] * parameter->sides[3];
}

size_t cm_graph_trainable(const cm_graph *graph)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->parameter_count; i++)
        if (!graph->parameters[i].is_statistic)
            count += cm_parameter_elements(&graph->parameters[i]);
    return count;
}

// Visits a parameter's elements in PyTorch's order.
typedef struct {
    size_t position[4], offset;
} cursor;

static size_t take_offset(cursor *at, const cm_parameter *parameter)
{
    const size_t offset = parameter->offset + at->offset;
    for (int axis = 3; axis >= 0; axis--) {
        at->offset += parameter->strides[axis];
        if (++at->position[axis] < parameter->sides[axis])
            break;
        at->offset -= parameter->sides[axis] * parameter->strides[axis];
        at->position[axis] = 0;
    }
    return offset;
}

void cm_graph_initialize(const cm_graph *graph, uint64_t seed, float *weights)
{
    for (const cm_parameter *p = graph->parameters; p < graph->parameters + graph->parameter_count;
         p++) {
        cm_random random = cm_random_seeded(seed, p->name, 0);
        cursor at = {0};
        for (size_t left = cm_parameter_elements(p); left; left--)
            weights[take_offset(&at, p)] =
                p->mean + (float)cm_random_between(&random, -p->spread, p->spread);
    }
}

void cm_parameter_export(const cm_parameter *parameter, const float *weights, float *tensor)
{
    cursor at = {0};
    for (size_t left = cm_parameter_elements(parameter); left; left--)
        *tensor++ = weights[take_offset(&at, parameter)];
}

void cm_parameter_import(const cm_parameter *parameter, const float *tensor, float *weights)
{
    cursor at = {0};
    for (size_t left = cm_parameter_elements(parameter); left; left--)
        weights[take_offset(&at, parameter)] = *tensor++;
}
