// How kernels read and write tensors, which are rows of padded channels. Normalisation, bias, sums,
// ReLU and their gradients all happen on the way in or out, so none costs a pass over memory.
#pragma once

#include "tensor/dispatch.h"

/** Reads scale * data + other_scale * other + shift, with factors by channel. */
typedef struct {
    const float *data;
    const float *scale, *shift;       // both NULL to read the data as it is
    const float *other, *other_scale; // both NULL for no second term
    bool rectified;
} cm_source;

/** Applies each member that is set to a value, in this order. */
typedef struct {
    const float *bias;
    cm_source addend; // has no second term
    bool rectified;
    cm_source gate; // the value becomes 0 unless this is positive; has no second term
    float *data;
    double *sums;         // 2 x channels: gathers the value, and the value times its partner
    const float *partner; // NULL for the value itself
} cm_sink;

static inline const float *cm_advance(const float *data, size_t offset)
{
    return data ? data + offset : NULL;
}

/** The same source or sink, starting `offset` floats later: a whole number of rows. */
static inline cm_source cm_source_from(cm_source source, size_t offset)
{
    source.data = cm_advance(source.data, offset);
    source.other = cm_advance(source.other, offset);
    return source;
}

static inline cm_sink cm_sink_from(cm_sink sink, size_t offset)
{
    sink.data += offset;
    sink.addend = cm_source_from(sink.addend, offset);
    sink.gate = cm_source_from(sink.gate, offset);
    sink.partner = cm_advance(sink.partner, offset);
    return sink;
}

/** Threads keep their sums apart, one 2 x channels after another. */
static inline cm_sink cm_sink_for_part(cm_sink sink, size_t part, size_t channels)
{
    if (sink.sums)
        sink.sums += part * 2 * channels;
    return sink;
}

typedef void cm_transfer_kernel(const cm_source *source, const cm_sink *sink, size_t rows,
                                size_t channels);
CM_DECLARE_KERNEL(cm_transfer_kernel, cm_transfer);
