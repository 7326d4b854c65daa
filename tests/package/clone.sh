#!/usr/bin/env bash
# Slow. From a git URL of the last commit: the whole tree built by gcc with no warnings, installed, and
# its main job run after the clone has gone.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
quietly git clone "file://$root" clone
CC=gcc CXX=g++ quietly cmake -G Ninja -S clone -B clone/build
quietly cmake --build clone/build
warnings=$(grep 'warning:' log | sort -u || true)
quietly cmake --install clone/build --prefix "$work/prefix"
rm -rf clone
check_main_job prefix/bin/motefx
pass "the main job, from a clone"
[ -z "$warnings" ] || fail "gcc warns:"$'\n'"$warnings"
pass "no warnings from gcc"
