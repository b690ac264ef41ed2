/** Episodes of frames, with their poses, odometry and times. */
#ifndef COGMAP_DATASET_H
#define COGMAP_DATASET_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

typedef struct cogmap_dataset cogmap_dataset;

typedef int32_t cogmap_pixel_format;
enum {
    COGMAP_PIXELS_RGB = 0,
    COGMAP_PIXELS_BGR = 1,
    COGMAP_PIXELS_RGBA = 2,
    COGMAP_PIXELS_GREY = 3
};

COGMAP_END_DECLARATIONS

#endif
