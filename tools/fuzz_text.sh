#!/usr/bin/env bash
# Runs fuzz_text.py for five minutes on an instrumented copy. Arguments go to libFuzzer.
# Needs clang with its sanitizer runtime, and `pip install atheris ".[test]"`.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

CC=clang CFLAGS=-fsanitize=address,fuzzer-no-link \
    python setup.py -q build --build-base "$work" --build-lib "$work/lib"
runtime=$(python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so
LD_PRELOAD=$runtime ASAN_OPTIONS=detect_leaks=0 PYTHONPATH=$work/lib \
    python tools/fuzz_text.py -max_total_time=300 -max_len=400 "$@"
