// Numbers, texts and arrays.
#include <math.h>
#include <string.h>

#include "shim.h"

_Static_assert(sizeof(size_t) == sizeof(int64_t), "arrays of sizes are passed as int64");

static const size_t element_bytes[] = {
    [COGMAP_FLOAT64] = 8, [COGMAP_FLOAT32] = 4, [COGMAP_INT64] = 8, [COGMAP_UINT8] = 1};

static bool is_numeric(SEXP value)
{
    return TYPEOF(value) == REALSXP || TYPEOF(value) == LGLSXP || Rf_isInteger(value);
}

static bool is_whole(double number)
{
    return fabs(number) < 0x1p63 && number == trunc(number);
}

double to_number(SEXP value, const char *name)
{
    if (!is_numeric(value) || XLENGTH(value) != 1)
        refuse("`%s` must be one number", name);
    return Rf_asReal(value);
}

int64_t to_integer(SEXP value, const char *name)
{
    const double number = to_number(value, name);
    if (Rf_inherits(value, "integer64"))
        return *(const int64_t *)to_array(value, name, COGMAP_INT64);
    if (!is_whole(number))
        refuse("`%s` must be a whole number, not %g", name, number);
    return (int64_t)number;
}

size_t to_size(SEXP value, const char *name)
{
    const int64_t number = to_integer(value, name);
    if (number < 0)
        refuse("`%s` must not be negative", name);
    return number;
}

// Unmarked text goes as it is, since translating it would spoil file names in the C locale.
static const char *bytes_of(SEXP string, const char *name)
{
    if (string == NA_STRING)
        refuse("`%s` must not be NA", name);
    return Rf_getCharCE(string) == CE_LATIN1 ? Rf_translateCharUTF8(string) : CHAR(string);
}

const char *to_text(SEXP value, const char *name)
{
    if (value == R_NilValue)
        return NULL;
    if (!Rf_isString(value) || XLENGTH(value) != 1)
        refuse("`%s` must be one string", name);
    return bytes_of(STRING_ELT(value, 0), name);
}

const char *const *to_texts(SEXP value, const char *name)
{
    if (!Rf_isString(value))
        refuse("`%s` must be strings", name);
    const char **texts = (const char **)R_alloc(XLENGTH(value), sizeof *texts);
    for (R_xlen_t i = 0; i < XLENGTH(value); i++)
        texts[i] = bytes_of(STRING_ELT(value, i), name);
    return texts;
}

SEXP from_text(const char *text)
{
    return text ? Rf_ScalarString(Rf_mkCharCE(text, CE_UTF8)) : R_NilValue;
}

static size_t count_elements(const array *values)
{
    size_t count = 1;
    for (size_t axis = 0; axis < values->rank; axis++)
        count *= values->shape[axis];
    return count;
}

size_t array_bytes(const array *values)
{
    return count_elements(values) * element_bytes[values->type];
}

/** An array seen as a table: its first axis by all the others. */
typedef struct {
    size_t rows, columns;
    const size_t *starts; // where each of C's columns starts in R's array
} table;

static table as_table(const array *values)
{
    const size_t count = count_elements(values), rows = values->rank ? values->shape[0] : 1;
    if (count == 0)
        return (table){0};
    size_t *starts = (size_t *)R_alloc(count / rows, sizeof *starts);
    size_t columns = 1, stride = count;
    starts[0] = 0;
    for (size_t axis = values->rank; axis-- > 1; columns *= values->shape[axis]) {
        stride /= values->shape[axis];
        for (size_t column = columns; column < columns * values->shape[axis]; column++)
            starts[column] = starts[column - columns] + stride;
    }
    return (table){rows, columns, starts};
}

// Visit each element's index in R and in C, in bands of rows that keep both sides in the cache.
#define BAND_ROWS 16
#define FOR_EACH_ELEMENT(layout, statement)                                                   \
    for (size_t top = 0; top < (layout).rows; top += BAND_ROWS) {                             \
        const size_t end = top + BAND_ROWS < (layout).rows ? top + BAND_ROWS : (layout).rows; \
        for (size_t column = 0; column < (layout).columns; column++) {                        \
            const size_t start = (layout).starts[column];                                     \
            for (size_t row = top; row < end; row++) {                                        \
                const size_t in_r = start + row, in_c = row * (layout).columns + column;      \
                statement;                                                                    \
            }                                                                                 \
        }                                                                                     \
    }

static void *allocate(const array *values)
{
    return R_alloc(count_elements(values) + 1, element_bytes[values->type]); // never NULL
}

static array shaped_like(SEXP value, const char *name, cogmap_type type)
{
    SEXP dimensions = Rf_getAttrib(value, R_DimSymbol);
    if (dimensions == R_NilValue)
        return (array){NULL, type, 1, {XLENGTH(value)}};
    array values = {.type = type, .rank = XLENGTH(dimensions)};
    if (values.rank > COGMAP_MAX_RANK)
        refuse("`%s` has more than %d dimensions", name, COGMAP_MAX_RANK);
    for (size_t axis = 0; axis < values.rank; axis++)
        values.shape[axis] = INTEGER(dimensions)[axis];
    return values;
}

// Each of `axes` is a size, or a name for an axis of any size. This runs at every real-time step.
SEXP shim_has_shape(SEXP value, SEXP axes)
{
    SEXP dimensions = Rf_getAttrib(value, R_DimSymbol);
    const R_xlen_t rank = dimensions == R_NilValue ? 1 : XLENGTH(dimensions);
    bool fits = value != R_NilValue && rank == XLENGTH(axes);
    for (R_xlen_t axis = 0; fits && axis < rank; axis++) {
        const R_xlen_t size =
            dimensions == R_NilValue ? Rf_xlength(value) : INTEGER(dimensions)[axis];
        fits = !is_numeric(VECTOR_ELT(axes, axis)) || Rf_asReal(VECTOR_ELT(axes, axis)) == size;
    }
    return Rf_ScalarLogical(fits);
}

static const void *to_bytes(SEXP value, const char *name)
{
    if (TYPEOF(value) != RAWSXP)
        refuse("`%s` must be raw, not of type %s", name, Rf_type2char(TYPEOF(value)));
    const array values = shaped_like(value, name, COGMAP_UINT8);
    const uint8_t *source = RAW(value);
    if (values.rank == 1)
        return source;
    const table layout = as_table(&values);
    uint8_t *bytes = allocate(&values);
    FOR_EACH_ELEMENT(layout, bytes[in_c] = source[in_r])
    return bytes;
}

static void check_whole(const double *numbers, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (!is_whole(numbers[i]))
            refuse("`%s` must hold whole numbers, but element %zu is %g", name, i + 1, numbers[i]);
}

const void *to_array(SEXP value, const char *name, cogmap_type type)
{
    if (value == R_NilValue)
        return NULL;
    if (type == COGMAP_UINT8)
        return to_bytes(value, name);
    if (!is_numeric(value))
        refuse("`%s` must be numeric, not of type %s", name,
               Rf_isFactor(value) ? "factor" : Rf_type2char(TYPEOF(value)));
    // The bit64 package keeps an int64 in the bits of a double.
    if (type == COGMAP_INT64 && Rf_inherits(value, "integer64"))
        type = COGMAP_FLOAT64;
    const array values = shaped_like(value, name, type);
    if (type == COGMAP_FLOAT64 && TYPEOF(value) == REALSXP && values.rank == 1)
        return REAL(value);

    const double *source = REAL(PROTECT(Rf_coerceVector(value, REALSXP)));
    const table layout = as_table(&values);
    void *data = allocate(&values);
    if (type == COGMAP_FLOAT64) {
        FOR_EACH_ELEMENT(layout, ((double *)data)[in_c] = source[in_r])
    } else if (type == COGMAP_FLOAT32) {
        FOR_EACH_ELEMENT(layout, ((float *)data)[in_c] = (float)source[in_r])
    } else {
        check_whole(source, XLENGTH(value), name);
        FOR_EACH_ELEMENT(layout, ((int64_t *)data)[in_c] = (int64_t)source[in_r])
    }
    UNPROTECT(1);
    return data;
}

array make_array(SEXP shape, cogmap_type type)
{
    const int64_t *sizes = to_array(shape, "size", COGMAP_INT64);
    array values = {.type = type, .rank = Rf_xlength(shape)};
    double count = 1;
    for (size_t axis = 0; axis < values.rank; axis++) {
        count *= sizes[axis];
        if (axis == COGMAP_MAX_RANK || sizes[axis] < 0 || count > R_XLEN_T_MAX)
            refuse("R cannot make an array of that size");
        values.shape[axis] = sizes[axis];
    }
    values.data = sizes ? allocate(&values) : NULL;
    return values;
}

static void set_dimensions(SEXP value, const array *values)
{
    SEXP dimensions = PROTECT(Rf_allocVector(REALSXP, values->rank));
    for (size_t axis = 0; axis < values->rank; axis++)
        REAL(dimensions)[axis] = values->shape[axis];
    Rf_setAttrib(value, R_DimSymbol, dimensions);
    UNPROTECT(1);
}

SEXP from_array(array values)
{
    if (!values.data)
        return R_NilValue;
    const bool is_raw = values.type == COGMAP_UINT8;
    SEXP value = PROTECT(Rf_allocVector(is_raw ? RAWSXP : REALSXP, count_elements(&values)));
    const table layout = as_table(&values);
    const void *source = values.data;
    uint8_t *bytes = is_raw ? RAW(value) : NULL;
    double *numbers = is_raw ? NULL : REAL(value);
    if (is_raw) {
        FOR_EACH_ELEMENT(layout, bytes[in_r] = ((const uint8_t *)source)[in_c])
    } else if (values.type == COGMAP_FLOAT64) {
        FOR_EACH_ELEMENT(layout, numbers[in_r] = ((const double *)source)[in_c])
    } else if (values.type == COGMAP_FLOAT32) {
        FOR_EACH_ELEMENT(layout, numbers[in_r] = ((const float *)source)[in_c])
    } else {
        FOR_EACH_ELEMENT(layout, numbers[in_r] = (double)((const int64_t *)source)[in_c])
    }
    if (values.rank > 1)
        set_dimensions(value, &values);
    UNPROTECT(1);
    return value;
}

SEXP from_arrays(const array *arrays, size_t count)
{
    SEXP list = PROTECT(Rf_allocVector(VECSXP, count));
    for (size_t i = 0; i < count; i++)
        SET_VECTOR_ELT(list, i, from_array(arrays[i]));
    UNPROTECT(1);
    return list;
}

static array select_rows(const array *values, SEXP rows)
{
    const int64_t *indices = to_array(rows, "indices", COGMAP_INT64);
    array chosen = *values;
    chosen.shape[0] = 1;
    const size_t row_bytes = array_bytes(&chosen);
    chosen.shape[0] = XLENGTH(rows);
    chosen.data = allocate(&chosen);
    for (size_t i = 0; i < chosen.shape[0]; i++) {
        if (indices[i] < 1 || (size_t)indices[i] > values->shape[0])
            refuse("`indices` must be from 1 to %zu", values->shape[0]);
        memcpy((char *)chosen.data + i * row_bytes,
               (const char *)values->data + (indices[i] - 1) * row_bytes, row_bytes);
    }
    return chosen;
}

// A result's entry, or some of its rows. If exact, int64 comes as the bits of doubles.
SEXP shim_entry(SEXP result, SEXP name, SEXP rows, SEXP is_exact)
{
    library_call call = {0};
    const cogmap_result *object = to_object(result, "result", &cogmap_result_kind, &call);
    const char *key = to_text(name, "name");
    array entry = {0};
    const void *data = NULL;
    begin_call(&call);
    end_call(&call, cogmap_result_get(object, key, &entry.type, &entry.rank, entry.shape, &data,
                                      &call.error));
    if (entry.type == COGMAP_TEXT)
        return from_text(data);
    entry.data = data ? (void *)data : allocate(&entry);
    if (entry.type == COGMAP_INT64 && Rf_asLogical(is_exact))
        entry.type = COGMAP_FLOAT64;
    return from_array(rows == R_NilValue ? entry : select_rows(&entry, rows));
}
