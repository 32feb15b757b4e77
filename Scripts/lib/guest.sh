# shellcheck shell=bash
# The disks that Scripts/vm-test boots.

# shellcheck source=common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The x86-64 guest is the host's release of Debian, so that it can run what the host builds.
# The arm64 guest is Debian 13, as the card image is.
get_guest_release() {
    if [ "$1" = arm64 ]; then echo trixie; else sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; fi
}

get_guest_packages() { echo "linux-image-$1" && packages guest fonts "runtime-$(get_guest_release "$1")"; }

# Runs COMMAND… as root, where programs for $architecture can run.
run_for_guest() {
    if [ "$architecture" = arm64 ]; then as_root "$checkout/Scripts/lib/with-arm64" "$@"; else as_root "$@"; fi
}

make_guest_root() {
    # The initramfs holds only the drivers that find the disk, and is quick to make.
    # shellcheck disable=SC2016
    run_for_guest mmdebstrap "${bootstrap_options[@]}" --variant=apt --architectures="$architecture" --skip=check/qemu \
        --include="$(get_guest_packages "$architecture" | paste -sd ,)" \
        --setup-hook='mkdir -p "$1/etc/initramfs-tools/conf.d" "$1/usr/share/initramfs-tools/modules.d"' \
        --setup-hook='printf "MODULES=list\nRESUME=none\nCOMPRESSLEVEL=1\n" >"$1/etc/initramfs-tools/conf.d/guest"' \
        --setup-hook='printf "%s\n" virtio_pci virtio_blk ext4 overlay >"$1/usr/share/initramfs-tools/modules.d/guest"' \
        "$(get_guest_release "$architecture")" "$1/root"
}

guest_root() {
    need_packages mmdebstrap debian-archive-keyring
    [ "$architecture" != arm64 ] || need_packages qemu-user-static qemu-system-arm
    cached "guest-$architecture-root" "$(declare -f make_guest_root && get_guest_packages "$architecture")" make_guest_root
}

turn_root_into_image() {
    as_root cat "$1"/root/boot/vmlinuz-* >"$1/kernel"
    as_root cat "$1"/root/boot/initrd.img-* >"$1/initrd"
    truncate -s 4G "$1/disk"
    as_root mke2fs -q -t ext4 -E lazy_itable_init=0 -d "$1/root" "$1/disk"
    as_root rm -rf "$1/root"
}

make_guest_disk() {
    local root=$1/root
    as_root cp -al "$(guest_root)/root" "$root"
    as_root cp -r "$checkout/Tests/VM/guest" "$root/tmp/"
    run_for_guest chroot "$root" /tmp/guest/prepare
    turn_root_into_image "$1"
}

# Prints a directory that holds `kernel`, `initrd` and `disk` for ARCHITECTURE, which is amd64 or arm64.
guest_image() {
    local architecture=$1 recipe
    recipe=$(guest_root && declare -f make_guest_disk && cat "$checkout"/Tests/VM/guest/{agent.*,prepare})
    cached "guest-$architecture" "$recipe" make_guest_disk
}

install_pyatv() {
    local target=()
    # Debian 13 has Python 3.13. The x86-64 guest has the host's.
    [ "$architecture" != arm64 ] ||
        target=(--python-version 3.13 --only-binary :all: --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64)
    /usr/bin/python3 -m pip --quiet install --root-user-action=ignore --target "$1" "${target[@]}" pyatv==0.18.0
}

# Prints a directory that holds pyatv, an AirPlay sender, for the Python of the guest of ARCHITECTURE.
pyatv_folder() {
    local architecture=$1
    need_packages python3-pip
    cached "pyatv-$architecture" "$(declare -f install_pyatv)" install_pyatv
}
