// The end of every report: each single number and option, by its name in metrics.json.
#include <string.h>

#include "report/sections.h"

static bool is_option(const cm_entry *entry)
{
    return entry->type == COGMAP_TEXT &&
           (strncmp(entry->name, "options.", 8) == 0 || strstr(entry->name, ".options."));
}

static bool is_measure(const cm_entry *entry)
{
    return entry->rank == 0 && !is_option(entry);
}

static void list_entries(cm_page *page, const char *title, bool (*belongs)(const cm_entry *))
{
    size_t listed = 0;
    for (size_t i = 0; i < page->result->count; i++) {
        const cm_entry *entry = &page->result->entries[i];
        if (!belongs(entry))
            continue;
        if (listed++ == 0) {
            cm_page_fold(page, title);
            cm_page_table(page);
        }
        cm_page_row(page, CM_ROW_PLAIN, entry->name);
        if (entry->type == COGMAP_TEXT)
            cm_page_cell(page, entry->data);
        else
            cm_page_number_cell(page, cm_entry_value(entry, 0));
    }
    if (listed) {
        cm_page_table_end(page);
        cm_page_fold_end(page);
    }
}

void cm_draw_details(cm_page *page)
{
    cm_page_section(page, "Details");
    list_entries(page, "Every number, by its name in metrics.json", is_measure);
    list_entries(page, "Every option", is_option);
}
