#include "report/page.h"

#include <string.h>

// Every rule is under .cogmap, so that a notebook that shows the page keeps its own look.
static const char style[] =
    ".cogmap{font:15px/1.5 system-ui,'Segoe UI',Helvetica,Arial,sans-serif;color:#1d2430;"
    "background:#fff;max-width:1200px;margin:0 auto;padding:28px 24px 64px}\n"
    ".cogmap h1{font-size:30px;line-height:1.2;margin:0 0 10px;overflow-wrap:anywhere}\n"
    ".cogmap h2{font-size:21px;margin:30px 0 0;padding-top:18px;border-top:1px solid #dde1e7}\n"
    ".cogmap h3{font-size:16px;margin:6px 0 -6px}\n"
    ".cogmap nav{display:flex;flex-wrap:wrap;gap:2px 18px;margin-bottom:14px;font-size:14px}\n"
    ".cogmap a{color:#1f66b3;text-decoration:none}\n"
    ".cogmap .flow{display:flex;flex-wrap:wrap;gap:16px 24px;align-items:flex-start}\n"
    ".cogmap h2,.cogmap h3,.cogmap p,.cogmap details,.cogmap .table{flex:0 0 100%;min-width:0;"
    "box-sizing:border-box}\n"
    ".cogmap p{margin:0;padding-right:max(0px,100% - 920px)}\n"
    ".cogmap .notice{background:#fff7e6;border-left:3px solid #e09c1a;padding:8px 14px}\n"
    ".cogmap summary{cursor:pointer;color:#1f66b3}\n"
    ".cogmap details>.flow{margin-top:12px}\n"
    ".cogmap figure{margin:0;max-width:100%}\n"
    ".cogmap figure>b{display:block;font-size:14px;margin-bottom:4px}\n"
    ".cogmap figcaption{font-size:13px;line-height:1.4;color:#586170;margin-top:4px}\n"
    ".cogmap figure>svg{display:block;max-width:100%;height:auto;overflow:visible}\n"
    ".cogmap text{font-size:12px;fill:#3c4553}\n"
    ".cogmap img,.cogmap image{image-rendering:pixelated}\n"
    ".cogmap .legend{display:flex;flex-wrap:wrap;gap:0 14px;font-size:12px}\n"
    ".cogmap .legend svg{margin-right:5px;vertical-align:-1px}\n"
    ".cogmap .tiles{display:flex;flex-wrap:wrap;gap:8px;font-size:11px;line-height:1.3;"
    "color:#586170}\n"
    ".cogmap .tiles img{display:block;margin-bottom:2px}\n"
    ".cogmap .table{overflow-x:auto}\n"
    ".cogmap table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}\n"
    ".cogmap td,.cogmap th{padding:5px 12px;text-align:right;border-bottom:1px solid #e8ebef;"
    "max-width:420px}\n"
    ".cogmap th{text-align:left;font-weight:inherit;white-space:nowrap}\n"
    ".cogmap .header{font-size:12.5px;line-height:1.25;color:#586170;vertical-align:bottom}\n"
    ".cogmap .header>*{border-bottom-color:#9aa3b0}\n"
    ".cogmap .strong{font-weight:600;background:#f3f7fc}\n";

static void escape(cm_text *html, const char *text)
{
    while (*text) {
        const size_t plain = strcspn(text, "<>&\"'");
        cm_text_append(html, text, plain);
        text += plain;
        if (*text)
            cm_text_printf(html, "&#%d;", *text++);
    }
}

void cm_page_escape(cm_page *page, const char *text)
{
    escape(&page->body, text ? text : "");
}

const char *cm_page_finish(cm_page *page, const char *title)
{
    cm_text html = {.arena = page->arena};
    cm_text_printf(&html, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                          "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
    escape(&html, title);
    cm_text_printf(&html, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", style);
    cm_text_printf(&html, "<main class=\"cogmap\">\n<h1>");
    escape(&html, title);
    cm_text_printf(&html, "</h1>\n<nav>");
    cm_text_append(&html, page->contents.data, page->contents.length);
    cm_text_printf(&html, "</nav>\n<div class=\"flow\">\n");
    cm_text_append(&html, page->body.data, page->body.length);
    cm_text_printf(&html, "</div>\n</main>\n</body>\n</html>\n");
    return html.data;
}

const cm_entry *cm_page_entry(const cm_page *page, const char *format, ...)
{
    char name[512];
    va_list arguments;
    va_start(arguments, format);
    cm_vformat(name, sizeof name, format, arguments);
    va_end(arguments);
    return cm_result_find(page->result, name);
}

const char *cm_entry_text(const cm_entry *entry)
{
    return entry && entry->type == COGMAP_TEXT ? entry->data : NULL;
}

const char *cm_page_format(cm_page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = cm_arena_vprintf(page->arena, format, arguments);
    va_end(arguments);
    return text;
}

cm_real_text cm_brief(double value)
{
    cm_real_text brief = {"–"};
    const double size = fabs(value);
    if (size < 1e15 && (size >= 99.95 || value == round(value)))
        cm_format(brief.text, sizeof brief.text, "%.0f", value + 0.0); // never "-0"
    else if (size >= 1e-4 && size < 1)
        cm_format(brief.text, sizeof brief.text, "%.*f", size < 0.01 ? 4 : 3, value);
    else if (!isnan(value))
        cm_format(brief.text, sizeof brief.text, "%#.3g", value);
    return brief;
}

static void enclose(cm_page *page, const char *opening, const char *text, const char *closing)
{
    CM_MARKUP(page, "%s", opening);
    cm_page_escape(page, text);
    CM_MARKUP(page, "%s", closing);
}

void cm_page_section(cm_page *page, const char *title)
{
    page->sections++;
    cm_text_printf(&page->contents, "<a href=\"#section-%zu\">", page->sections);
    escape(&page->contents, title);
    cm_text_printf(&page->contents, "</a>");
    CM_MARKUP(page, "<h2 id=\"section-%zu\">", page->sections);
    enclose(page, "", title, "</h2>\n");
}

void cm_page_heading(cm_page *page, const char *title)
{
    enclose(page, "<h3>", title, "</h3>\n");
}

void cm_page_paragraph(cm_page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    enclose(page, "<p>", cm_arena_vprintf(page->arena, format, arguments), "</p>\n");
    va_end(arguments);
}

void cm_page_notice(cm_page *page, const char *text)
{
    enclose(page, "<p class=\"notice\">", text, "</p>\n");
}

void cm_page_fold(cm_page *page, const char *title)
{
    enclose(page, "<details><summary>", title, "</summary><div class=\"flow\">\n");
}

void cm_page_fold_end(cm_page *page)
{
    CM_MARKUP(page, "</div></details>\n");
}

void cm_page_table(cm_page *page)
{
    CM_MARKUP(page, "<div class=\"table\"><table>");
}

// HTML lets the next row, or the table's end, close a row.
void cm_page_row(cm_page *page, cm_row_style style_of_row, const char *name)
{
    static const char *const openings[] = {[CM_ROW_PLAIN] = "\n<tr><th>",
                                           [CM_ROW_HEADER] = "\n<tr class=\"header\"><th>",
                                           [CM_ROW_STRONG] = "\n<tr class=\"strong\"><th>"};
    enclose(page, openings[style_of_row], name, "</th>");
}

void cm_page_cell(cm_page *page, const char *text)
{
    enclose(page, "<td>", text, "</td>");
}

void cm_page_number_cell(cm_page *page, double value)
{
    cm_page_cell(page, cm_brief(value).text);
}

void cm_page_table_end(cm_page *page)
{
    CM_MARKUP(page, "\n</table></div>\n");
}

void cm_page_figure(cm_page *page, double width, const char *title)
{
    CM_MARKUP(page, "<figure style=\"width:%.0fpx\">", width);
    if (title)
        enclose(page, "<b>", title, "</b>");
}

void cm_page_figure_end(cm_page *page, const char *caption)
{
    if (caption)
        enclose(page, "<figcaption>", caption, "</figcaption>");
    CM_MARKUP(page, "</figure>\n");
}
