#!/usr/bin/env bash
# make-deb.sh BUILD [FOLDER]: packs a finished build as FOLDER/motefx_VERSION_ARCHITECTURE.deb, for the
# release of Debian or Ubuntu that it was built on. FOLDER is the build's own unless given.
set -euo pipefail
umask 022
build=$(realpath "$1")
out=$(realpath "${2:-$1}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/motefx

DESTDIR=$root cmake --install "$build" --prefix /usr --strip >/dev/null
version=$("$root/usr/bin/motefx" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
libdir=$(dirname "$(find "$root" -name libmotefx.a)")
abi=$(readlink "$libdir/libmotefx.so" | sed "s/.*[.]//")

# Where Debian wants them.
mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
gzip -9n "$root/usr/share/man/man1/motefx.1"
strip --strip-debug --enable-deterministic-archives "$libdir"/*.a

mkdir "$root/DEBIAN"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
for library in motefx motefx-gl motefx-files; do
    echo "lib$library $abi motefx (>= $version)"
done >"$root/DEBIAN/shlibs"
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

# The libraries that are opened with dlopen appear in the program only as their names. A stand-in that links
# to each lets dpkg-shlibdeps find their packages, which differ between releases.
mapfile -t opened < <(strings "$root/usr/bin/motefx" | grep -oE 'lib[-_.A-Za-z0-9]+\.so\.[0-9]+$' | sort -u)
cc -shared -nostdlib -Wl,--no-as-needed "${opened[@]/#/-l:}" -o "$root/opened.so"
printf 'Source: motefx\n\nPackage: motefx\nArchitecture: any\n' >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O -xmotefx --warnings=0 -l"$libdir" \
    "$root/usr/bin/motefx" "$libdir"/*.so."$abi" "$root/opened.so")
rm "$root/opened.so"

sed -e "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@SIZE@/$(du -sk "$root/usr" | cut -f 1)/" \
    -e "s#@LIBRARIES@#${libraries#shlibs:Depends=}#" "$(dirname "$0")/control.in" >"$root/DEBIAN/control"
dpkg-deb --root-owner-group --build "$root" "$out/motefx_${version}_$architecture.deb" >/dev/null
echo "$out/motefx_${version}_$architecture.deb"
