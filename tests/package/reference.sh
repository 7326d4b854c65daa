#!/usr/bin/env bash
# The installed man page, and completion in the three shells themselves.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
install_motefx
share=$work/prefix/share
export PATH=$work/prefix/bin:$PATH HOME=$work
touch model.glb

groff -man -Tascii -P-cbou -rLL=2000n -ww "$share/man/man1/motefx.1" >page 2>warnings
expect "groff's warnings" "" "$(cat warnings)"
for word in $(motefx --help | grep -oE -e '--[a-z-]+|shape:[a-z]+') $(motefx options | awk '/^  [a-z]/ { print $1 }'); do
    grep -qF -e "$word" page || fail "the man page lacks $word"
done
pass "the man page"

# Each prints what the shell offers for a line, as whole words.
offered_by_bash() {
    bash -c 'source "$1"; COMP_WORDBREAKS=" " COMP_LINE=$2 COMP_POINT=${#2}; _motefx; printf "%s\n" "${COMPREPLY[@]}"' \
        - "$share/bash-completion/completions/motefx" "$1"
}

offered_by_fish() {
    # shellcheck disable=SC2016 # for fish to expand
    fish --no-config -c 'source $argv[1]; complete --do-complete $argv[2]' "$share/fish/vendor_completions.d/motefx.fish" "$1" |
        cut -f 1 | grep -F -e "${1##* }"
}

offered_by_zsh() {
    zsh -f "$root/tests/package/complete.zsh" "$share/zsh/site-functions" "$1" | sed '/^--/s/=$//'
}

for shell in bash zsh fish; do
    while IFS='|' read -r line expected; do
        expect "$shell, after \"$line\"" "$expected" "$("offered_by_$shell" "$line" | in_order)"
    done <<'END'
motefx crum|crumble
motefx vort|vortex
motefx morph --resol|--resolution
motefx morph shape:fig|shape:figure
motefx morph --preset classic-|classic-crumble classic-morph
motefx morph --renderer comp|compute
motefx morph --set camera.fov|camera.fov=
motefx morph --set look=so|look=solid
motefx reference mark|markdown
END
    [ "$shell" = bash ] || expect "$shell's files" model.glb "$("offered_by_$shell" "motefx morph model.g" | in_order)"
    pass "completion in $shell"
done

for flag in --renderer --isa --preset; do
    for value in $(offered_by_bash "motefx morph $flag "); do
        quietly motefx morph shape:cube --print-scene "$flag" "$value"
    done
done
pass "the program takes the values on offer"
