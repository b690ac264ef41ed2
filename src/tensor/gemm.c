#include "tensor/gemm.h"

#include "tensor/layout_lanes.h"

enum {
    MOST_ROWS = 16,
    MOST_VECTORS = 4,
    MOST_FIXED_ROWS = 48 // whole blocks and whole vectors
};

CM_INLINE void advance_prefetch(cm_prefetch *prefetch, size_t multiply_adds)
{
    if (!prefetch || !prefetch->count)
        return;
    const size_t run = prefetch->count - 1, due = (prefetch->pace * multiply_adds >> 16) + 1;
    const size_t lines = CM_MIN(due, prefetch->runs[run].lines);
    const char *next = prefetch->runs[run].next;
    for (size_t line = 0; line < lines; line++)
        __builtin_prefetch(next + line * CM_LINE, 0, 2);
    prefetch->runs[run].next += lines * CM_LINE;
    prefetch->runs[run].lines -= lines;
    prefetch->count -= prefetch->runs[run].lines == 0;
}

// The sizes of a block of c that is held in registers, and how its factors are stored.
typedef struct {
    int rows, vectors;
    bool transposed;
    bool narrow;  // every matrix has rows of CM_PADDING floats, so all offsets are constants
    bool goes_on; // the sums start from c, and so round as if k had not been cut
    bool fixed;   // k counts pairs of integers
} blocking;

CM_INLINE cm_ivec splat_pair(const float *word)
{
    int32_t pair;
    memcpy(&pair, word, sizeof pair);
    return pair + (cm_ivec){0};
}

CM_INLINE void multiply_block(const cm_product *p, size_t row, size_t column, const blocking shape,
                              const int rows)
{
    const size_t a_stride = shape.narrow ? CM_PADDING : p->a_stride;
    const size_t b_stride = shape.narrow ? CM_PADDING : p->b_stride;
    const size_t c_stride = shape.narrow ? CM_PADDING : p->c_stride;
    const size_t a_row = shape.transposed ? 1 : a_stride, a_step = shape.transposed ? a_stride : 1;
    const float *a = p->a + row * a_row, *b = p->b + column, *const b_end = b + p->k * b_stride;
    advance_prefetch(p->prefetch, p->k * rows * shape.vectors * CM_LANES << shape.fixed);

    // Wide layers' weights and gradients come from main memory, one panel after another. Over 24
    // rows, a line a step fetches all of the next panel of b, or a later block of c.
    const char *upcoming =
        (const char *)(shape.transposed ? p->c + (row + 4 * rows) * c_stride
                                        : b_end + row / shape.rows * p->k * CM_PADDING);
    float *c = p->c + row * c_stride + column;
    cm_vec sums[MOST_ROWS][MOST_VECTORS];
    cm_ivec integers[MOST_ROWS][MOST_VECTORS] = {0};
    CM_UNROLL
    for (int i = 0; i < rows; i++) {
        CM_UNROLL
        for (int j = 0; j < shape.vectors; j++)
            sums[i][j] = shape.goes_on ? cm_load(c + i * c_stride + j * CM_LANES) : (cm_vec){0};
    }
    do {
        CM_UNROLL
        for (int i = 0; i < rows; i++) {
            CM_UNROLL
            for (int j = 0; j < shape.vectors; j++) {
                const cm_vec factor = cm_load(b + j * CM_LANES);
                if (shape.fixed)
                    integers[i][j] = cm_add_pair_products(integers[i][j], splat_pair(a + i * a_row),
                                                          (cm_ivec)factor);
                else
                    sums[i][j] += a[i * a_row] * factor;
            }
        }
        a += a_step;
        if (shape.vectors == 4) {
            __builtin_prefetch(upcoming, 0, 2);
            upcoming += CM_LINE;
        }
    } while ((b += b_stride) != b_end);

    const bool accumulate = p->accumulate && !shape.goes_on;
    CM_UNROLL
    for (int i = 0; i < rows; i++, c += c_stride) {
        CM_UNROLL
        for (int j = 0; j < shape.vectors; j++) {
            cm_vec sum = sums[i][j];
            if (shape.fixed) // a and b have come to their units
                sum = __builtin_convertvector(integers[i][j], cm_vec) * a[i * a_row] *
                      cm_load(b + j * CM_LANES);
            cm_store(c + j * CM_LANES, accumulate ? sum + cm_load(c + j * CM_LANES) : sum);
        }
    }
}

CM_INLINE void multiply_strip(const cm_product *p, size_t column, const blocking shape)
{
    size_t row = 0;
    for (; row + shape.rows <= p->m; row += shape.rows)
        multiply_block(p, row, column, shape, shape.rows);
    CM_UNROLL
    for (int halvings = 0; halvings < 4; halvings++) {
        const int rows = 8 >> halvings;
        if (rows < shape.rows && row + rows <= p->m) {
            multiply_block(p, row, column, shape, rows);
            row += rows;
        }
    }
}

// A strip is a few vectors of columns, through all the rows. Each kind is a function of its own,
// so that its loop has all of the registers.
typedef void strip(const cm_product *p, size_t column);
typedef enum {
    AS_IS,
    TRANSPOSED,
    GOING_ON,
    FIXED,
    STRIP_KINDS
} strip_kind;

#define DEFINE_STRIP(name, ...)                                                    \
    static __attribute__((noinline)) void name(const cm_product *p, size_t column) \
    {                                                                              \
        multiply_strip(p, column, (blocking){__VA_ARGS__});                        \
    }

#define DEFINE_STRIPS(name, rows, transposed_rows, vectors)                                    \
    DEFINE_STRIP(name##_as_is, rows, vectors, .transposed = false)                             \
    DEFINE_STRIP(name##_transposed, transposed_rows, vectors, .transposed = true)              \
    DEFINE_STRIP(name##_going_on, rows, vectors, .goes_on = true)                              \
    DEFINE_STRIP(name##_fixed, rows, vectors, .fixed = true)                                   \
    static strip *const name[STRIP_KINDS] = {name##_as_is, name##_transposed, name##_going_on, \
                                             name##_fixed};

enum {
    WIDEST = CM_REGISTERS / 8
};

DEFINE_STRIPS(widest, 6, 6, WIDEST)
DEFINE_STRIPS(one_vector, 8, CM_LANES == 16 ? 16 : 8, 1)
#if CM_LANES == 16
DEFINE_STRIPS(two_vectors, 8, 8, 2)
DEFINE_STRIP(narrow_as_is, 12, 1, .narrow = true)
DEFINE_STRIP(narrow_transposed, 16, 1, .transposed = true, .narrow = true)
#endif

// With b and c in rows.
CM_INLINE void multiply_strips(const cm_product *p, strip_kind kind)
{
    size_t column = 0;
    for (; column + WIDEST * CM_LANES <= p->n; column += WIDEST * CM_LANES)
        widest[kind](p, column);
#if CM_LANES == 16
    if (kind <= TRANSPOSED && p->a_stride == CM_PADDING && p->b_stride == CM_PADDING &&
        p->c_stride == CM_PADDING) {
        (kind == TRANSPOSED ? narrow_transposed : narrow_as_is)(p, 0);
        return;
    }
    for (; column + 2 * CM_LANES <= p->n; column += 2 * CM_LANES)
        two_vectors[kind](p, column);
#endif
    for (; column < p->n; column += CM_LANES)
        one_vector[kind](p, column);
}

CM_INLINE void multiply_panels(const cm_product *p, strip_kind kind)
{
    cm_product piece = *p;
    for (size_t first = 0; first < p->n; first += CM_PANEL_WIDTH) {
        const size_t width = cm_panel_width(first, p->n);
        piece.n = CM_MIN(width, p->n - first);
        piece.b = p->b + first * (p->b_layout == CM_ROWS ? 1 : p->b_stride);
        piece.b_stride = p->b_layout == CM_ROWS ? p->b_stride : width;
        piece.c = p->c + first * (p->c_in_panels ? p->c_stride : 1);
        piece.c_stride = p->c_in_panels ? width : p->c_stride;
        multiply_strips(&piece, kind);
    }
}

enum {
    COPY_DEPTH = CM_LANES == 16 ? 64 : 128 // of a panel that leaves room in the first-level cache
};

// From b in rows or in columns, to some rows of one panel.
CM_INLINE void copy_panel(const cm_product *p, cm_range rows, cm_range columns, float *panel)
{
    for (size_t j = columns.begin; j < columns.end && p->b_layout == CM_COLUMNS; j += CM_LANES)
        for (size_t i = rows.begin; i < rows.end; i += CM_LANES)
            cm_transpose_lanes(p->b + j * p->b_stride + i, p->b_stride,
                               panel + (i - rows.begin) * CM_PANEL_WIDTH + j - columns.begin,
                               CM_PANEL_WIDTH);
    for (size_t i = rows.begin; i < rows.end && p->b_layout == CM_ROWS;
         i++, panel += CM_PANEL_WIDTH)
        for (size_t j = 0; j < CM_PANEL_WIDTH; j += CM_LANES)
            cm_store(panel + j, cm_load(p->b + i * p->b_stride + columns.begin + j));
}

static __attribute__((noinline)) void multiply_copied_panels(const cm_product *p)
{
    _Alignas(CM_LINE) float panel[COPY_DEPTH * CM_PANEL_WIDTH];
    cm_product piece = *p;
    piece.b = panel;
    piece.b_stride = CM_PANEL_WIDTH;
    for (size_t top = 0; top < p->k; top += COPY_DEPTH) {
        piece.k = CM_MIN(COPY_DEPTH, p->k - top);
        piece.a = p->a + top;
        for (size_t first = 0; first < p->n; first += CM_PANEL_WIDTH) {
            piece.n = CM_MIN(CM_PANEL_WIDTH, p->n - first);
            piece.c = p->c + first;
            copy_panel(p, (cm_range){top, top + piece.k}, (cm_range){first, first + piece.n},
                       panel);
            multiply_strips(&piece, p->a_transposed ? TRANSPOSED : top ? GOING_ON : AS_IS);
        }
    }
}

// Rows of b that lie far apart fall into few of the cache's sets, so its panels are copied together
// where enough rows of a will use them, and the sums stay the same.
static bool is_worth_copying(const cm_product *p)
{
    return CM_LANES < 16 && p->b_stride > 64 && p->m >= 48 && p->n % CM_PANEL_WIDTH == 0 &&
           (p->k <= COPY_DEPTH || !(p->accumulate || p->a_transposed));
}

CM_INLINE void fix_rows(const cm_product *p, cm_range rows, float *fixed, size_t stride)
{
    const size_t pairs = cm_fixed_pairs(p->k);
    float units[MOST_FIXED_ROWS] = {0};
    for (size_t i = 0; i < rows.end - rows.begin; i++) {
        const float *row = p->a + (rows.begin + i) * p->a_stride;
        cm_vec squares = {0};
        for (size_t at = 0; at < p->k; at += CM_LANES)
            squares += cm_load(row + at) * cm_load(row + at);
        units[i] = cm_sum(squares);
    }
    for (size_t i = 0; i < rows.end - rows.begin; i += CM_LANES)
        cm_store(units + i, cm_fixed_unit(cm_load(units + i)));
    for (size_t i = 0; i < rows.end - rows.begin; i++, fixed += stride) {
        const float *row = p->a + (rows.begin + i) * p->a_stride, scale = 1 / units[i];
        for (size_t at = 0; at < pairs; at += CM_LANES)
            cm_store(fixed + at,
                     cm_fixed_pair(cm_load(row + at) * scale, cm_load(row + pairs + at) * scale));
        fixed[pairs] = units[i];
    }
}

static __attribute__((noinline)) void multiply_fixed(const cm_product *p)
{
    _Alignas(CM_LINE) float fixed[6 * (CM_DEEPEST_FIXED / 2 + CM_PADDING)];
    cm_product piece = *p;
    piece.k = cm_fixed_pairs(p->k);
    piece.a = fixed;
    piece.a_stride = cm_round_up(piece.k + 1, CM_LANES);
    piece.b_stride = piece.k + 1;
    const size_t most = CM_MIN(CM_COUNT(fixed) / piece.a_stride / 6 * 6, MOST_FIXED_ROWS);
    for (size_t top = 0; top < p->m; top += most) {
        piece.m = CM_MIN(most, p->m - top);
        piece.c = p->c + top * p->c_stride;
        fix_rows(p, (cm_range){top, top + piece.m}, fixed, piece.a_stride);
        multiply_panels(&piece, FIXED);
    }
}

void cm_kernel(cm_gemm)(const cm_product *p)
{
    const strip_kind kind = p->a_transposed ? TRANSPOSED : AS_IS;
    if (p->b_layout == CM_FIXED_PANELS)
        multiply_fixed(p);
    else if (p->b_layout == CM_PANELS || p->c_in_panels)
        multiply_panels(p, kind);
    else if (p->b_layout == CM_COLUMNS || is_worth_copying(p))
        multiply_copied_panels(p);
    else
        multiply_strips(p, kind);
}
