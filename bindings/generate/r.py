"""The text of bindings/r/src/raw.c: a .Call routine for each function, built on shim.h.

A routine takes the C function's arguments in order, but for the handle that it makes and the error
record. For an array that the function writes, R passes the shape, and gets the array back.
"""

from dataclasses import dataclass, field

from headers import Function, Interface, Type

PREAMBLE = """\
// The C interface as .Call routines, as `./run generate` writes it from the headers. Do not edit.
// clang-format off
#include "shim.h"
"""

BY_HAND = {"cogmap_result_get", "cogmap_system_create_custom", "cogmap_trainer_compute"}

# No call on these runs for long, so they are spared the cost of watching for Ctrl-C.
BRIEF = {
    f"cogmap_{kind}" for kind in ("agent", "config", "filter", "localizer", "result", "stream")
}

ELEMENTS = {
    "double": "COGMAP_FLOAT64",
    "float": "COGMAP_FLOAT32",
    "int64_t": "COGMAP_INT64",
    "size_t": "COGMAP_INT64",
    "uint8_t": "COGMAP_UINT8",
    "void": "COGMAP_UINT8",
}
SCALARS = {"double": "to_number", "size_t": "to_size", "uint64_t": "to_size"}


@dataclass
class Routine:
    parameters: list[str] = field(default_factory=list)
    preparation: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    made: str = ""


def convert(name: str, c_type: Type, handles: list[str]) -> str:
    """The declaration of c_NAME, from the R value r_NAME."""
    base, named = c_type.base, f'r_{name}, "{name}"'
    if base in handles and c_type.pointers == 2:
        return f"const {base} *const *c_{name} = to_objects({named}, &{base}_kind, &call);"
    if base in handles:
        return f"{base} *c_{name} = to_object({named}, &{base}_kind, &call);"
    if base == "char" and c_type.pointers == 2:
        return f"const char *const *c_{name} = to_texts({named});"
    if base == "char":
        return f"const char *c_{name} = to_text({named});"
    if not c_type.pointers:
        return f"const {base} c_{name} = {SCALARS.get(base, 'to_integer')}({named});"
    if c_type.is_constant:
        return f"const {base} *c_{name} = to_array({named}, {ELEMENTS[base]});"
    return f"const array c_{name} = make_array(r_{name}, {ELEMENTS[base]});"


def plan(function: Function, handles: list[str]) -> Routine:
    routine = Routine()
    for name, c_type in function.parameters.items():
        is_handle, is_written = c_type.base in handles, c_type.pointers and not c_type.is_constant
        if c_type.base == "cogmap_error":
            routine.arguments.append("&call.error")
        elif is_handle and is_written and c_type.pointers == 2:
            routine.made = c_type.base
            routine.preparation.append(f"{c_type.base} *made = NULL;")
            routine.arguments.append("&made")
        else:
            routine.parameters.append(f"SEXP r_{name}")
            routine.preparation.append(convert(name, c_type, handles))
            is_output = is_written and not is_handle
            routine.arguments.append(f"c_{name}.data" if is_output else f"c_{name}")
            routine.outputs += [f"c_{name}"] if is_output else []
    return routine


def finish(function: Function, routine: Routine, handles: list[str]) -> list[str]:
    """The call itself, and the value for R."""
    call, returned = f"{function.name}({', '.join(routine.arguments)})", function.returns.base
    if returned == "char":
        return [f"return from_text({call});"]
    if returned in handles:
        return [f"return share_object({call}, &{returned}_kind, call.context);"]
    if returned not in ("void", "cogmap_status"):
        return [f"return Rf_ScalarReal({call});"]
    if routine.made:
        value = f"from_object(made, &{routine.made}_kind, call.context)"
    elif len(routine.outputs) > 1:
        value = f"from_arrays((array[]){{{', '.join(routine.outputs)}}}, {len(routine.outputs)})"
    else:
        value = f"from_array({routine.outputs[0]})" if routine.outputs else "R_NilValue"
    if returned == "void":
        return [f"{call};", f"return {value};"]
    return ["begin_call(&call);", f"end_call(&call, {call});", f"return {value};"]


def wrap(function: Function, handles: list[str]) -> str:
    routine = plan(function, handles)
    body = routine.preparation + finish(function, routine, handles)
    if any("&call" in line for line in body):
        body.insert(0, "library_call call = {0};")
    head = f"static SEXP call_{function.name}({', '.join(routine.parameters) or 'void'})"
    return "\n".join([head, "{", *(f"    {line}" for line in body), "}\n"])


def define_kind(handle: str) -> str:
    members = f"retain_{handle}, release_{handle}, {str(handle in BRIEF).lower()}"
    return (
        f"static void retain_{handle}(void *object) {{ {handle}_retain(object); }}\n"
        f"static void release_{handle}(void *object) {{ {handle}_release(object); }}\n"
        f'const handle_kind {handle}_kind = {{"{handle}", {members}}};\n'
    )


def write(interface: Interface) -> str:
    handles = interface.handles
    functions = [
        function
        for function in interface.functions
        if function.name not in BY_HAND and not function.name.endswith(("_retain", "_release"))
    ]
    rows = [
        f'    {{"{function.name}", (DL_FUNC)call_{function.name}, '
        f"{len(plan(function, handles).parameters)}}},\n"
        for function in functions
    ]
    table = (
        f"const R_CallMethodDef routines[] = {{\n{''.join(rows)}"
        "    ROUTINES_BY_HAND,\n    {NULL, NULL, 0},\n};\n"
    )
    wrappers = [wrap(function, handles) for function in functions]
    return "\n".join([PREAMBLE, *map(define_kind, handles), *wrappers, table])
