#!/usr/bin/env bash
# The .deb: its dependencies, its contents, and the main job run from it.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
quietly cmake --build "$build" --target installable
deb=$("$root/packaging/make-deb.sh" "$build" .)
dpkg-deb --raw-extract "$deb" unpacked
(cd unpacked && quietly md5sum -c DEBIAN/md5sums)

depends=$(dpkg-deb --field "$deb" Depends)
mkdir debian
printf 'Source: any\n\nPackage: any\nArchitecture: any\n' >debian/control
quietly dpkg-checkbuilddeps -I -d "$depends"
# Every library that the source names, or that the binaries link, has to come from a package named there.
named=$(grep -rhoE '"lib[-_.A-Za-z0-9]+\.so\.[0-9]+"' "$root/src" | tr -d '"')
[[ $named == *libglfw* ]] || fail "the opened libraries were not found in the source"
for library in $named $(libraries_needed_by unpacked/usr/bin/motefx); do
    package=$(dpkg-query --search "*/$(cc -print-multiarch)/$library" | cut -d : -f 1)
    [[ ", $depends," == *", $package"[\ ,]* ]] || fail "$library needs $package, which is not in: $depends"
done
for package in libassimp ffmpeg fonts-; do
    [[ $depends == *$package* ]] || fail "$package is not in: $depends"
done
pass "dependencies"

for file in include/motefx/motefx.h share/man/man1/motefx.1.gz share/bash-completion/completions/motefx \
    share/zsh/vendor-completions/_motefx share/fish/vendor_completions.d/motefx.fish share/doc/motefx/copyright; do
    [ -s "unpacked/usr/$file" ] || fail "the package lacks $file"
done
quietly node -e 'require(process.argv[1]).definitions.scene.properties' "$work/unpacked/usr/share/motefx/scene.schema.json"
expect "files that name the checkout" "" "$(grep -rlF -e "$root" -e "$build" unpacked)"
expect "files of other owners" "" "$(dpkg-deb --contents "$deb" | grep -v ' root/root ')"
pass "contents"

check_main_job unpacked/usr/bin/motefx
pass "the main job, from the package"
