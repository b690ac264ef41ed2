"""The text of bindings/julia/src/raw.jl."""

from headers import Function, Interface, Type

PREAMBLE = """\
# The C interface, as `./run generate` writes it from the headers. Do not edit.
# The module that includes this file defines `libcogmap`, the library's path.
# gc_safe lets other threads collect garbage while a call runs.
"""

SCALARS = {
    "void": "Cvoid",
    "char": "UInt8",
    "uint8_t": "UInt8",
    "int32_t": "Int32",
    "int64_t": "Int64",
    "uint64_t": "UInt64",
    "size_t": "Csize_t",
    "float": "Float32",
    "double": "Float64",
}


def spell(c_type: Type) -> str:
    if c_type.base == "char" and c_type.pointers:
        return "Ptr{" * (c_type.pointers - 1) + "Cstring" + "}" * (c_type.pointers - 1)
    return "Ptr{" * c_type.pointers + SCALARS.get(c_type.base, c_type.base) + "}" * c_type.pointers


def wrap(function: Function) -> str:
    typed = ", ".join(f"{name}::{spell(c_type)}" for name, c_type in function.parameters.items())
    return (
        f"{function.name}({', '.join(function.parameters)}) =\n"
        f"    @ccall gc_safe=true libcogmap.{function.name}({typed})::{spell(function.returns)}"
    )


def write(interface: Interface) -> str:
    sections = [
        [f"const {name} = {value}" for name, value in interface.constants.items()],
        [f"const {name} = {SCALARS[base]}" for name, base in interface.aliases.items()],
        [f"const {callback.name} = Ptr{{Cvoid}}" for callback in interface.callbacks],
        [f"abstract type {name} end" for name in interface.handles],
        [
            "struct cogmap_error",
            "    status::cogmap_status",
            f"    message::NTuple{{{interface.message_size},UInt8}}",
            "end",
        ],
        [wrap(function) for function in interface.functions],
    ]
    return "\n".join([PREAMBLE, *("\n".join(lines) + "\n" for lines in sections if lines)])
