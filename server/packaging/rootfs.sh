#!/bin/sh
# Usage: rootfs.sh BINARY DIR
# Lays out the container image: onereply, the libraries it links, and root certificates.
set -eu

binary=$1 root=$2
install -D -s "$binary" "$root/usr/bin/onereply"
for file in $(ldd "$binary" | grep -o '/[^ ]*') /etc/ssl/certs/ca-certificates.crt; do
    install -D "$file" "$root$file"
done
# A volume takes its owner from the directory that it is mounted on.
install -d -o 65532 -g 65532 "$root/var/lib/onereply" "$root/run/onereply"
