#include "tensor/gemm.h"

#include "tensor/simd.h"

enum {
    MOST_ROWS = 16,
    MOST_VECTORS = 4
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

// The sizes of a block of c that is held in registers, and how a is stored.
typedef struct {
    int rows, vectors;
    bool transposed;
    bool narrow;  // every matrix has rows of CM_PADDING floats, so all offsets are constants
    bool goes_on; // the sums start from c, and so round as if k had not been cut
} blocking;

CM_INLINE void multiply_block(const cm_product *p, size_t row, size_t column, const blocking shape,
                              const int rows)
{
    const size_t a_stride = shape.narrow ? CM_PADDING : p->a_stride;
    const size_t b_stride = shape.narrow ? CM_PADDING : p->b_stride;
    const size_t c_stride = shape.narrow ? CM_PADDING : p->c_stride;
    const size_t a_row = shape.transposed ? 1 : a_stride, a_step = shape.transposed ? a_stride : 1;
    const float *a = p->a + row * a_row, *b = p->b + column, *const b_end = b + p->k * b_stride;
    advance_prefetch(p->prefetch, p->k * rows * shape.vectors * CM_LANES);

    // Wide layers' weights and gradients come from main memory, one panel after another. Over 24
    // rows, a line a step fetches all of the next panel of b, or a later block of c.
    const char *upcoming =
        (const char *)(shape.transposed ? p->c + (row + 4 * rows) * c_stride
                                        : b_end + row / shape.rows * p->k * CM_PADDING);
    float *c = p->c + row * c_stride + column;
    cm_vec sums[MOST_ROWS][MOST_VECTORS];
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
            for (int j = 0; j < shape.vectors; j++)
                sums[i][j] += a[i * a_row] * cm_load(b + j * CM_LANES);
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
        for (int j = 0; j < shape.vectors; j++)
            cm_store(c + j * CM_LANES,
                     accumulate ? sums[i][j] + cm_load(c + j * CM_LANES) : sums[i][j]);
    }
}

CM_INLINE void multiply_panel(const cm_product *p, size_t column, const blocking shape)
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

// Each is a function of its own, so that its loop has all of the registers.
#define DEFINE_PANEL(name, rows, transposed_rows, vectors, ...)                                 \
    static __attribute__((noinline)) void name##_as_is(const cm_product *p, size_t column)      \
    {                                                                                           \
        multiply_panel(p, column, (blocking){rows, vectors, false, __VA_ARGS__});               \
    }                                                                                           \
    static __attribute__((noinline)) void name##_transposed(const cm_product *p, size_t column) \
    {                                                                                           \
        multiply_panel(p, column, (blocking){transposed_rows, vectors, true, __VA_ARGS__});     \
    }                                                                                           \
    CM_INLINE void name(const cm_product *p, size_t column)                                     \
    {                                                                                           \
        (p->a_transposed ? name##_transposed : name##_as_is)(p, column);                        \
    }

#if CM_LANES == 16
DEFINE_PANEL(four_vectors, 6, 6, 4, .narrow = false)
DEFINE_PANEL(two_vectors, 8, 8, 2, .narrow = false)
DEFINE_PANEL(one_vector, 8, 16, 1, .narrow = false)
DEFINE_PANEL(narrow_vector, 12, 16, 1, .narrow = true)

void cm_kernel(cm_gemm)(const cm_product *p)
{
    if (p->a_stride == CM_PADDING && p->b_stride == CM_PADDING && p->c_stride == CM_PADDING) {
        narrow_vector(p, 0);
        return;
    }
    size_t column = 0;
    for (; column + 4 * CM_LANES <= p->n; column += 4 * CM_LANES)
        four_vectors(p, column);
    if (column + 2 * CM_LANES <= p->n) {
        two_vectors(p, column);
        column += 2 * CM_LANES;
    }
    if (column < p->n)
        one_vector(p, column);
}
#else
DEFINE_PANEL(panel, 6, 6, CM_REGISTERS / 8, .narrow = false)
DEFINE_PANEL(later_panel, 6, 6, CM_REGISTERS / 8, .goes_on = true)
DEFINE_PANEL(one_vector, 8, 8, 1, .narrow = false)

enum {
    WIDTH = CM_REGISTERS / 8 * CM_LANES,
    DEPTH = 2048 / WIDTH // of a panel that fills a quarter of the first-level cache
};

// Rows of b that lie far apart fall into few of the cache's sets, so a panel is copied together
// where enough rows of a will use it.
static __attribute__((noinline)) void multiply_copied_panels(const cm_product *p, size_t columns)
{
    _Alignas(CM_LINE) float copy[DEPTH * WIDTH];
    cm_product piece = *p;
    piece.b = copy;
    piece.b_stride = WIDTH;
    for (size_t first = 0; first < p->k; first += DEPTH) {
        piece.k = CM_MIN(DEPTH, p->k - first);
        piece.a = p->a + first * (p->a_transposed ? p->a_stride : 1);
        for (size_t column = 0; column < columns; column += WIDTH) {
            const float *from = p->b + first * p->b_stride + column;
            for (size_t i = 0; i < piece.k; i++, from += p->b_stride)
                for (size_t j = 0; j < WIDTH; j += CM_LANES)
                    cm_store(copy + i * WIDTH + j, cm_load(from + j));
            piece.c = p->c + column;
            (first ? later_panel : panel)(&piece, 0);
        }
    }
}

void cm_kernel(cm_gemm)(const cm_product *p)
{
    const size_t columns = p->n / WIDTH * WIDTH;
    if (p->b_stride > 64 && p->m >= 48 && (p->k <= DEPTH || !p->accumulate))
        multiply_copied_panels(p, columns);
    else
        for (size_t column = 0; column < columns; column += WIDTH)
            panel(p, column);
    for (size_t column = columns; column < p->n; column += CM_LANES)
        one_vector(p, column);
}
#endif

// The lanes of two vectors taken in turn, from lane `at` of each.
#define ZIP_2(at) (at), (at) + CM_LANES
#define ZIP_4(at) ZIP_2(at), ZIP_2((at) + 1)
#define ZIP_8(at) ZIP_4(at), ZIP_4((at) + 2)
#define ZIP_16(at) ZIP_8(at), ZIP_8((at) + 4)
#define ZIP(at) CM_JOIN(ZIP, CM_LANES)(at)

// Interleaving the two halves of a square, log2(side) times over, transposes it.
CM_INLINE void transpose_square(const float *from, size_t from_stride, float *to, size_t to_stride)
{
    cm_vec rows[CM_LANES], zipped[CM_LANES];
    CM_UNROLL
    for (int i = 0; i < CM_LANES; i++)
        rows[i] = cm_load(from + i * from_stride);
    CM_UNROLL
    for (int round = 1; round < CM_LANES; round *= 2) {
        CM_UNROLL
        for (int i = 0; i < CM_LANES / 2; i++) {
            const cm_vec upper = rows[i], lower = rows[i + CM_LANES / 2];
            zipped[2 * i] = __builtin_shufflevector(upper, lower, ZIP(0));
            zipped[2 * i + 1] = __builtin_shufflevector(upper, lower, ZIP(CM_LANES / 2));
        }
        CM_UNROLL
        for (int i = 0; i < CM_LANES; i++)
            rows[i] = zipped[i];
    }
    CM_UNROLL
    for (int i = 0; i < CM_LANES; i++)
        cm_store(to + i * to_stride, rows[i]);
}

void cm_kernel(cm_transpose)(const float *from, size_t rows, size_t columns, float *to)
{
    for (size_t i = 0; i < rows; i += CM_LANES)
        for (size_t j = 0; j < columns; j += CM_LANES)
            transpose_square(from + i * columns + j, columns, to + j * rows + i, rows);
}
