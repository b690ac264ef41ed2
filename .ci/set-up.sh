# shellcheck shell=bash
# How ./run installs and builds. Each function is silent when there is nothing to do.

fail() {
    echo "run: $*" >&2
    exit 1
}

# Show a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

install_packages() {
    wanted=("$@")
    command -v dpkg-query >/dev/null || return 0 # elsewhere, `configure` lists them if it fails
    local installed package missing=() as_root=()
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    [ ${#missing[@]} != 0 ] || return 0

    echo "run: installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    quietly "${as_root[@]}" apt-get update || true # the lists at hand may still do
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y \
        --no-install-recommends "${missing[@]}" ||
        fail "could not install them; as root, run: apt-get install ${missing[*]}"
}

# conda_program PROGRAM PACKAGE...: print the program's path, or nothing without micromamba.
conda_program() {
    local program=$1 prefix=${XDG_CACHE_HOME:-$HOME/.cache}/cogmap/$1
    shift
    if [ "$(cat "$prefix/packages" 2>/dev/null)" != "$*" ]; then
        command -v micromamba >/dev/null || return 0
        echo "run: installing $* into $prefix" >&2
        rm -rf "$prefix"
        quietly micromamba create -y -p "$prefix" --override-channels -c conda-forge "$@" || return
        echo "$*" >"$prefix/packages"
    fi
    echo "$prefix/bin/$program"
}

# configure FOLDER [OPTION...]: with options, it also looks again for what was missing before.
configure() {
    local again=()
    if [ -f "$1/build.ninja" ]; then
        [ $# -gt 1 ] || return 0
        again=(--reconfigure)
    fi
    quietly meson setup "${again[@]}" "${@:2}" "$1" "${root:?}" ||
        fail "could not set up the build, which needs these (by their Debian names): ${wanted[*]}"
}

# compile FOLDER [TARGET...]
compile() {
    [[ $(ninja -n -C "$@" 2>&1) != *"no work to do"* ]] || return 0
    echo "run: building in $1" >&2
    if [ -t 2 ]; then ninja -C "$@" >&2; else quietly ninja -C "$@"; fi
}
