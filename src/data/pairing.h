// Which of a log's rows goes with each frame.
#pragma once

#include "data/frame_list.h"

#define CM_UNMATCHED SIZE_MAX

enum {
    CM_MATCH_AUTO,
    CM_MATCH_ORDER,
    CM_MATCH_TIME
};

typedef struct {
    char poses[CM_TEXT_CAPACITY], odometry[CM_TEXT_CAPACITY], frames[CM_TEXT_CAPACITY];
    int match;
    double tolerance, interpolate, time_offset;
    int64_t frame_offset;
    bool frame_offset_is_stated, skip_missing;
} cm_import_params;

typedef struct {
    int64_t key; // a time or a frame's number
    size_t row;
} cm_keyed_row;

typedef struct {
    size_t place; // among the sorted rows, or CM_UNMATCHED
    double share; // of the way from there to the next
} cm_pair;

typedef struct {
    const cm_log *log;
    const cm_frame_list *frames;
    cm_keyed_row *sorted;
    cm_pair *pairs;   // one a frame
    double usual_gap; // the longest between rows that shows none to be missing; 0 unless by time
} cm_pairing;

/**
 * By the first of names, times, numbers and order that both have. For odometry, a frame between two
 * rows takes a share of each.
 */
cogmap_status cm_pair_rows(const cm_frame_list *frames, const cm_log *log, bool is_for_odometry,
                           const cm_import_params *params, cm_arena *arena, cm_pairing *self,
                           cogmap_error *error);

/** Between the keys of two places, which may be far apart. */
static inline double cm_key_distance(int64_t a, int64_t b)
{
    return (double)((uint64_t)CM_MAX(a, b) - (uint64_t)CM_MIN(a, b));
}
