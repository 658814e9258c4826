#!/bin/sh
# machine.sh FOLDER
# Makes FOLDER/vmlinuz and FOLDER/initrd for the virtual machine of spec/system/machine_spec.lua, from Debian's
# kernel and BusyBox. They are unpacked, not installed. The programs come from the host's /usr.
set -eu

init=$PWD/spec/system/machine/init
mkdir -p "$1"
cd "$1"
if [ ! -d unpacked ]; then
    rm -rf fetched && mkdir fetched
    kernel=$(apt-cache depends linux-image-amd64 | sed -n 's/.*Depends: //p' | head -n 1)
    (cd fetched && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$kernel" busybox-static)
    for package in fetched/*.deb; do dpkg -x "$package" fetched/files; done
    mv fetched/files unpacked
    rm -rf fetched
fi

# add_module NAME: after those that it depends on.
add_module() (
    [ ! -e "root/modules/$1.ko" ] || exit 0
    file=$(find unpacked -name "$(echo "$1" | sed 's/[-_]/[-_]/g').ko")
    for needed in $(tr '\0' '\n' <"$file" | sed -n 's/^depends=//p' | tr ,- ' _'); do add_module "$needed"; done
    cp "$file" "root/modules/$1.ko"
    echo "$1" >>root/modules/order
)

rm -rf root
mkdir -p root/modules root/dev root/proc root/sys root/tmp root/usr
for folder in bin lib lib64; do ln -s "usr/$folder" "root/$folder"; done
for module in virtio_pci 9pnet_virtio 9p vivid uhci_hcd ftdi_sio; do add_module $module; done
cp "$(find unpacked -type f -name busybox -path '*/bin/*')" "$init" root/
cp unpacked/boot/vmlinuz-* vmlinuz
(cd root && find . | ./busybox cpio -o -H newc 2>/dev/null) >initrd
rm -rf root
