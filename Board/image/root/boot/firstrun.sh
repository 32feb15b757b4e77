#!/bin/sh
# Raspberry Pi Imager's firstrun.sh, and its arguments in cmdline.txt, assume that the boot partition is at /boot.
# Pi OS corrects that in its initramfs, which this image does not use.
sed -E 's#/boot/(firmware/)?#/boot/firmware/#g' /boot/firmware/firstrun.sh >/run/firstrun.sh
exec bash /run/firstrun.sh
