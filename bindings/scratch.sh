# shellcheck shell=bash
# For the Julia and R scripts: a scratch folder with the library of the build folder $1 installed in
# it, where pkg-config will find it. Each package is then installed as its users would install it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=.ci/set-up.sh
source "$root/.ci/set-up.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

COGMAP_BUILD=$(cd "${1:?the first argument is the build folder}" && pwd)
quietly meson install -C "$COGMAP_BUILD" --no-rebuild --destdir "$scratch/installed"
package_file=$(find "$scratch/installed" -name cogmap.pc)
sed -i "s|^prefix=|&$scratch/installed|" "$package_file"
export COGMAP_BUILD COGMAP_EXAMPLES=$root/examples PKG_CONFIG_PATH=${package_file%/*}
unset COGMAP_LIBRARY
