// Sources and sinks as a kernel uses them: opened on one vector of channels.
#pragma once

#include "tensor/port.h"
#include "tensor/simd.h"

typedef struct {
    const float *data, *other;
    cm_vec scale, other_scale, shift, floor;
} cm_reader;

typedef struct {
    float *data;
    double *sums;
    const float *partner;
    cm_reader addend, gate;
    cm_vec bias, floor, sum, product_sum;
} cm_writer;

CM_INLINE cm_vec cm_load_or(const float *factors, size_t channel, float otherwise)
{
    return factors ? cm_load(factors + channel) : cm_splat(otherwise);
}

CM_INLINE cm_reader cm_open_source(const cm_source *source, size_t channel)
{
    return (cm_reader){
        .data = source->data + channel,
        .other = cm_advance(source->other, channel),
        .scale = cm_load_or(source->scale, channel, 1),
        .other_scale = cm_load_or(source->other_scale, channel, 0),
        .shift = cm_load_or(source->shift, channel, 0),
        .floor = cm_splat(source->rectified ? 0 : -INFINITY),
    };
}

CM_INLINE cm_vec cm_read(const cm_reader *reader, size_t offset)
{
    return cm_max(reader->floor, cm_load(reader->data + offset) * reader->scale + reader->shift);
}

/** For a source with a second term, which is never rectified. */
CM_INLINE cm_vec cm_read_pair(const cm_reader *reader, size_t offset)
{
    return cm_load(reader->data + offset) * reader->scale +
           (cm_load(reader->other + offset) * reader->other_scale + reader->shift);
}

CM_INLINE cm_writer cm_open_sink(const cm_sink *sink, size_t channel)
{
    return (cm_writer){
        .data = sink->data + channel,
        .sums = sink->sums ? sink->sums + channel : NULL,
        .partner = cm_advance(sink->partner, channel),
        .addend = sink->addend.data ? cm_open_source(&sink->addend, channel) : (cm_reader){0},
        .gate = sink->gate.data ? cm_open_source(&sink->gate, channel) : (cm_reader){0},
        .bias = cm_load_or(sink->bias, channel, 0),
        .floor = cm_splat(sink->rectified ? 0 : -INFINITY),
    };
}

CM_INLINE void cm_write(cm_writer *writer, size_t offset, cm_vec value)
{
    value += writer->bias;
    if (writer->addend.data)
        value += cm_read(&writer->addend, offset);
    value = cm_max(writer->floor, value);
    if (writer->gate.data) {
        const cm_vec gate =
            cm_load(writer->gate.data + offset) * writer->gate.scale + writer->gate.shift;
        value = cm_select(gate > 0, value, (cm_vec){0});
    }
    writer->sum += value;
    writer->product_sum += value * (writer->partner ? cm_load(writer->partner + offset) : value);
    cm_store(writer->data + offset, value);
}

/** Close a writer after a few dozen values at most: its own sums are only floats. */
CM_INLINE void cm_close_sink(const cm_writer *writer, size_t channels)
{
    typedef double doubles __attribute__((vector_size(CM_LANES * 8), aligned(8)));
    if (!writer->sums)
        return;
    *(doubles *)writer->sums += __builtin_convertvector(writer->sum, doubles);
    *(doubles *)(writer->sums + channels) += __builtin_convertvector(writer->product_sum, doubles);
}
