"""The ABI against its baseline and each release. Usage: abi.py check|write BUILD_FOLDER

The baseline, which `write` renews, must match exactly, so that every change is seen in review. A
release's folder is a copy of the baseline of its day, and only additions may set us apart from it.

abidiff needs debugging information, which a release build lacks. So it is shown a stand-in: the
public headers with an empty body for each function. Opaque structs have no insides there. The
compiler holds the real definitions to those headers, and the real exports are compared with them.
"""

import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from headers import ROOT, Interface, read_interface

BASELINE = ROOT / "tests/api/baseline"
RELEASES = sorted(ROOT.glob("tests/api/release-*"))
TYPES, NAMES = "functions.abi", "names.txt"
PORTABLE = ["--no-architecture", "--no-corpus-path"]


def output(*command: str | Path, **options: object) -> str:
    return subprocess.check_output(command, text=True, **options)


def build_stand_in(interface: Interface, folder: str) -> Path:
    bodies = [f"{f.declaration} {{ __builtin_trap(); }}\n" for f in interface.functions]
    Path(folder, "cogmap.c").write_text("#include <cogmap/cogmap.h>\n" + "".join(bodies))
    output("cc", "-g", "-shared", "-fPIC", f"-I{ROOT}/include", "cogmap.c", cwd=folder)
    return Path(folder, "a.out")


def describe_types(stand_in: Path) -> str:
    tidy = ["--no-comp-dir-path", "--no-show-locs", "--no-elf-needed", "--type-id-style", "hash"]
    return output("abidw", *PORTABLE, *tidy, stand_in)


def list_names(interface: Interface, build: Path) -> list[str]:
    """What callers depend on and abidiff cannot see: constants, options and their choices."""
    page = output(build / "src/cli/cogmap", "info", "--options")
    rows = re.findall(r"^\| `([\w.]+)` \|[^|]*\| ([a-z ]*[a-z]):?([^|]*)", page, flags=re.MULTILINE)
    options = [f"{key}: {kind}\n" for key, kind, _ in rows]
    options += [
        f"{key} = {word.strip()}\n"
        for key, kind, words in rows
        if kind == "choice"
        for word in words.split(",")
    ]
    constants = [f"{name} = {value}\n" for name, value in interface.constants.items()]
    return sorted(constants) + sorted(options)


def differences(expected: list[str], found: list[str]) -> str:
    return "".join(difflib.unified_diff(expected, found, "expected", "found", n=0))


def check_exports(interface: Interface, library: Path) -> str:
    version = interface.constants["COGMAP_ABI_VERSION"]
    expected = [f"{function.name}@@COGMAP_{version}\n" for function in interface.functions]
    expected.append(f"libcogmap.so.{version}\n")
    found = output("nm", "--dynamic", "--defined-only", "--just-symbols", library).splitlines(True)
    found = [name for name in found if name != f"COGMAP_{version}\n"]  # some linkers list it
    found += re.findall(r"SONAME +(.*\n)", output("objdump", "--private-headers", library))
    return differences(sorted(expected), sorted(found))


def check_types(stand_in: Path, against: Path, *flags: str) -> str:
    """Any status but 0 fails, since abidiff gives some breaking changes the milder one."""
    command = ["abidiff", *PORTABLE, "--no-default-suppression", *flags, against / TYPES, stand_in]
    ran = subprocess.run(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return f"abidiff returned {ran.returncode}\n{ran.stdout}" if ran.returncode else ""


def check_release(stand_in: Path, names: list[str], release: Path) -> str:
    lost = sorted(set((release / NAMES).read_text().splitlines(True)) - set(names))
    fault = check_types(stand_in, release, "--no-added-syms") + differences(lost, [])
    return fault and f"This breaks {release.name}:\n{fault}"


def main(job: str, build: Path, folder: str) -> int:
    interface = read_interface()
    stand_in, names = build_stand_in(interface, folder), list_names(interface, build)
    if job == "write":
        (BASELINE / TYPES).write_text(describe_types(stand_in))
        (BASELINE / NAMES).write_text("".join(names))
        return 0
    outcomes = [
        check_exports(interface, build / "src/libcogmap.so"),
        check_types(stand_in, BASELINE),
        differences((BASELINE / NAMES).read_text().splitlines(True), names),
        *(check_release(stand_in, names, release) for release in RELEASES),
    ]
    faults = list(filter(None, outcomes))
    if faults:
        print(*faults, "The ABI has changed. If that is meant, see docs/testing.md.", sep="\n")
    print(f"{len(outcomes) - len(faults)} passed, {len(faults)} failed, 0 skipped")
    return bool(faults)


with tempfile.TemporaryDirectory() as scratch:
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), scratch))
