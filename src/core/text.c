#include "core/text.h"

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static locale_t c_locale;

static void open_c_locale(void)
{
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

// Switches this thread alone, and returns the locale to go back to.
static locale_t enter_c_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_c_locale);
    return uselocale(c_locale);
}

int cm_vformat(char *buffer, size_t size, const char *format, va_list arguments)
{
    const locale_t host = enter_c_locale();
    const int length = vsnprintf(buffer, size, format, arguments);
    uselocale(host);
    return length;
}

int cm_format(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = cm_vformat(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

double cm_strtod(const char *text, const char **end)
{
    const locale_t host = enter_c_locale();
    const double value = strtod(text, (char **)end);
    uselocale(host);
    return value;
}

bool cm_parse_real(const char *text, double *value)
{
    const char *end;
    *value = cm_strtod(text, &end);
    return end != text && end[strspn(end, " \t\r\n")] == '\0';
}

cm_real_text cm_format_real(double value)
{
    cm_real_text out;
    for (int digits = 15; digits <= 17; digits++) {
        cm_format(out.text, sizeof out.text, "%.*g", digits, value);
        if (cm_strtod(out.text, NULL) == value)
            break;
    }
    return out;
}

// Levenshtein's distance over the first characters, which is enough for a suggestion.
static size_t edit_distance(const char *a, const char *b)
{
    enum {
        LONGEST = 63,
        LOWER_CASE = 'a' ^ 'A'
    };
    const size_t a_length = strnlen(a, LONGEST), b_length = strnlen(b, LONGEST);
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t replaced = diagonal + ((a[i - 1] | LOWER_CASE) != (b[j - 1] | LOWER_CASE));
            diagonal = row[j];
            row[j] = CM_MIN(replaced, CM_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

// A dotted name also matches by its last part, as people often leave out the group.
static size_t name_distance(const char *word, const char *name)
{
    const char *dot = strrchr(name, '.');
    const size_t whole = edit_distance(word, name);
    const size_t last = dot ? edit_distance(word, dot + 1) : whole;
    return CM_MIN(whole, last);
}

const char *cm_nearer_word(const char *word, const char *best, const char *candidate)
{
    return !best || name_distance(word, candidate) < name_distance(word, best) ? candidate : best;
}

static char *make_room(cm_text *text, size_t size)
{
    if (!CM_RESERVE(text->arena, text->data, text->capacity, text->length + size + 1))
        return NULL;
    char *end = text->data + text->length;
    text->length += size;
    end[size] = '\0';
    return end;
}

void cm_text_append(cm_text *text, const void *bytes, size_t size)
{
    char *end = make_room(text, size);
    if (end && size)
        memcpy(end, bytes, size);
}

static void append_formatted(cm_text *text, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    const int length = cm_vformat(brief, sizeof brief, format, arguments);
    if (length < 0) {
        text->arena->failed = true;
    } else if ((size_t)length < sizeof brief) {
        cm_text_append(text, brief, (size_t)length);
    } else {
        char *end = make_room(text, (size_t)length);
        if (end)
            cm_vformat(end, (size_t)length + 1, format, again);
    }
    va_end(again);
}

void cm_text_printf(cm_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_formatted(text, format, arguments);
    va_end(arguments);
}

const char *cm_arena_vprintf(cm_arena *arena, const char *format, va_list arguments)
{
    cm_text text = {.arena = arena};
    append_formatted(&text, format, arguments);
    return text.data ? text.data : "";
}

const char *cm_arena_printf(cm_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = cm_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
