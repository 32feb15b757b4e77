# shellcheck shell=bash
# The partitions of a card image, as plain files.

# shellcheck source=common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

PATH=$PATH:/usr/sbin
# shellcheck disable=SC2034
sectors_per_mebibyte=2048

need_card_tools() { need_packages e2fsprogs fdisk mtools; }

# One field of each partition of IMAGE, a line for each.
partition_field() { sfdisk --dump "$1" 2>/dev/null | sed -n "s/.* $2= *\([^,]*\).*/\1/p"; }

partition_types() { partition_field "$1" type | xargs; }
partition_start() { partition_field "$1" start | sed -n "$2p"; }
partition_sectors() { partition_field "$1" size | sed -n "$2p"; }

# Both take IMAGE NUMBER FILE.
copy_partition_out() {
    dd if="$1" of="$3" bs=1M conv=sparse status=none iflag=skip_bytes,count_bytes \
        skip=$(($(partition_start "$1" "$2") * 512)) count=$(($(partition_sectors "$1" "$2") * 512))
}

# The partition must be blank, since runs of zeros are skipped.
copy_partition_in() {
    dd if="$3" of="$1" bs=1M conv=sparse,notrunc status=none oflag=seek_bytes seek=$(($(partition_start "$1" "$2") * 512))
}

# Usage: write_partition_table IMAGE DISK_ID SYSTEM_START DATA_START DATA_SECTORS
# Keeps partition 1, and divides the sectors before the data between the two slots. The data is partition 3, as on cards
# that have no slots, and comes last on the card, so that it can grow. Slot B is therefore partition 4.
write_partition_table() {
    local slot_size=$((($4 - $3) / 2)) boot_entry
    boot_entry=$(partition_start "$1" 1),$(partition_sectors "$1" 1),c
    # sfdisk reports each file system that it finds, even with --quiet.
    printf '%s\n' "label: dos" "label-id: 0x$2" "$boot_entry" "$3,$slot_size,83" "$4,$5,83" "$(($3 + slot_size)),$slot_size,83" |
        sfdisk --quiet --no-reread --no-tell-kernel --wipe never --wipe-partitions never "$1" 2>&1 | sed '/ signature/d' >&2
}

# Usage: reserve_directory_entries MTOOLS_DRIVE
# A power cut while a FAT directory grows can leave garbage entries, which fsck could take for the owners of the other
# slot's clusters. FAT never shrinks a directory, so this creates and deletes files in both slots' directories.
reserve_directory_entries() {
    local directory
    directory=$(mktemp -d)
    mkdir -p "$directory"/{a,b}/overlays
    touch "$directory"/{a,b}/{{1..256},overlays/{1..2048}}.pad
    mcopy -i "$1" -so "$directory"/{a,b} ::
    mdel -i "$1" ::{a,b}/{,overlays/}'*.pad'
    rm -r "$directory"
}
