#include "tensor/port_lanes.h"

void cm_kernel(cm_transfer)(const cm_source *source, const cm_sink *sink, size_t rows,
                            size_t channels)
{
    // Few enough rows that the next vector of channels finds them in the first-level cache.
    const size_t run = CM_CLAMP(1024 / channels, 4, 32);
    for (size_t first = 0; first < rows; first += run) {
        const size_t end = CM_MIN(first + run, rows) * channels;
        for (size_t channel = 0; channel < channels; channel += CM_LANES) {
            const cm_reader reader = cm_open_source(source, channel);
            cm_writer writer = cm_open_sink(sink, channel);
            for (size_t at = first * channels; at < end; at += channels)
                cm_write(&writer, at,
                         reader.other ? cm_read_pair(&reader, at) : cm_read(&reader, at));
            cm_close_sink(&writer, channels);
        }
    }
}
