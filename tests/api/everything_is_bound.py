"""Each binding calls every public function, or gives its reason in the binding's unbound.txt."""

import re
import sys
from fnmatch import fnmatch
from pathlib import Path

from headers import ROOT, read_interface

SOURCES = ("cogmap/**/*.py", "src/*.jl", "src/*.[ch]", "R/*.R")
DOCSTRINGS = r'"""[\s\S]*?"""|^".*"$'
STRINGS = r'"(?:\\.|[^"\\])*"'
C_COMMENTS, OTHER_COMMENTS = r"//.*|/\*[\s\S]*?\*/", r"#=[\s\S]*?=#|#.*"


def names_in_code(text: str, suffix: str) -> set[str]:
    """A comment or a docstring calls nothing. Other strings may name a routine, or hold a #."""
    comments = C_COMMENTS if suffix in (".c", ".h") else OTHER_COMMENTS
    code = re.sub(f"{DOCSTRINGS}|({STRINGS})|{comments}", r" \1 ", text, flags=re.MULTILINE)
    return set(re.findall(r"\bcogmap_\w+", code))


def used_names(binding: Path) -> set[str]:
    paths = [path for pattern in SOURCES for path in binding.glob(pattern)]
    written = [path for path in paths if path.stem.lstrip("_") != "raw"]
    return set().union(*(names_in_code(path.read_text(), path.suffix) for path in written))


def find_faults(binding: Path, functions: set[str]) -> list[str]:
    """A line of unbound.txt is a name or a shell pattern, a colon, and the reason."""
    listing = binding / "unbound.txt"
    excused = re.findall(r"^(\S+): \S", listing.read_text(), flags=re.MULTILINE)
    unused = sorted(functions - used_names(binding))
    return [
        f"{binding} does not use {name}"
        for name in unused
        if not any(fnmatch(name, pattern) for pattern in excused)
    ] + [
        f"{listing} has no need of {pattern}"
        for pattern in excused
        if not any(fnmatch(name, pattern) for name in unused)
    ]


def main() -> int:
    sample = '"""cogmap_a\\n"""; f("#", "cogmap_b", cogmap_c) # cogmap_d'
    assert names_in_code(sample, ".py") == {"cogmap_b", "cogmap_c"}
    functions = {function.name for function in read_interface().functions}
    faults = [find_faults(test.parent, functions) for test in sorted(ROOT.glob("bindings/*/test"))]
    for lines in filter(None, faults):
        print("\n".join(lines))
    print(f"{faults.count([])} passed, {len(faults) - faults.count([])} failed, 0 skipped")
    return any(faults)


sys.exit(main())
