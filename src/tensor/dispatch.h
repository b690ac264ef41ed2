// Choosing among the builds of a vector source. Its header says
//     typedef void cm_thing_kernel(float *values, size_t count);
//     CM_DECLARE_KERNEL(cm_thing_kernel, cm_thing);
// the source defines cm_kernel(cm_thing), and callers write cm_dispatch(isa, cm_thing)(values, 3).
// Those two are in lower case so that clang-format lays them out as calls.
#pragma once

#include "core/context.h"

/** Rows that kernels work on are padded to this many floats: the widest vector. */
#define CM_PADDING 16

static inline size_t cm_padded(size_t count)
{
    return cm_round_up(count, CM_PADDING);
}

/** cm_share of a padded count, in whole multiples of the padding. */
static inline cm_range cm_padded_share(size_t count, size_t part, size_t parts)
{
    const cm_range lines = cm_share(count / CM_PADDING, part, parts);
    return (cm_range){lines.begin * CM_PADDING, lines.end * CM_PADDING};
}

#if defined(__x86_64__)
#define CM_DECLARE_KERNEL(type, name) extern type name##_baseline, name##_avx2, name##_avx512
#define cm_dispatch(isa, name) \
    ((isa) == CM_ISA_AVX512 ? name##_avx512 : (isa) == CM_ISA_AVX2 ? name##_avx2 : name##_baseline)
#else
#define CM_DECLARE_KERNEL(type, name) extern type name##_baseline
#define cm_dispatch(isa, name) ((void)(isa), name##_baseline)
#endif
