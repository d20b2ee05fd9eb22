#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
export PATH="$PWD/node_modules/.bin:$PATH"

make_() { make -s -j2 "$@"; }

[ ! package-lock.json -nt node_modules/.package-lock.json ] || npm install --ignore-scripts --no-audit --no-fund

build_package() {
  make_ "build/$1/relax.wasm" build/wrapper.stamp
  cp "build/$1/relax.wasm" wasm/dist/relax.wasm
}

command=${1:-build}
shift || true
case $command in
build) build_package release && vite build web ;;
dev) build_package dev ;;
unit) make_ "build/asan/$1_test" && "build/asan/$1_test" ;;
jest) NODE_OPTIONS="--experimental-vm-modules --disable-warning=ExperimentalWarning" jest "$@" ;;
compare-tvm) node tests/compare-tvm/main.js "$@" ;;
*) exit 2 ;;
esac
