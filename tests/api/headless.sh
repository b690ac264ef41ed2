#!/bin/bash
# The library draws with an empty environment, and needs neither display libraries nor Fortran's.
# Usage: headless.sh LIBRARY COMMAND
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

libraries=$(ldd "$1")
grep -q libc.so <<<"$libraries"
if grep -Ei 'lib(GL|EGL|OpenGL|OSMesa|vulkan|X11|xcb|wayland)' <<<"$libraries"; then
    exit 1
fi
if grep libgfortran <<<"$(readelf -d "$1")"; then
    exit 1
fi

env -i "$2" simulate forest --set walk.frames=4 -o "$folder/bare"
"$2" simulate forest --set walk.frames=4 -o "$folder/usual"
cmp "$folder/bare" "$folder/usual"
echo "2 passed, 0 failed, 0 skipped"
