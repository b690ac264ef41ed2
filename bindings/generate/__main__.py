"""Write the bindings' raw declarations from the public headers, or with --check compare them."""

import sys

import julia
import python
import r
from headers import ROOT, read_interface

WRITERS = {
    "bindings/python/cogmap/_raw.py": python.write,
    "bindings/julia/src/raw.jl": julia.write,
    "bindings/r/src/raw.c": r.write,
}


def main() -> int:
    interface = read_interface()
    texts = {ROOT / name: write(interface) for name, write in WRITERS.items()}
    stale = [path for path, text in texts.items() if not path.exists() or path.read_text() != text]
    if sys.argv[1:] != ["--check"]:
        for path in stale:
            path.write_text(texts[path])
        return 0
    for path in stale:
        print(f"{path} is stale: ./run generate writes it afresh")
    print(f"{len(texts) - len(stale)} passed, {len(stale)} failed, 0 skipped")
    return bool(stale)


sys.exit(main())
