#!/usr/bin/env bash
# quick.sh [BUILD]: every check of the libraries and packages but the slow ones of ./dev test all.
set -euo pipefail
tests=$(dirname "$0")/..
for script in library/installed.sh package/reference.sh package/deb.sh; do
    echo "tests/$script"
    "$tests/$script" "$@"
done
