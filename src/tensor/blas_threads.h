// Our threads make single-threaded BLAS calls. Every such call stands between these two.
#pragma once

#include "core/error.h"

/** Fails, with nothing to leave, if there is no room for the buffer that OpenBLAS would map. */
cogmap_status cm_blas_enter(cogmap_error *error);
void cm_blas_leave(void);
