/*
 * Handles as external pointers.
 *
 * R reloads an external pointer as NULL, and has no hook for saving one. It does have one for
 * ALTREP vectors, so each pointer protects an empty vector that asks for the handle's contents when
 * it is serialised, and is reloaded as those contents. The first use then revives the handle.
 */
#include "shim.h"

#include <R_ext/Altrep.h>

typedef struct {
    const handle_kind *kind;
    void *object;
    cogmap_context *context;
    bool is_closed;
} handle;

enum {
    SNAPSHOT,
    KEPT,
    PROTECTED_SLOTS
};

static R_altrep_class_t snapshot_class;
static SEXP handle_tag;

static R_xlen_t snapshot_length(SEXP snapshot)
{
    (void)snapshot;
    return 0;
}

static void *snapshot_data(SEXP snapshot, Rboolean is_writable)
{
    static Rbyte nothing;
    (void)snapshot, (void)is_writable;
    return &nothing;
}

static SEXP take_snapshot(SEXP snapshot)
{
    SEXP pointer = R_altrep_data1(snapshot);
    return call_package("take_snapshot", pointer, shim_is_open(pointer));
}

static SEXP reload_snapshot(SEXP class, SEXP contents)
{
    (void)class;
    return contents;
}

void register_snapshots(DllInfo *library)
{
    handle_tag = Rf_install("cogmap_handle");
    snapshot_class = R_make_altraw_class("snapshot", "cogmap", library);
    R_set_altrep_Length_method(snapshot_class, snapshot_length);
    R_set_altvec_Dataptr_method(snapshot_class, snapshot_data);
    R_set_altrep_Serialized_state_method(snapshot_class, take_snapshot);
    R_set_altrep_Unserialize_method(snapshot_class, reload_snapshot);
}

static void let_go(handle *self)
{
    self->kind->release(self->object);
    cogmap_context_release(self->context);
    self->object = self->context = NULL;
}

static void finalize(SEXP pointer)
{
    handle *self = R_ExternalPtrAddr(pointer);
    if (!self)
        return;
    let_go(self);
    R_Free(self);
    R_ClearExternalPtr(pointer);
}

static void attach(SEXP pointer, handle *self)
{
    R_SetExternalPtrAddr(pointer, self);
    R_RegisterCFinalizer(pointer, finalize);
    SET_VECTOR_ELT(R_ExternalPtrProtected(pointer), SNAPSHOT,
                   R_new_altrep(snapshot_class, pointer, R_NilValue));
}

SEXP from_object(void *object, const handle_kind *kind, cogmap_context *context)
{
    SEXP slots = PROTECT(Rf_allocVector(VECSXP, PROTECTED_SLOTS));
    SEXP pointer = PROTECT(R_MakeExternalPtr(NULL, handle_tag, slots));
    handle *self = R_Calloc(1, handle);
    *self = (handle){.kind = kind, .object = object};
    if (!kind->is_brief)
        self->context = kind == &cogmap_context_kind ? object : context;
    cogmap_context_retain(self->context);
    attach(pointer, self);

    SEXP classes = PROTECT(Rf_allocVector(STRSXP, 2));
    SET_STRING_ELT(classes, 0, Rf_mkChar(kind->name));
    SET_STRING_ELT(classes, 1, PRINTNAME(handle_tag));
    Rf_setAttrib(pointer, R_ClassSymbol, classes);
    UNPROTECT(3);
    return pointer;
}

SEXP share_object(void *object, const handle_kind *kind, cogmap_context *context)
{
    kind->retain(object);
    return from_object(object, kind, context);
}

void keep_with(SEXP pointer, SEXP value)
{
    SET_VECTOR_ELT(R_ExternalPtrProtected(pointer), KEPT, value);
}

static bool is_handle(SEXP value)
{
    return TYPEOF(value) == EXTPTRSXP && R_ExternalPtrTag(value) == handle_tag;
}

static SEXP snapshot_of(SEXP pointer)
{
    return VECTOR_ELT(R_ExternalPtrProtected(pointer), SNAPSHOT);
}

static void revive(SEXP pointer)
{
    SEXP fresh = PROTECT(call_package("revive", pointer, snapshot_of(pointer)));
    handle *self = R_ExternalPtrAddr(fresh);
    R_ClearExternalPtr(fresh);
    attach(pointer, self);
    UNPROTECT(1);
}

static const handle *open_handle(SEXP value, const char *name, const char *kind_name)
{
    if (!is_handle(value))
        refuse("`%s` must be a %s, not of type %s", name, kind_name, Rf_type2char(TYPEOF(value)));
    if (!R_ExternalPtrAddr(value))
        revive(value);
    const handle *self = R_ExternalPtrAddr(value);
    if (self->is_closed)
        refuse("this %s is closed", self->kind->name);
    return self;
}

void *to_object(SEXP value, const char *name, const handle_kind *kind, library_call *call)
{
    if (value == R_NilValue)
        return NULL;
    const handle *self = open_handle(value, name, kind->name);
    if (self->kind != kind)
        refuse("`%s` must be a %s, not a %s", name, kind->name, self->kind->name);
    if (!call->context)
        call->context = self->context;
    return self->object;
}

const void *to_objects(SEXP list, const char *name, const handle_kind *kind, library_call *call)
{
    if (TYPEOF(list) != VECSXP)
        refuse("`%s` must be a list of %s", name, kind->name);
    void **objects = (void **)R_alloc(XLENGTH(list), sizeof *objects);
    for (R_xlen_t i = 0; i < XLENGTH(list); i++)
        objects[i] = to_object(VECTOR_ELT(list, i), name, kind, call);
    return objects;
}

SEXP shim_share(SEXP pointer)
{
    const handle *self = open_handle(pointer, "x", CHAR(PRINTNAME(handle_tag)));
    return share_object(self->object, self->kind, self->context);
}

SEXP shim_is_open(SEXP pointer)
{
    if (!is_handle(pointer))
        refuse("`x` must be a cogmap_handle");
    const handle *self = R_ExternalPtrAddr(pointer);
    return Rf_ScalarLogical(self ? !self->is_closed : Rf_xlength(snapshot_of(pointer)) > 0);
}

SEXP shim_close(SEXP pointer)
{
    if (!Rf_asLogical(shim_is_open(pointer)))
        return R_NilValue;
    handle *self = R_ExternalPtrAddr(pointer);
    if (!self) {
        SET_VECTOR_ELT(R_ExternalPtrProtected(pointer), SNAPSHOT, R_NilValue);
        return R_NilValue;
    }
    self->is_closed = true;
    if (!is_in_call()) // otherwise it is left to the finalizer
        let_go(self);
    return R_NilValue;
}
