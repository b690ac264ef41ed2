#!/bin/bash
# Usage: options_are_current.sh COMMAND PAGE
if "$1" info --options | diff "$2" -; then
    echo "1 passed, 0 failed, 0 skipped"
else
    echo "$2 is stale: ./run generate writes it afresh"
    echo "0 passed, 1 failed, 0 skipped"
    exit 1
fi
