# shellcheck shell=bash
# What every script needs: where things are, and how to get Debian packages and Swift.

shopt -s inherit_errexit

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${TACTUS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tactus}

# The Swift runtime is linked in. Packing its relocations, which needs lld, saves 2 MB in each running program.
# Checks of exclusive access cost a tenth of a small frame, so they are left to the debug build that the tests use.
release_options=(-c release --static-swift-stdlib -Xswiftc -use-ld=lld -Xlinker -z -Xlinker pack-relative-relocs
    -Xlinker --no-export-dynamic -Xswiftc -enforce-exclusivity=unchecked)

# Swift 6 would check the executor in each closure that main-actor code passes to the standard library. Tests keep that.
release_options+=(-Xswiftc -Xfrontend -Xswiftc -disable-dynamic-actor-isolation)

# Debug information and LLVM's self-check only cost build time: backtraces and profiles need just the symbol table.
release_options+=(-debug-info-format none -Xswiftc -Xfrontend -Xswiftc -disable-llvm-verify)

# The kernel brings code in by 64 KB or more at a time, so gathering the functions that run saves 10 MB while music plays.
# A name that has gone out of date costs only a little of that saving.
link_order=$checkout/Scripts/lib/link-order
release_options+=(-Xswiftc -Xfrontend -Xswiftc -function-sections
    -Xlinker --symbol-ordering-file="$link_order" -Xlinker --no-warn-symbol-ordering)

say() { printf '%s\n' "$*" >&2; }

die() {
    say "$(basename "$0"): $*"
    exit 1
}

# Each script's opening comment is its help.
help_if_asked() {
    [[ ${1:-} == -h || ${1:-} == --help ]] || return 0
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
    exit
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "this step needs root, and sudo is missing. Run as root: $*"
    fi
}

# The names in Scripts/packages/LIST…, one a line.
packages() {
    (cd "$checkout/Scripts/packages" && sed 's/#.*//' "$@") | xargs -n 1
}

refresh_apt() {
    [ -n "${apt_is_fresh:-}" ] && return
    # One broken third-party source must not stop us; the install says if something is really missing.
    as_root apt-get -qq -o DPkg::Lock::Timeout=600 update >&2 || true
    apt_is_fresh=1
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

need_packages() {
    command -v dpkg-query >/dev/null || die "this is not Debian. Install the equivalents of: $*"
    local name missing=()
    for name in "$@"; do
        is_installed "$name" || missing+=("$name")
    done
    [ ${#missing[@]} = 0 ] && return
    say "Installing Debian packages: ${missing[*]}"
    refresh_apt
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y --no-install-recommends -o DPkg::Lock::Timeout=600 install "${missing[@]}" >/dev/null
}

need_package_lists() {
    local names
    mapfile -t names < <(packages "$@")
    need_packages "${names[@]}"
}

# Debian starts a server when it is installed, and at every boot. The tests start their own, so that is prevented.
need_test_servers() {
    local name
    for name in $(packages test-servers); do
        is_installed "$name" && continue
        say "Masking $name.service, so that it does not start. To undo that: systemctl unmask $name"
        as_root mkdir -p /etc/systemd/system
        as_root ln -sf /dev/null "/etc/systemd/system/$name.service"
    done
    need_package_lists test-servers
}

need_swift() {
    local oldest=6.0.3 version advice
    advice="Get it from https://www.swift.org/install/linux/ and put it on your PATH."
    if command -v swift >/dev/null; then
        version=$(swift --version 2>&1 | sed -n 's/.*Swift version \([0-9.]*\).*/\1/p')
        dpkg --compare-versions "${version:-0}" ge "$oldest" && return
        die "Swift $oldest or later is needed, and this is ${version:-unknown}. $advice"
    fi
    refresh_apt
    version=$(LC_ALL=C apt-cache policy swiftlang | sed -n 's/ *Candidate: \([0-9].*\)/\1/p')
    dpkg --compare-versions "${version:-0}" ge "$oldest" ||
        die "Swift $oldest or later is needed, and this release of Debian does not have it. $advice"
    need_packages swiftlang
}

need_toolchain() {
    need_swift
    need_package_lists compiler build
}

# Prints a folder in the cache that `MAKE FOLDER` filled, running it only when RECIPE's text is new.
cached() {
    local name=$1 recipe=$2 make=$3 folder
    folder=$cache/$name-$(sha256sum <<<"$recipe" | cut -c 1-12)
    mkdir -p "$cache"
    (
        flock 9
        [ -e "$folder/.complete" ] && exit
        say "Making $folder. This takes a few minutes, once."
        as_root rm -rf --one-file-system "$folder"
        mkdir "$folder"
        "$make" "$folder" >&2
        touch "$folder/.complete"
    ) 9>"$cache/$name.lock"
    echo "$folder"
}

# For mmdebstrap: no manuals or translations, which take most of the unpacking.
bootstrap_options=(--quiet --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*'
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt=force-unsafe-io)

bootstrap() {
    local include=$1
    shift
    as_root mmdebstrap "${bootstrap_options[@]}" --include="$(paste -sd , <<<"$include")" "$@"
}
