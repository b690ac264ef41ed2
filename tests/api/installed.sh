#!/bin/bash
# Each installed header stands alone as C and as C++, and pkg-config and CMake find the library,
# as pkg-config does in the build folder too.
# Usage: installed.sh BUILD_FOLDER PREFIX LIBDIR VERSION
set -euo pipefail
consumer=$(dirname "$0")/consumer
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
prefix=$stage$2 libraries=$stage$2/$3 version=$4

meson install --quiet --no-rebuild -C "$1" --destdir "$stage"
read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$stage PKG_CONFIG_LIBDIR=$libraries/pkgconfig \
    PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 pkg-config --cflags --libs cogmap)

strictly=(-fsyntax-only -pedantic -Wall -Wextra -Werror)
cc -x c -std=c11 "${strictly[@]}" "$prefix"/include/cogmap/*.h
c++ -x c++ -std=c++11 "${strictly[@]}" "$prefix"/include/cogmap/*.h

c++ "$consumer/consumer.cpp" "${flags[@]}" -o "$stage/by_pkg_config"
[ "$(LD_LIBRARY_PATH=$libraries "$stage/by_pkg_config")" = "$version" ]

read -ra flags < <(PKG_CONFIG_LIBDIR=$1/meson-uninstalled pkg-config --cflags --libs cogmap)
c++ "$consumer/consumer.cpp" "${flags[@]}" -o "$stage/uninstalled"
[ "$(LD_LIBRARY_PATH=$1/src "$stage/uninstalled")" = "$version" ]

cmake --log-level=ERROR -G Ninja -S "$consumer" -B "$stage/by_cmake" -DCMAKE_PREFIX_PATH="$prefix"
cmake --build "$stage/by_cmake"
[ "$("$stage/by_cmake/consumer")" = "$version" ]
echo "5 passed, 0 failed, 0 skipped"
