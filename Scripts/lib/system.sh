# shellcheck shell=bash
# Builds a Tactus system from Raspberry Pi OS Lite, for both Scripts/image and Scripts/bundle.

# shellcheck source=card.sh
. "$(dirname "${BASH_SOURCE[0]}")/card.sh"

input_advice="Use 64-bit Raspberry Pi OS Lite, the release based on Debian 13."
compatible=tactus-rpi-arm64
key_directory=${TACTUS_KEY_DIRECTORY:-${XDG_CONFIG_HOME:-$HOME/.config}/tactus/update-key}
slot_sectors=$((2048 * sectors_per_mebibyte))
# For Tactus and its libraries, while they are installed.
added_root_sectors=$((3072 * sectors_per_mebibyte))

# Sets `input`, `package`, `profiles` and, if -o is given, `output`.
read_arguments() {
    input='' package='' profiles=() output=''
    while [ $# -gt 0 ]; do
        case $1 in
        --package | --profile | -o) [ -n "${2:-}" ] || die "$1 needs a value." ;;&
        --package) package=$2 && shift ;;
        --profile) profiles+=("$2") && shift ;;
        -o) output=$2 && shift ;;
        -*) die "unknown option '$1'. See --help." ;;
        *) [ -z "$input" ] || die "name only one image, not '$input' and '$1'." && input=$1 ;;
        esac
        shift
    done
    [ -n "$input" ] || die "name the image to start from. $input_advice"
    [[ -f $input && -r $input ]] || die "$input is not a file that can be read."
    [[ ! -e $output || -f $output ]] || die "$output is not a file."
    [ ! "$output" -ef "$input" ] || die "the output would replace the input. Name another with -o."
}

check_package() {
    [ "$(dpkg-deb --field "$package" Package Architecture 2>/dev/null | xargs)" = "Package: tactus Architecture: arm64" ] ||
        die "$package is not an arm64 package of Tactus. 'Scripts/package arm64' makes one."
}

profile_names() {
    if [ -n "$package" ]; then dpkg-deb --fsys-tarfile "$package" | tar -t; else find "$checkout/Board/profiles"; fi |
        sed -n 's|.*/profiles/\(.*\)\.conf$|\1|p' | sort
}

check_profiles() {
    local names profile
    names=$(profile_names)
    for profile in "${profiles[@]}"; do
        if [[ $profile == */* ]]; then
            [ -f "$profile" ] || die "there is no profile file $profile."
        else
            grep -qxF -- "$profile" <<<"$names" || die "there is no profile '$profile'. These exist: $(xargs <<<"$names")"
        fi
    done
}

# The input, unpacked if it is packed.
read_input() { xz --decompress --stdout --force --threads=0 <"$input"; }

# Creates the owner's signing key on first use. Images trust only its certificate.
create_key_if_missing() {
    [[ $(realpath -m "$key_directory")/ != "$(realpath "$checkout")"/* ]] ||
        die "the key directory $key_directory is inside the checkout, where the key could be published."
    [[ -f $key_directory/key.pem && -f $key_directory/certificate.pem ]] && return
    [[ ! -e $key_directory/key.pem && ! -e $key_directory/certificate.pem ]] ||
        die "$key_directory has only one of key.pem and certificate.pem. Restore the other from your backup."
    mkdir -p "$key_directory"
    (umask 077 && openssl req -x509 -newkey rsa:3072 -noenc -days 36500 -subj "/CN=Tactus update key" \
        -keyout "$key_directory/key.pem" -out "$key_directory/certificate.pem" 2>/dev/null) ||
        die "no key could be created in $key_directory."
    say "Created a new signing key in $key_directory. Back it up."
    say "A device accepts only bundles that are signed with the key of its image, so no existing card trusts this one."
}

unpack() {
    # The table comes first, so that a wrong file is refused before gigabytes are unpacked.
    head -c 1M <(read_input 2>/dev/null) >"$card"
    [[ $(partition_types "$card") =~ ^[bce]\ 83$ ]] ||
        die "$input is not a card image with one boot and one root partition. $input_advice"
    say "Unpacking $input"
    read_input | dd of="$card" bs=1M iflag=fullblock conv=sparse status=none || die "$input could not be unpacked."
    root_start=$(partition_start "$card" 2) root_sectors=$(partition_sectors "$card" 2)
    [ "$(stat -c %s "$card")" -ge $(((root_start + root_sectors) * 512)) ] || die "$input is cut short."
    copy_partition_out "$card" 2 "$scratch/root.ext4"
    truncate -s $((root_start * 512)) "$card"
    boot=$card@@$(($(partition_start "$card" 1) * 512))
}

ask_root() { debugfs -R "$*" "$scratch/root.ext4" 2>/dev/null; }
root_has() { [ -n "$(ask_root stat "$1")" ]; }

check_system() {
    local release architecture
    release=$(ask_root cat /usr/lib/os-release | sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p')
    architecture=$(ask_root cat /var/lib/dpkg/status | sed -n '/^Package: dpkg$/,/^$/s/^Architecture: //p')
    [[ -n $release && -n $architecture ]] || die "$input holds no Debian system. $input_advice"
    [ "$architecture" = arm64 ] || die "$input is for $architecture, not for 64-bit ARM. $input_advice"
    [[ $release == "Debian GNU/Linux 13 "* ]] || die "$input holds $release. $input_advice"
    ! root_has /etc/systemd/system/display-manager.service || die "$input has a desktop. $input_advice"
    mdir -i "$boot" ::config.txt ::cmdline.txt &>/dev/null || die "$input lacks config.txt or cmdline.txt. $input_advice"
}

enlarge_root() {
    e2fsck -fp "$scratch/root.ext4" >/dev/null || [ $? = 1 ] || die "the root file system of $input is damaged."
    truncate -s $(((root_sectors + added_root_sectors) * 512)) "$scratch/root.ext4"
    resize2fs "$scratch/root.ext4" &>/dev/null || die "the root file system could not be enlarged."
}

# Gathers what Board/image/customise needs, which sees this directory as /mnt.
pack_parcel() {
    local parcel=$scratch/parcel profile
    cp -r "$checkout/Board/image" "$parcel"
    cp "$package" "$parcel/tactus.deb"
    cp "$key_directory/certificate.pem" "$parcel/"
    packages image >"$parcel/packages"
    printf 'COMPATIBLE=%s\nVERSION=%s\nBUILD=%s\n' "$compatible" "$version" "$build" >"$parcel/release"
    mkdir "$parcel"/{data,profiles}
    parcel_profiles=()
    for profile in "${profiles[@]}"; do
        [[ $profile != */* ]] || { cp "$profile" "$parcel/profiles/" && profile=/mnt/profiles/${profile##*/}; }
        parcel_profiles+=("$profile")
    done
}

customise() {
    pack_parcel
    mkdir "$scratch/boot"
    mcopy -i "$boot" -smn '::*' "$scratch/boot/"
    as_root "$checkout/Scripts/lib/in-image" "$scratch/root.ext4" "$scratch/boot" "$scratch/parcel" "$system_image" \
        bash /mnt/customise "${parcel_profiles[@]}" >&2 || die "Tactus could not be installed in the image."
    [ "$(stat -c %s "$system_image")" -le $((slot_sectors * 512)) ] ||
        die "the compressed system does not fit in a slot of $((slot_sectors / sectors_per_mebibyte)) MB. $input_advice"
}

# Creates `scratch` beside OUTPUT_FILE, so that the finished file appears in one step. It then has `system_image`, the
# boot partition's files in boot/, the data partition's in parcel/data/, and `card`, which ends after the boot partition.
build_system() {
    [ -z "$package" ] || check_package
    check_profiles
    need_card_tools
    need_packages openssl qemu-user-static squashfs-tools xz-utils

    umask 022
    mkdir -p "$(dirname "$1")"
    scratch=$(mktemp -d "$(realpath "$(dirname "$1")")/.image.XXXXXX")
    trap 'rm -rf "$scratch" 2>/dev/null || as_root rm -rf --one-file-system "$scratch"' EXIT
    card=$scratch/card.img
    system_image=$scratch/system.img

    unpack
    check_system
    create_key_if_missing
    [ -n "$package" ] || package=$("$checkout/Scripts/package" arm64)
    version=$(dpkg-deb --field "$package" Version | sed 's/[+~].*//')
    build=$(date -u +%Y%m%d%H%M%S)
    enlarge_root
    customise
}
