#include "io/npy.h"

#include <cogmap/files.h>

#include "core/text.h"

static const char magic[] = "\x93NUMPY";

// The header is a Python dict: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
typedef struct {
    const char *next, *end;
} cursor;

static bool take(cursor *at, const char *word)
{
    while (at->next < at->end && *at->next == ' ')
        at->next++;
    if (!cm_starts_with((cm_bytes){(const uint8_t *)at->next, (size_t)(at->end - at->next)}, word))
        return false;
    at->next += strlen(word);
    return true;
}

static bool take_quote(cursor *at)
{
    return take(at, "'") || take(at, "\"");
}

static bool take_size(cursor *at, size_t *size)
{
    take(at, "");
    const char *start = at->next;
    for (*size = 0; at->next < at->end && *at->next >= '0' && *at->next <= '9'; at->next++) {
        if (*size > PTRDIFF_MAX / 10)
            return false;
        *size = *size * 10 + (size_t)(*at->next - '0');
    }
    return at->next > start;
}

static bool find_value(cursor header, const char *key, cursor *value)
{
    const char *found = memmem(header.next, (size_t)(header.end - header.next), key, strlen(key));
    *value = (cursor){found ? found + strlen(key) : header.end, header.end};
    return take_quote(value) && take(value, ":");
}

// "[ms]", after the size of a datetime64 or a timedelta64; 0 for a unit that is too coarse or fine.
static int64_t take_tick(cursor *at)
{
    static const struct {
        const char *unit;
        int64_t nanoseconds;
    } ticks[] = {
        {"[ns]", 1}, {"[us]", 1000}, {"[ms]", 1000000}, {"[s]", 1000000000}, {"[m]", 60000000000}};
    for (size_t i = 0; i < CM_COUNT(ticks); i++)
        if (take(at, ticks[i].unit))
            return ticks[i].nanoseconds;
    return 0;
}

static void read_type(cursor at, cm_npy_layout *layout)
{
    if (!take_quote(&at))
        return;
    layout->is_big_endian = take(&at, ">");
    if (!layout->is_big_endian && !take(&at, "<") && !take(&at, "|"))
        take(&at, "=");
    char kind = at.next < at.end ? *at.next++ : 0;
    size_t size;
    if (!take_size(&at, &size))
        return;
    if ((kind == 'M' || kind == 'm') && (layout->tick = take_tick(&at)))
        kind = 'i';
    if (!take_quote(&at))
        return;
    const bool is_word = size == 2 || size == 4 || size == 8;
    if ((kind == 'b' || kind == 'u') && size == 1)
        layout->array.type = COGMAP_UINT8;
    else if ((kind == 'i' || kind == 'u') && (is_word || size == 1))
        layout->array.type = COGMAP_INT64;
    else if (kind == 'f' && (is_word || size == sizeof(long double)))
        layout->array.type = size <= 4 ? COGMAP_FLOAT32 : COGMAP_FLOAT64;
    else
        return;
    layout->kind = kind;
    layout->item_size = size;
}

static bool read_shape(cursor at, cm_entry *array)
{
    if (!take(&at, "("))
        return false;
    for (array->count = 1; !take(&at, ")"); take(&at, ",")) {
        if (array->rank == COGMAP_MAX_RANK || !take_size(&at, &array->shape[array->rank]))
            return false;
        array->count = cm_times(array->count, array->shape[array->rank++]);
        take(&at, "L"); // Python 2's long integers
    }
    return true;
}

static cogmap_status find_header(cm_bytes start, cursor *header, cogmap_error *error)
{
    if (!cm_starts_with(start, magic) || start.size < 12)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "is not a NumPy .npy or .npz file");
    const uint8_t version = start.data[6];
    if (version < 1 || version > 3)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "is in .npy format %d; only 1 to 3 are known",
                       version);
    const size_t length_size = version == 1 ? 2 : 4, offset = 8 + length_size;
    uint32_t length = 0;
    memcpy(&length, start.data + 8, length_size);
    if (length > CM_MIN(start.size, CM_NPY_MAX_HEADER) - offset)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "ends inside its header, or that is over the limit of %d bytes",
                       CM_NPY_MAX_HEADER);
    header->next = (const char *)start.data + offset;
    header->end = header->next + length;
    return COGMAP_OK;
}

cogmap_status cm_npy_read_layout(cm_bytes start, size_t file_size, cm_npy_layout *layout,
                                 cogmap_error *error)
{
    cursor header, type, order, shape;
    CM_TRY(find_header(start, &header, error));
    *layout = (cm_npy_layout){.data_offset = (size_t)(header.end - (const char *)start.data)};
    if (find_value(header, "descr", &type))
        read_type(type, layout);
    if (!layout->kind && type.next < type.end)
        return COGMAP_OK;
    const bool has_order = find_value(header, "fortran_order", &order);
    layout->is_fortran = take(&order, "True");
    if (!layout->kind || !has_order || (!layout->is_fortran && !take(&order, "False")) ||
        !find_value(header, "shape", &shape) || !read_shape(shape, &layout->array))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "its header is damaged, or it has more than the limit of %d dimensions",
                       COGMAP_MAX_RANK);
    if (file_size < layout->data_offset ||
        cm_times(layout->array.count, layout->item_size) > file_size - layout->data_offset)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "is cut short: %zu bytes are too few for its shape", file_size);
    return COGMAP_OK;
}

static bool has_native_items(const cm_npy_layout *layout)
{
    return layout->item_size == cm_type_size(layout->array.type) &&
           (layout->item_size == 1 || (!layout->is_big_endian && layout->kind != 'u'));
}

bool cm_npy_is_native(const cm_npy_layout *layout)
{
    return has_native_items(layout) && (!layout->is_fortran || layout->array.rank < 2) &&
           layout->data_offset % layout->item_size == 0;
}

static float from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, mantissa = bits & 1023;
    const float size = exponent == 31  ? mantissa ? NAN : INFINITY
                       : exponent == 0 ? ldexpf((float)mantissa, -24)
                                       : ldexpf((float)(mantissa + 1024), exponent - 25);
    return bits >> 15 ? -size : size;
}

// False if the value does not fit.
static bool convert_item(const cm_npy_layout *layout, const uint8_t *from, uint8_t *to)
{
    union {
        uint8_t bytes[sizeof(long double)];
        uint16_t half;
        int64_t integer;
        float single;
        double real;
        long double extended;
    } item = {{0}};
    const size_t size = layout->item_size;
    for (size_t i = 0; i < size; i++)
        item.bytes[i] = from[layout->is_big_endian ? size - 1 - i : i];
    if (layout->kind == 'i' && size < 8 && item.bytes[size - 1] >> 7)
        memset(item.bytes + size, 0xff, 8 - size);
    else if (layout->kind == 'f' && size == 2)
        item.single = from_half(item.half);
    else if (layout->kind == 'f' && size > 8)
        item.real = (double)item.extended;
    memcpy(to, item.bytes, cm_type_size(layout->array.type));
    return layout->kind != 'u' || item.integer >= 0;
}

cogmap_status cm_npy_convert(const cm_npy_layout *layout, const uint8_t *file, void *values,
                             cogmap_error *error)
{
    const cm_entry *array = &layout->array;
    const uint8_t *data = file + layout->data_offset;
    const size_t size = cm_type_size(array->type);
    if (cm_npy_is_native(layout) || !array->count) {
        memcpy(values, data, array->count * size);
        return COGMAP_OK;
    }
    size_t strides[COGMAP_MAX_RANK], index[COGMAP_MAX_RANK] = {0};
    for (size_t i = 0, stride = layout->item_size; i < array->rank; i++) {
        const size_t axis = layout->is_fortran ? i : array->rank - 1 - i;
        strides[axis] = stride;
        stride *= array->shape[axis];
    }
    for (size_t i = 0, offset = 0; i < array->count; i++) {
        if (!convert_item(layout, data + offset, (uint8_t *)values + i * size))
            return CM_FAIL(error, COGMAP_ERROR_FORMAT, "element %zu is too large for int64", i);
        for (size_t axis = array->rank; axis-- > 0; index[axis] = 0) {
            offset += strides[axis];
            if (++index[axis] < array->shape[axis])
                break;
            offset -= strides[axis] * array->shape[axis];
        }
    }
    return COGMAP_OK;
}

cm_npy_header cm_npy_header_of(cogmap_type type, size_t rank, const size_t *shape)
{
    static const char *const names[] = {[COGMAP_FLOAT64] = "<f8",
                                        [COGMAP_FLOAT32] = "<f4",
                                        [COGMAP_INT64] = "<i8",
                                        [COGMAP_UINT8] = "|u1"};
    cm_npy_header header;
    char *const end = header.bytes + sizeof header.bytes, *const start = header.bytes + 10;
    char *next =
        start + cm_format(start, (size_t)(end - start),
                          "{'descr': '%s', 'fortran_order': False, 'shape': (", names[type]);
    for (size_t i = 0; i < rank; i++)
        next += cm_format(next, (size_t)(end - next), "%s%zu", i ? ", " : "", shape[i]);
    next += cm_format(next, (size_t)(end - next), "%s), }", rank == 1 ? "," : "");
    memset(next, ' ', (size_t)(end - next));

    header.size = cm_round_up((size_t)(next - header.bytes) + 1, CM_ALIGNMENT);
    header.bytes[header.size - 1] = '\n';
    const uint8_t version_and_length[] = {1, 0, (uint8_t)(header.size - 10), 0};
    memcpy(mempcpy(header.bytes, magic, strlen(magic)), version_and_length, 4);
    return header;
}

cogmap_status cogmap_file_write_npy(const char *path, const void *data, size_t size,
                                    cogmap_type type, const size_t *shape, size_t rank,
                                    cogmap_error *error)
{
    CM_REQUIRE(path, error);
    if (size)
        CM_REQUIRE(data, error);
    if (rank)
        CM_REQUIRE(shape, error);
    if (type < COGMAP_FLOAT64 || type > COGMAP_UINT8 || rank > COGMAP_MAX_RANK)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "an array needs a numeric type and at most %d dimensions", COGMAP_MAX_RANK);
    size_t expected = cm_type_size(type);
    for (size_t i = 0; i < rank; i++)
        expected = cm_times(expected, shape[i]);
    if (size != expected)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "size is %zu, but this type and shape take %zu bytes", size, expected);
    const cm_npy_header header = cm_npy_header_of(type, rank, shape);
    cm_output output;
    CM_TRY(cm_output_open(&output, path, error));
    cm_output_write(&output, header.bytes, header.size);
    cm_output_write(&output, data, size);
    return cm_output_finish(&output, error);
}
