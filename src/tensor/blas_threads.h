// Our threads make single-threaded BLAS calls. Every such call stands between these two.
#pragma once

void cm_blas_enter(void);
void cm_blas_leave(void);
