"""What the public headers declare. They keep to a plain style, and anything else is an error."""

import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Type:
    """`const char *const *` has the base "char", 2 pointers and is constant."""

    base: str
    pointers: int
    is_constant: bool


@dataclass(frozen=True)
class Function:
    name: str
    returns: Type
    parameters: dict[str, Type]
    declaration: str


@dataclass
class Interface:
    constants: dict[str, int] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # the integer type under each enum
    handles: list[str] = field(default_factory=list)
    callbacks: list[Function] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    message_size: int = 0  # of cogmap_error, the one struct with a public layout


def parse_declarator(text: str) -> tuple[str, Type]:
    *words, name = re.findall(r"\w+", text)
    (base,) = (word for word in words if word != "const")
    return name, Type(base, text.count("*"), words[0] == "const")


def parse_function(head: str, parameters: str) -> Function:
    name, returns = parse_declarator(head)
    listed = [] if parameters == "void" else parameters.split(",")
    return Function(name, returns, dict(map(parse_declarator, listed)), f"{head}({parameters})")


def add_statement(interface: Interface, statement: str) -> None:
    if match := re.fullmatch(r"COGMAP_API ([^(]+)\( ?(.*)\)", statement):
        interface.functions.append(parse_function(match[1], match[2]))
    elif match := re.fullmatch(r"typedef (\w+) \(\*(\w+)\)\( ?(.*)\)", statement):
        interface.callbacks.append(parse_function(f"{match[1]} {match[2]}", match[3]))
    elif match := re.fullmatch(r"typedef struct (\w+) \1", statement):
        interface.handles.append(match[1])
    elif match := re.fullmatch(r"typedef (\w+) (\w+)", statement):
        interface.aliases[match[2]] = match[1]
    elif match := re.fullmatch(r"enum \{(.*)\}", statement):
        for name, value in (member.split("=") for member in match[1].split(",")):
            interface.constants[name.strip()] = int(value)
    elif match := re.fullmatch(
        r"typedef struct (cogmap_error) \{ cogmap_status status; char message\[(\d+)\]; \} \1",
        statement,
    ):
        interface.message_size = int(match[2])
    else:
        raise ValueError(f"the bindings cannot be generated from: {statement}")


def add_header(interface: Interface, text: str) -> None:
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)
    for name, value in re.findall(r"^#define (COGMAP_\w+) (\d+) *$", text, flags=re.MULTILINE):
        interface.constants[name] = int(value)
    text = re.sub(r"^#.*|COGMAP_(BEGIN|END)_DECLARATIONS", "", text, flags=re.MULTILINE)
    for statement in re.findall(r"((?:[^;{]|\{[^}]*\})+);", text):
        add_statement(interface, " ".join(statement.split()))


def read_interface() -> Interface:
    interface = Interface()
    for header in sorted((ROOT / "include" / "cogmap").glob("*.h")):
        add_header(interface, header.read_text(encoding="utf-8"))
    return interface
