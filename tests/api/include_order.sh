#!/bin/bash
# A folder of src/ includes only from itself and the folders before it. The command, which is last,
# sees only the public headers. Usage: include_order.sh SOURCE_FOLDER
set -euo pipefail
cd "$1"

declare -A allowed=([cli]=cli)
so_far=
for folder in core io tensor nn data env model ddc analysis slam localize report experiment api; do
    so_far+=${so_far:+|}$folder
    allowed[$folder]=$so_far
done

passed=0 failed=0
for folder in */; do
    folder=${folder%/}
    if [ -z "${allowed[$folder]:-}" ]; then
        echo "$folder has no place in the order of folders"
        failed=$((failed + 1))
    elif grep -rnE --include='*.[ch]' '^\s*#\s*include\s*"[^"]*/' "$folder" |
        grep -vE "include\s*\"(${allowed[$folder]})/[^.]"; then
        failed=$((failed + 1))
    else
        passed=$((passed + 1))
    fi
done
echo "$passed passed, $failed failed, 0 skipped"
[ $failed = 0 ]
