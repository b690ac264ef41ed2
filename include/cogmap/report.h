/** Results as a page of figures. */
#ifndef COGMAP_REPORT_H
#define COGMAP_REPORT_H

#include "result.h"

COGMAP_BEGIN_DECLARATIONS

/**
 * Draw any result as one self-contained page, with no scripts and no outside requests, and return
 * it as the text "html". Each section appears if the result has its entries. With a NULL `title`,
 * the page takes the result's text "title", if there is one. Threads: any.
 */
COGMAP_API cogmap_status cogmap_report_html(const cogmap_result *result, const char *title,
                                            cogmap_result **page, cogmap_error *error);

/**
 * Write that page as report.html, the result's numbers and texts as metrics.json, and its arrays as
 * arrays.npz, in a folder that is made if need be. A failure leaves earlier files whole.
 */
COGMAP_API cogmap_status cogmap_report_write(const cogmap_result *result, const char *title,
                                             const char *folder, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
