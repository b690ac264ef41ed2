// What surrounds a call into the library: Ctrl-C, errors, and the way back into R for samplers.
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>

#include "shim.h"

// R has one thread, and calls nest only through samplers.
static size_t depth;
static cogmap_context *volatile watched;
static struct sigaction r_handler;
static volatile sig_atomic_t was_interrupted;
static SEXP held_jump;
static bool is_holding_jump;

void R_init_cogmap(DllInfo *library)
{
    R_registerRoutines(library, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
    register_snapshots(library);
    held_jump = R_MakeUnwindCont();
    R_PreserveObject(held_jump);
}

SEXP shim_built_for(void)
{
    return Rf_ScalarReal(COGMAP_ABI_VERSION);
}

SEXP call_package(const char *function, SEXP first, SEXP second)
{
    SEXP call = PROTECT(Rf_lang3(Rf_install(function), first, second));
    SEXP package = PROTECT(Rf_mkString("cogmap"));
    SEXP value = Rf_eval(call, R_FindNamespace(package));
    UNPROTECT(2);
    return value;
}

_Noreturn static void raise_error(cogmap_status status, const char *message)
{
    SEXP number = PROTECT(Rf_ScalarInteger(status));
    call_package("raise", number, PROTECT(from_text(message)));
    Rf_error("%s", message); // not reached
}

void refuse(const char *format, ...)
{
    cogmap_error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    raise_error(COGMAP_ERROR_ARGUMENT, error.message);
}

// R's own handler still gets the signal. It only takes a note, which end_call acts on.
static void cancel_and_pass_on(int signal_number)
{
    was_interrupted = true;
    cogmap_context_cancel(watched);
    sigaction(signal_number, &r_handler, NULL);
    raise(signal_number);
}

void begin_call(const library_call *call)
{
    if (depth++ > 0 || !call->context)
        return;
    watched = call->context;
    const struct sigaction handler = {.sa_handler = cancel_and_pass_on, .sa_flags = SA_RESTART};
    sigaction(SIGINT, NULL, &r_handler);
    sigaction(SIGINT, &handler, NULL);
}

static void stop_watching(void)
{
    sigaction(SIGINT, &r_handler, NULL);
    if (was_interrupted)
        cogmap_context_resume(watched);
    was_interrupted = false;
    watched = NULL;
}

void end_call(const library_call *call, cogmap_status status)
{
    if (--depth == 0 && watched)
        stop_watching();
    if (is_holding_jump) {
        is_holding_jump = false;
        R_ContinueUnwind(held_jump);
    }
    if (status == COGMAP_ERROR_CANCELLED)
        R_CheckUserInterrupt();
    if (status != COGMAP_OK)
        raise_error(status, call->error.message);
}

bool is_in_call(void)
{
    return depth > 0;
}

enum {
    SAMPLED_PARTS = 4 // states, observations, controls and functions
};

typedef struct {
    SEXP sampler;
    array parameters;
    uint64_t seed;
    size_t sequences, steps;
    double *parts[SAMPLED_PARTS];
} sample_request;

// The R side has checked the parts' shapes.
static SEXP fill_request(void *data)
{
    const sample_request *request = data;
    const void *scratch = vmaxget();
    SEXP numbers = PROTECT(Rf_allocVector(REALSXP, 3));
    REAL(numbers)[0] = request->sequences;
    REAL(numbers)[1] = request->steps;
    REAL(numbers)[2] = request->seed % INT32_MAX; // what set.seed can take
    SEXP parameters = PROTECT(from_array(request->parameters));
    SEXP call = PROTECT(Rf_lang3(request->sampler, numbers, parameters));
    SEXP parts = PROTECT(Rf_eval(call, R_BaseEnv));
    for (size_t i = 0; i < SAMPLED_PARTS; i++) {
        SEXP part = VECTOR_ELT(parts, i);
        if (request->parts[i])
            memcpy(request->parts[i], to_array(part, "a sample", COGMAP_FLOAT64),
                   XLENGTH(part) * sizeof(double));
    }
    vmaxset(scratch);
    UNPROTECT(4);
    return R_NilValue;
}

static void hold_jump(void *landing, Rboolean is_jumping)
{
    if (is_jumping)
        longjmp(*(jmp_buf *)landing, 1);
}

// An error or an interrupt must not jump over the library's frames, so it waits for end_call.
static int32_t run_sampler(void *user, const double *parameters, uint64_t seed, size_t sequences,
                           size_t steps, double *states, double *observations, double *controls,
                           double *functions)
{
    SEXP sampler = CAR((SEXP)user), first_parameters = CDR((SEXP)user);
    const size_t count = Rf_xlength(first_parameters);
    sample_request request = {
        .sampler = sampler,
        .parameters = {count ? (void *)parameters : NULL, COGMAP_FLOAT64, 1, {count}},
        .seed = seed,
        .sequences = sequences,
        .steps = steps,
        .parts = {states, observations, controls, functions},
    };
    jmp_buf landing;
    if (setjmp(landing)) {
        is_holding_jump = true;
        return 1;
    }
    R_UnwindProtect(fill_request, &request, hold_jump, &landing, held_jump);
    return 0;
}

SEXP shim_custom_system(SEXP context, SEXP sampler, SEXP sizes, SEXP parameters)
{
    library_call call = {0};
    cogmap_context *workers = to_object(context, "context", &cogmap_context_kind, &call);
    const int64_t *size = to_array(sizes, "sizes", COGMAP_INT64);
    const double *values = to_array(parameters, "parameters", COGMAP_FLOAT64);
    SEXP user = PROTECT(Rf_cons(sampler, parameters));
    cogmap_system *system = NULL;
    begin_call(&call);
    end_call(&call, cogmap_system_create_custom(workers, run_sampler, user, size[0], size[1],
                                                size[2], size[3], values, Rf_xlength(parameters),
                                                &system, &call.error));
    SEXP handle = from_object(system, &cogmap_system_kind, workers);
    keep_with(handle, user);
    UNPROTECT(1);
    return handle;
}

// The R side has checked that `reduce` keeps the length, and that it cannot close this handle.
SEXP shim_reduce_gradients(SEXP trainer, SEXP reduce)
{
    library_call call = {0};
    cogmap_trainer *object = to_object(trainer, "trainer", &cogmap_trainer_kind, &call);
    float *gradients = NULL;
    size_t count = 0;
    begin_call(&call);
    end_call(&call, cogmap_trainer_compute(object, &gradients, &count, &call.error));
    const array own = {gradients, COGMAP_FLOAT32, 1, {count}};
    SEXP request = PROTECT(Rf_lang2(reduce, PROTECT(from_array(own))));
    SEXP sums = PROTECT(Rf_eval(request, R_BaseEnv));
    memcpy(gradients, to_array(sums, "the sum", COGMAP_FLOAT32), array_bytes(&own));
    UNPROTECT(3);
    return R_NilValue;
}
