# shellcheck shell=bash
# A stand-in for the image of Raspberry Pi OS Lite, made from Debian 13, on which Scripts/image is tested.

# shellcheck source=card.sh
. "$(dirname "${BASH_SOURCE[0]}")/card.sh"

make_stand_in_root() {
    # The initramfs holds only the drivers that find the card in QEMU's raspi3b, and is quick to make.
    # shellcheck disable=SC2016
    as_root "$checkout/Scripts/lib/with-arm64" mmdebstrap --variant=apt --architectures=arm64 \
        --skip=check/qemu --include="$(packages stand-in | paste -sd ,)" --dpkgopt=force-unsafe-io \
        --dpkgopt='path-exclude=/usr/share/man/*' \
        --setup-hook='mkdir -p "$1/etc/initramfs-tools/conf.d" "$1/usr/share/initramfs-tools/modules.d"' \
        --setup-hook='printf "MODULES=list\nRESUME=none\nCOMPRESSLEVEL=1\n" >"$1/etc/initramfs-tools/conf.d/card"' \
        --setup-hook='printf "%s\n" bcm2835 bcm2835-dma sdhci-iproc mmc_block ext4 \
            >"$1/usr/share/initramfs-tools/modules.d/card"' \
        trixie "$1/root"
}

stand_in_root() {
    need_packages mmdebstrap debian-archive-keyring qemu-user-static
    cached stand-in-root "$(declare -f make_stand_in_root && packages stand-in)" make_stand_in_root
}

# Installs netplan, which Pi OS has, and the largest packages that Scripts/image would install under emulation in every
# run. This is only a cache, so a change to the package lists does not invalidate it.
make_preinstalled_root() {
    local root=$1/root preset=usr/lib/systemd/system-preset/80-tactus.preset names
    mapfile -t names < <(packages runtime-trixie fonts image && sed -n 's/^Recommends://p' "$checkout/Board/debian/control" |
        tr , ' ' | xargs -n 1)
    as_root cp -a "$(stand_in_root)/root" "$root"
    as_root cp "$checkout/Board/root/$preset" "$root/$preset"
    as_root cp --remove-destination /etc/resolv.conf "$root/etc/"
    as_root sed -i.original 's/^update_initramfs=.*/update_initramfs=no/' "$root/etc/initramfs-tools/update-initramfs.conf"
    # shellcheck disable=SC2016
    as_root env LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive ${http_proxy:+"http_proxy=$http_proxy"} \
        "$checkout/Scripts/lib/with-arm64" sh -euc 'mount -t proc proc "$1/proc"; chroot "$@"' sh "$root" sh -euc '
        apt-get -q update
        apt-get -q -y --no-install-recommends -o Dpkg::Use-Pty=0 install netplan.io iw kbd "$@"
        apt-get clean' sh "${names[@]}"
    as_root mv "$root"/etc/initramfs-tools/update-initramfs.conf{.original,}
    as_root rm "$root/$preset"
}

get_preinstalled_root() {
    cached stand-in-preinstalled "$(stand_in_root && declare -f make_preinstalled_root)" make_preinstalled_root
}

make_stand_in() {
    local card=$1/stand-in.img root=$1/root
    as_root cp -a "$(get_preinstalled_root)/root" "$root"
    as_root "$checkout/Tests/VM/guest/prepare-stand-in" "$root"
    truncate -s 2824M "$card"
    printf 'label: dos\nlabel-id: 0x7351b90c\n8M,256M,c\n264M,,83\n' | sfdisk --quiet "$card"
    mkfs.vfat -F 32 -s 1 -n bootfs --offset "$(partition_start "$card" 1)" "$card" $((256 * 1024)) >/dev/null 2>&1
    mcopy -i "$card@@8M" -s "$root"/boot/firmware/* ::
    as_root find "$root/boot/firmware" -mindepth 1 -delete
    as_root mke2fs -q -F -t ext4 -L rootfs -E offset=$((264 << 20)) -d "$root" "$card" 2560M
    as_root rm -rf "$root"
}

# Prints the path of the image.
stand_in() {
    need_card_tools
    need_packages dosfstools openssl qemu-system-arm device-tree-compiler cpio
    local recipe folder
    recipe=$(get_preinstalled_root && declare -f make_stand_in && cat "$checkout/Tests/VM/guest/prepare-stand-in")
    folder=$(cached stand-in "$recipe" make_stand_in)
    echo "$folder/stand-in.img"
}

# The last commit whose card image had no system slots. Tests migrate its card, and compare with its boot time.
legacy_commit=f3c1f0b

extract_legacy_checkout() { mkdir "$1" && git -C "$checkout" archive $legacy_commit | tar -C "$1" -x; }

make_legacy_package() {
    extract_legacy_checkout "$1/checkout"
    mv "$("$1/checkout/Scripts/package" arm64)" "$1/tactus.deb"
    rm -rf "$1/checkout"
}

make_legacy_image() {
    local package_directory input
    package_directory=$(cached legacy-package $legacy_commit make_legacy_package)
    input=$(stand_in)
    extract_legacy_checkout "$1/checkout"
    "$1/checkout/Scripts/image" --package "$package_directory/tactus.deb" --profile hifiberry-dac -o "$1/tactus.img" "$input"
    rm -rf "$1/checkout"
}

# Prints the path of the image that `legacy_commit` makes from the stand-in.
get_legacy_image() {
    local directory
    directory=$(cached legacy-image "$legacy_commit $(stand_in)" make_legacy_image)
    echo "$directory/tactus.img"
}
