#include "model/weights_file.h"

#include "nn/parameters.h"

typedef struct {
    size_t sides[4];
} shape;

static shape shape_of(const cm_parameter *parameter)
{
    const size_t *sides = parameter->sides;
    return (shape){{sides[0], parameter->rank == 2 ? sides[1] * sides[2] * sides[3] : sides[1],
                    sides[2], sides[3]}};
}

void cm_put_weights(cm_section section, const cm_graph *graph, const float *weights)
{
    for (size_t i = 0; i < graph->parameter_count; i++) {
        const cm_parameter *parameter = &graph->parameters[i];
        const shape s = shape_of(parameter);
        float *tensor =
            cm_put_new_tensor(section, parameter->name, COGMAP_FLOAT32, parameter->rank, s.sides);
        if (tensor)
            cm_parameter_export(parameter, weights, tensor);
    }
}

cogmap_status cm_get_weights(cm_section section, const cm_graph *graph, float *weights,
                             cogmap_error *error)
{
    for (size_t i = 0; i < graph->parameter_count; i++) {
        const cm_parameter *parameter = &graph->parameters[i];
        const shape s = shape_of(parameter);
        const float *tensor;
        CM_TRY(cm_get_tensor(section, parameter->name, &tensor, COGMAP_FLOAT32, parameter->rank,
                             s.sides, error));
        for (size_t at = cm_parameter_elements(parameter); at-- > 0;)
            if (!isfinite(tensor[at]))
                return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                               "%s: %s holds a value that is not finite",
                               cm_container_name(section), parameter->name);
        cm_parameter_import(parameter, tensor, weights);
    }
    return COGMAP_OK;
}
