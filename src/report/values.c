#include "report/values.h"

cm_values cm_values_from(const double *data, size_t count)
{
    return (cm_values){data, COGMAP_FLOAT64, data ? count : 0, 1};
}

cm_values cm_values_of(const cm_entry *entry)
{
    if (!entry || entry->type == COGMAP_TEXT)
        return (cm_values){0};
    return (cm_values){entry->data, entry->type, entry->count, 1};
}

size_t cm_entry_side(const cm_entry *entry, size_t axis)
{
    return entry && axis < entry->rank ? entry->shape[axis] : 0;
}

cm_values cm_values_slice(cm_values values, size_t first, size_t count, size_t step)
{
    if (first >= values.count)
        return (cm_values){0};
    return (cm_values){
        (const char *)values.data + first * values.stride * cm_type_size(values.type), values.type,
        CM_MIN(count, cm_divide_up(values.count - first, step)), values.stride * step};
}

cm_values cm_values_row(const cm_entry *entry, size_t row)
{
    const size_t rows = cm_entry_side(entry, 0);
    if (row >= rows)
        return (cm_values){0};
    const size_t length = entry->count / rows;
    return cm_values_slice(cm_values_of(entry), row * length, length, 1);
}

cm_values cm_values_column(const cm_entry *entry, size_t column)
{
    const size_t columns = entry && entry->rank > 1 ? entry->shape[entry->rank - 1] : 1;
    if (column >= columns)
        return (cm_values){0};
    return cm_values_slice(cm_values_of(entry), column, SIZE_MAX, columns);
}

double cm_values_at(cm_values values, size_t index)
{
    const cm_entry entry = {.type = values.type, .data = (void *)values.data};
    return index < values.count ? cm_entry_value(&entry, index * values.stride) : NAN;
}

void cm_span_include(cm_span *span, double value)
{
    if (isfinite(value))
        *span = (cm_span){fmin(span->low, value), fmax(span->high, value)};
}

void cm_span_cover(cm_span *span, cm_values values)
{
    for (size_t i = 0; i < values.count; i++)
        cm_span_include(span, cm_values_at(values, i));
}
