/** To be written. */
#ifndef COGMAP_FILES_H
#define COGMAP_FILES_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

COGMAP_END_DECLARATIONS

#endif
