/*
 * R values to and from the library's. raw.c is generated from the headers on top of this.
 *
 * Any function here may raise an R error, which is a longjmp. So all conversions come before
 * begin_call or after end_call, and scratch memory is R_alloc's, which R takes back by itself.
 * An argument's `name` is for messages. R's NULL is C's.
 */
#ifndef SHIM_H
#define SHIM_H

#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <Rinternals.h>
#include <cogmap/cogmap.h>
#include <stdbool.h>

// calls.c

typedef struct {
    cogmap_context *context; // what Ctrl-C cancels: that of the first handle that has one
    cogmap_error error;
} library_call;

void begin_call(const library_call *call);

/** Pass on a sampler's error, an interrupt or a failure, now that the library has returned. */
void end_call(const library_call *call, cogmap_status status);

/** Whether the library is waiting for a sampler, and so may be using any handle. */
bool is_in_call(void);

/** Raise a cogmap_argument_error. */
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** Call a function of the package's own. */
SEXP call_package(const char *function, SEXP first, SEXP second);

// handles.c

typedef struct {
    const char *name;
    void (*retain)(void *), (*release)(void *);
    bool is_brief;
} handle_kind;

extern const handle_kind cogmap_context_kind, cogmap_result_kind, cogmap_system_kind,
    cogmap_trainer_kind;

void register_snapshots(DllInfo *library);
void *to_object(SEXP value, const char *name, const handle_kind *kind, library_call *call);
const void *to_objects(SEXP list, const char *name, const handle_kind *kind, library_call *call);

/** A handle that takes over the caller's reference, and one that makes its own. */
SEXP from_object(void *object, const handle_kind *kind, cogmap_context *context);
SEXP share_object(void *object, const handle_kind *kind, cogmap_context *context);

/** Keep `value` from the garbage collector for as long as the handle lives. */
void keep_with(SEXP pointer, SEXP value);

// values.c

/** A row-major array. */
typedef struct {
    void *data;
    cogmap_type type;
    size_t rank, shape[COGMAP_MAX_RANK];
} array;

double to_number(SEXP value, const char *name);
int64_t to_integer(SEXP value, const char *name);
size_t to_size(SEXP value, const char *name);
const char *to_text(SEXP value, const char *name);
const char *const *to_texts(SEXP value, const char *name);
SEXP from_text(const char *text);

/** The elements of an R array in row-major order: value[i, j] is C's [i - 1][j - 1]. */
const void *to_array(SEXP value, const char *name, cogmap_type type);

/** Room for the library to write an array of this shape. */
array make_array(SEXP shape, cogmap_type type);
size_t array_bytes(const array *values);

/** The inverse of to_array. Bytes become raw, and the other types double. */
SEXP from_array(array values);
SEXP from_arrays(const array *arrays, size_t count);

// Routines that are not generated.

SEXP shim_close(SEXP pointer);
SEXP shim_is_open(SEXP pointer);
SEXP shim_share(SEXP pointer);
SEXP shim_built_for(void);
SEXP shim_has_shape(SEXP value, SEXP axes);
SEXP shim_entry(SEXP result, SEXP name, SEXP rows, SEXP is_exact);
SEXP shim_custom_system(SEXP context, SEXP sampler, SEXP sizes, SEXP parameters);
SEXP shim_reduce_gradients(SEXP trainer, SEXP reduce);

// clang-format off
#define ROUTINE(name, arguments) {#name, (DL_FUNC)(name), arguments}
#define ROUTINES_BY_HAND                                                              \
    ROUTINE(shim_close, 1), ROUTINE(shim_is_open, 1), ROUTINE(shim_share, 1),         \
    ROUTINE(shim_built_for, 0), ROUTINE(shim_entry, 4), ROUTINE(shim_custom_system, 4), \
    ROUTINE(shim_has_shape, 2), ROUTINE(shim_reduce_gradients, 2)
// clang-format on

extern const R_CallMethodDef routines[];
attribute_visible void R_init_cogmap(DllInfo *library);

#endif
