// Frames that a .npy or .npz file holds.
#pragma once

#include "data/resize.h"
#include "io/arrays.h"

/** The array named `choice`; or if that is "", the one that looks like frames. */
cogmap_status cm_find_frame_array(const cm_array_file *file, const char *choice,
                                  const cm_stored_array **stored, cogmap_error *error);

/** Bytes with the channels last, which live as long as `storage`. The caller releases that. */
cogmap_status cm_read_frame_array(const cm_array_file *file, const cm_stored_array *stored,
                                  cm_frame *first, cm_mapping **storage, cogmap_error *error);
