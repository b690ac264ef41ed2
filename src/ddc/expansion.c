// Saving and loading an expansion.
#include "ddc/expansion.h"

static bool is_consistent(const cm_expansion *e)
{
    bool is_sound = e->starts[0] == 0 && (size_t)e->starts[2 * e->outputs] == e->weight_count;
    for (size_t row = 0; row < 2 * e->outputs; row++)
        is_sound &= e->starts[row] <= e->starts[row + 1];
    for (size_t i = 0; i < e->weight_count; i++)
        is_sound &= (size_t)e->terms[i] < cm_term_count(e);
    for (size_t k = 0; k < e->basis_count; k++) {
        is_sound &= (size_t)e->bases[k].arity <= CM_MOST_FACTORS &&
                    (size_t)e->bases[k].lead < CM_MOST_FACTORS;
        for (size_t i = 0; i < CM_MOST_FACTORS; i++)
            is_sound &= (size_t)e->bases[k].factors[i] <= e->variables + k;
    }
    return is_sound;
}

void cm_expansion_archive(cm_expansion *expansion, const char *part, cm_archive *archive)
{
    cm_expansion *e = expansion;
    cm_archive_count(archive, part, "basis_count", &e->basis_count, CM_MOST_BASES);
    cm_archive_count(archive, part, "weight_count", &e->weight_count,
                     2 * e->outputs * cm_term_count(e));
    CM_ARCHIVE(archive, part, "bases", e->bases, e->basis_count, 3 + CM_MOST_FACTORS);
    e->shapes = cm_archive_array(archive, part, "shapes", e->shapes, COGMAP_FLOAT64, e->basis_count,
                                 2 * (size_t)CM_MOST_FACTORS);
    CM_ARCHIVE(archive, part, "starts", e->starts, 1, 2 * e->outputs + 1);
    CM_ARCHIVE(archive, part, "terms", e->terms, 1, e->weight_count);
    CM_ARCHIVE(archive, part, "weights", e->weights, 1, e->weight_count);
    CM_ARCHIVE(archive, part, "low", e->low, 1, e->variables);
    CM_ARCHIVE(archive, part, "high", e->high, 1, e->variables);
    if (cm_archive_has_loaded(archive) && !is_consistent(e))
        cm_archive_refuse(archive, part);
}
