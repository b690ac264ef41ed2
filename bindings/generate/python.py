"""The text of bindings/python/cogmap/_raw.py. _library.py gives its words their meaning."""

from headers import Function, Interface, Type

PREAMBLE = '''\
"""The C interface, as `./run generate` writes it from the headers. Do not edit."""

# ruff: noqa: E501

import ctypes as c

from ._library import Library, Reference
'''

SCALARS = {
    "void": "None",
    "uint8_t": "c.c_uint8",
    "int32_t": "c.c_int32",
    "int64_t": "c.c_int64",
    "uint64_t": "c.c_uint64",
    "size_t": "c.c_size_t",
    "float": "c.c_float",
    "double": "c.c_double",
}


def spell_plainly(interface: Interface, c_type: Type) -> str:
    """As a type that C hands over: a function's result, or a callback's parameter."""
    if c_type.pointers:
        return "c.c_char_p" if (c_type.base, c_type.pointers) == ("char", 1) else "c.c_void_p"
    return SCALARS.get(interface.aliases.get(c_type.base, c_type.base), c_type.base)


def spell_parameter(interface: Interface, c_type: Type) -> str:
    if c_type.base in interface.handles and c_type.pointers == 1:
        return c_type.base
    if c_type.pointers == 0 or (c_type.base in ("void", "char") and c_type.pointers == 1):
        return spell_plainly(interface, c_type)
    pointee = Type(c_type.base, c_type.pointers - 1, c_type.is_constant)
    return f"c.POINTER({spell_plainly(interface, pointee)})"


def declare(interface: Interface, function: Function) -> str:
    parameters = list(function.parameters.values())
    if function.returns.base != "cogmap_status":
        kind, arguments = "function", [spell_plainly(interface, function.returns)]
    elif parameters.pop() != Type("cogmap_error", 1, False):
        raise ValueError(f"{function.name} returns a status, so it must end in an error record")
    elif parameters[-1] in [Type(handle, 2, False) for handle in interface.handles]:
        kind, arguments = "maker", [parameters.pop().base]
    else:
        kind, arguments = "fallible", []
    arguments += [spell_parameter(interface, c_type) for c_type in parameters]
    listed = ", ".join([f'"{function.name}"', *arguments])
    return f"{function.name} = library.{kind}({listed})"


def declare_callback(interface: Interface, callback: Function) -> str:
    types = [callback.returns, *callback.parameters.values()]
    listed = ", ".join(spell_plainly(interface, c_type) for c_type in types)
    return f"{callback.name} = c.CFUNCTYPE({listed})"


def declare_handle(name: str) -> str:
    return (
        f"\nclass {name}(Reference):\n"
        f'    release = library.function("{name}_release", None, c.c_void_p)\n'
    )


def write(interface: Interface) -> str:
    sections = [
        [f"{name} = {value}" for name, value in interface.constants.items()],
        [f"library = Library(COGMAP_ABI_VERSION, message_size={interface.message_size})"],
        [declare_handle(name) for name in interface.handles],
        [declare_callback(interface, callback) for callback in interface.callbacks],
        [
            declare(interface, function)
            for function in interface.functions
            if not function.name.endswith("_release")
        ],
    ]
    return "\n".join([PREAMBLE, *("\n".join(lines) + "\n" for lines in sections if lines)])
