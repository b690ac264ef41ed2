#include "io/view.h"

void cm_result_view(cogmap_result *result, const void *owner, const char *name, const void *data,
                    cogmap_type type, size_t rank, const size_t *shape)
{
    if (!cm_arena_reserve(&result->object.arena, &result->lenders, &result->lender_capacity,
                          result->lender_count + 1, sizeof owner) ||
        !cm_result_array(result, name, type, 0, NULL))
        return;
    result->lenders[result->lender_count++] = cm_retain(owner);
    cm_entry *entry = (cm_entry *)cm_result_find(result, name);
    entry->data = (void *)data;
    entry->rank = rank;
    for (size_t i = 0; i < rank; i++)
        entry->count *= entry->shape[i] = shape[i];
}
