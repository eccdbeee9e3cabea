#!/bin/sh
# Usage: dist.sh tarball|deb BINARY OUT_DIR
# Packs a built onereply with its completions and manual pages.
set -eu

format=$1 binary=$2
mkdir -p "$3"
out=$(cd "$3" && pwd)
packaging=$(cd "$(dirname "$0")" && pwd)
repo=$packaging/../..

version=$("$binary" --version | cut -d' ' -f2)
name=onereply-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/$name
umask 022

completions() {
    mkdir -p "$tree/share/$(dirname "$2")"
    "$binary" completions "$1" >"$tree/share/$2"
}

docs=$tree/share/doc/onereply
mkdir -p "$tree/bin" "$tree/share/man/man1" "$docs"
install -s "$binary" "$tree/bin/onereply"
"$binary" man "$tree/share/man/man1"
completions bash bash-completion/completions/onereply
completions fish fish/vendor_completions.d/onereply.fish

case $format in
tarball)
    completions zsh zsh/site-functions/_onereply
    cp "$repo"/LICENSE-* "$docs"
    # Unpacked by root, the files must not belong to whoever has the builder's id.
    tar -C "$work" --owner 0 --group 0 --numeric-owner -czf "$out/$name.tar.gz" "$name"
    echo "Wrote $out/$name.tar.gz"
    ;;
deb)
    completions zsh zsh/vendor-completions/_onereply
    cp -R "$packaging/debian" "$tree"
    cd "$tree"
    cat "$repo"/LICENSE-* >debian/copyright
    cat >debian/changelog <<END
onereply ($version) unstable; urgency=medium

  * Release $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R)
END
    DEB_BUILD_OPTIONS=noautodbgsym dpkg-buildpackage --build=binary --no-sign >/dev/null
    cp "$work"/*.deb "$out"
    echo "Wrote $out/$(basename "$work"/*.deb)"
    ;;
*)
    echo "dist.sh: the format is tarball or deb, not $format" >&2
    exit 2
    ;;
esac
