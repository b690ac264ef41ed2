// A report embeds PNG pictures, so a build without codecs has none.
#include <cogmap/report.h>

#include "core/error.h"

static cogmap_status refuse(cogmap_error *error)
{
    return CM_FAIL(error, COGMAP_ERROR_UNSUPPORTED,
                   "this build draws no reports; build with -Dcodecs=enabled");
}

cogmap_status cogmap_report_html(const cogmap_result *result, const char *title,
                                 cogmap_result **page, cogmap_error *error)
{
    (void)result, (void)title, (void)page;
    return refuse(error);
}

cogmap_status cogmap_report_write(const cogmap_result *result, const char *title,
                                  const char *folder, cogmap_error *error)
{
    (void)result, (void)title, (void)folder;
    return refuse(error);
}
