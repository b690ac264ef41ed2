#include "nn/graph.h"

#include "core/text.h"

cm_value *cm_graph_input(cm_graph *graph, size_t height, size_t width, size_t channels)
{
    cm_value *value = CM_NEW(graph->arena, cm_value, 1);
    cm_arena_reserve(graph->arena, &graph->values, &graph->value_capacity, graph->value_count + 1,
                     sizeof(cm_value *));
    if (graph->arena->failed)
        return NULL;
    *value = (cm_value){.index = graph->value_count,
                        .height = height,
                        .width = width,
                        .channels = channels,
                        .stride = cm_padded(channels)};
    return graph->values[graph->value_count++] = value;
}

cm_value *cm_graph_plain_input(cm_graph *graph, size_t height, size_t width, size_t channels)
{
    cm_value *value = cm_graph_input(graph, height, width, channels);
    if (value)
        value->stride = channels;
    return value;
}

static void note_use(cm_value *value, const cm_layer *user)
{
    if (!value)
        return;
    if (value->uses++ == 0)
        value->first_user = user;
    value->last_user = user;
    value->is_forced |= !user->kind->reads_sources;
}

cm_value *cm_graph_add_layer(cm_graph *graph, const cm_layer *layer, size_t size, size_t height,
                             size_t width, size_t channels)
{
    cm_layer *copy = cm_arena_copy(graph->arena, layer, 1, size);
    cm_arena_reserve(graph->arena, &graph->layers, &graph->layer_capacity, graph->layer_count + 1,
                     sizeof(cm_layer *));
    cm_value *output = cm_graph_input(graph, height, width, channels);
    if (!output)
        return NULL;
    copy->index = graph->layer_count;
    copy->output = output;
    if (copy->kind->name && copy->inputs[0]->name)
        output->name = cm_graph_name(graph, copy->inputs[0]->name, copy->kind->name);
    output->producer = graph->layers[graph->layer_count++] = copy;
    for (size_t i = 0; i < CM_MOST_INPUTS; i++)
        note_use(copy->inputs[i], copy);
    note_use(copy->addend, copy);
    return output;
}

size_t cm_graph_add_parameter(cm_graph *graph, const char *owner, cm_parameter parameter)
{
    parameter.name = cm_graph_name(graph, owner, parameter.name);
    parameter.offset = graph->weight_count;
    if (__builtin_add_overflow(graph->weight_count, parameter.size, &graph->weight_count))
        graph->weight_count = SIZE_MAX;
    if (CM_RESERVE(graph->arena, graph->parameters, graph->parameter_capacity,
                   graph->parameter_count + 1))
        graph->parameters[graph->parameter_count++] = parameter;
    return parameter.offset;
}

cm_parameter cm_vector_parameter(const char *name, size_t channels, float mean, float spread)
{
    return (cm_parameter){.name = name,
                          .rank = 1,
                          .sides = {channels, 1, 1, 1},
                          .strides = {1},
                          .size = cm_padded(channels),
                          .mean = mean,
                          .spread = spread};
}

const char *cm_graph_name(cm_graph *graph, const char *owner, const char *part)
{
    return cm_arena_printf(graph->arena, "%s.%s", owner, part);
}

const char *cm_graph_numbered(cm_graph *graph, const char *owner, size_t number)
{
    char digits[24];
    cm_format(digits, sizeof digits, "%zu", number);
    return cm_graph_name(graph, owner, digits);
}

cm_value *cm_name_value(cm_value *value, const char *name)
{
    if (value)
        value->name = name;
    return value;
}

const char *cm_graph_list_names(cm_graph *graph)
{
    cm_text list = {.arena = graph->arena};
    for (size_t i = 0; i < graph->value_count; i++)
        if (graph->values[i]->name)
            cm_text_printf(&list, "%s%s", list.length ? " " : "", graph->values[i]->name);
    return list.data;
}
