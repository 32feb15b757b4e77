# shellcheck shell=bash
# Debian 13's Swift 6.0.3 in a chroot, with the arm64 libraries of Debian 13 in its /sysroot.

# shellcheck source=common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

make_cross_root() {
    local root=$1/root
    bootstrap "$(printf '%s\n' swiftlang libc6-dev libstdc++-14-dev pkgconf git)" --variant=apt trixie "$root"
    # The hook keeps each package's `shlibs`, from which Scripts/package computes our dependencies.
    # shellcheck disable=SC2016
    bootstrap "$(printf '%s\n' libc6-dev libstdc++-14-dev libswiftlang && packages build)" \
        --extract-hook='mkdir -p "$1/var/lib/dpkg/info"
            for deb in "$1"/var/cache/apt/archives/*.deb; do
                dpkg-deb --info "$deb" shlibs 2>/dev/null || true
            done >"$1/var/lib/dpkg/info/all.shlibs"' \
        --variant=extract --architectures=arm64 trixie "$root/sysroot"
    as_root ln -sfn usr/lib "$root/sysroot/lib"

    # The arm64 Swift modules and static libraries come only with the arm64 compiler.
    as_root chroot "$root" sh -euc '
        cd /tmp
        apt-get -qq -o APT::Architectures::=arm64 update
        apt-get -qq -o APT::Architectures::=arm64 -o APT::Sandbox::User=root download swiftlang:arm64
        dpkg-deb --fsys-tarfile swiftlang_*.deb | tar -x -C /sysroot \
            ./usr/libexec/swift/lib/swift ./usr/libexec/swift/lib/swift_static ./usr/libexec/swift/lib/clang
        rm swiftlang_*.deb'
}

cross_root() {
    need_packages mmdebstrap debian-archive-keyring
    local folder
    folder=$(cached cross "$(declare -f make_cross_root && packages build)" make_cross_root)
    echo "$folder/root"
}

# Runs a command in the chroot ROOT, with the checkout at its usual path.
in_cross_root() {
    local root=$1
    shift
    # shellcheck disable=SC2016
    as_root unshare --mount sh -euc '
        root=$1 checkout=$2 user=$3
        shift 3
        mkdir -p "$root$checkout"
        mount --bind "$checkout" "$root$checkout"
        mount --rbind /proc "$root/proc"
        mount --rbind /dev "$root/dev"
        exec chroot --userspec="$user" "$root" env -i -C "$checkout" PATH=/usr/bin HOME="$checkout/.build-arm64" "$@"
    ' sh "$root" "$checkout" "$(id -u):$(id -g)" "$@"
}
