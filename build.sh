#!/usr/bin/env bash
# Builds, serves and tests Relax Playground. Each command installs the tools that it lacks.
set -euo pipefail
CALLER=$PWD
cd "$(dirname "$0")"
ROOT=$PWD
export PATH="$ROOT/node_modules/.bin:$PATH"

usage() {
  cat <<'END'
Usage: ./build.sh [COMMAND]

  build              The package in wasm/dist and the page in web/dist (the default)
  serve [FILE]       Build, and serve the page on loopback
  test [ARGS]        Build, lint, and run jest with ARGS
  test-browsers      Build, and walk through the page in Chromium, Firefox and WebKit
  dev                A quick, unoptimized build of the package alone
  library            The core as a native static library, build/native/librelax.a
  lint               The formatters, linters and type checks
  jest [ARGS]        jest alone, on the last build
  unit NAME          tests/core/NAME_test.c, under ASan and UBSan
  bench [FILE...]    Timings beside Ruff and, if TVM_PYTHON names a Python that has it, TVM
    --only PARTS     Some of speed,lowering,running,product,memory,run-memory,growth,
                     pass-growth,features,sizes,page
  fuzz [FLAGS]       libFuzzer with FLAGS; ten minutes by default
  compare-tvm [ARGS] Random programs through both us and a live TVM
END
}

say() { echo "build.sh: $*" >&2; }
fail() { say "$@" && exit 1; }
has() { command -v "$1" >/dev/null; }

# Prints the first of its arguments that is a command.
first_of() {
  for name; do has "$name" && echo "$name" && return; done
  return 1
}

# install WHAT DEBIAN_PACKAGES HOMEBREW_PACKAGE
install() {
  local line
  if has apt-get; then
    local sudo=""
    [ "$(id -u)" = 0 ] || sudo="sudo "
    line="${sudo}apt-get update && ${sudo}apt-get install -y --no-install-recommends $2"
    # sudo can ask for a password only at a terminal.
    if [ -n "$sudo" ] && ! { has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; }; then
      fail "$1 is missing, and installing it takes root. Run: $line"
    fi
  elif has brew; then
    line="brew install $3"
  else
    fail "$1 is missing. On Debian or Ubuntu, run: sudo apt-get install $2. With Homebrew: brew install $3"
  fi
  say "installing $1: $line"
  DEBIAN_FRONTEND=noninteractive sh -c "$line" >&2 || fail "could not install $1. Run: $line"
  hash -r
}

need_node() {
  local recent='const [a, b] = process.versions.node.split(".").map(Number); process.exit(+!(a === 20 ? b >= 19 : a * 100 + b >= 2212))'
  { has node && node -e "$recent"; } || fail "Node 22.12 or later is needed, or Node 20 from 20.19: https://nodejs.org/en/download"
  [ package-lock.json -nt node_modules/.package-lock.json ] || return 0
  local flags=(--no-save --include=dev --ignore-scripts --no-audit --no-fund)
  say "installing the npm packages: npm install ${flags[*]}"
  npm install "${flags[@]}" >&2 || fail "could not install the npm packages. Run: npm install ${flags[*]}"
  touch node_modules/.package-lock.json
}

need_make() { has make || install make make make; }

need_compiler() {
  need_make
  has "${CC:-cc}" || install "a C compiler" "gcc libc6-dev" gcc
}

need_chromium() {
  local names=(chromium chromium-browser google-chrome "/Applications/"{Chromium.app/Contents/MacOS/Chromium,"Google Chrome.app/Contents/MacOS/Google Chrome"})
  [ -z "${CHROMIUM:-}" ] || return 0
  first_of "${names[@]}" >/dev/null || install Chromium "chromium fonts-dejavu-core" "--cask google-chrome"
  CHROMIUM=$(command -v "$(first_of "${names[@]}")")
  export CHROMIUM
}

need_firefox() {
  local names=(firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox)
  [ -z "${FIREFOX:-}" ] || return 0
  first_of "${names[@]}" >/dev/null || install Firefox firefox-esr "--cask firefox"
  FIREFOX=$(command -v "$(first_of "${names[@]}")")
  export FIREFOX
}

need_webkit() {
  [ "$(uname)" = Linux ] || fail "WebKit is driven through WebKitGTK, which takes Linux."
  { has WebKitWebDriver && has xvfb-run && has xauth; } ||
    install "WebKit's driver" "webkit2gtk-driver xvfb xauth" webkitgtk
  [ -z "${MINIBROWSER:-}" ] || return 0
  MINIBROWSER=$(first_of /usr/lib/*/webkit*gtk-*/MiniBrowser /usr/libexec/webkit*gtk-*/MiniBrowser) ||
    fail "WebKit's MiniBrowser was not found. Set MINIBROWSER to its path."
  export MINIBROWSER
}

# Prints the command for a tool of LLVM 14. Other releases format and warn differently.
llvm_tool() {
  if has brew; then PATH="$(brew --prefix)/opt/llvm@14/bin:$PATH"; fi
  if ! has "$1-14" && [[ $("$1" --version 2>/dev/null) != *"version 14."* ]]; then
    install "$1 14" "$1-14" llvm@14
  fi
  command -v "$(first_of "$1-14" "$1")"
}

cores() { getconf _NPROCESSORS_ONLN; }
make_() { make -s -j"$(cores)" "$@"; }

# build_package release|dev
build_package() {
  need_node
  need_make
  has emcc || install Emscripten emscripten emscripten
  make_ "build/$1/relax.wasm" build/wrapper.stamp
  cp "build/$1/relax.wasm" wasm/dist/relax.wasm
}

build() {
  say "building the core and the page"
  build_package release
  vite build web --logLevel warn >&2
}

lint() {
  need_node
  has shellcheck || install ShellCheck shellcheck shellcheck
  local format tidy
  format=$(llvm_tool clang-format)
  tidy=$(llvm_tool clang-tidy)
  say "checking formats, types and lints"
  shellcheck build.sh .ci/run
  prettier --check --log-level warn .
  tsc -p wasm
  tsc -p web --noEmit
  eslint .
  find core wasm/exports tests docs -name '*.[ch]' -print0 | xargs -0 "$format" --dry-run --Werror
  find core -name '*.c' -print0 |
    xargs -0 -I FILE -P "$(cores)" "$tidy" --quiet FILE -- -std=c11 -Icore -fno-caret-diagnostics
}

run_jest() {
  need_node
  need_compiler
  need_chromium
  NODE_OPTIONS="--experimental-vm-modules --disable-warning=ExperimentalWarning" jest "$@"
}

test_browsers() {
  need_firefox
  need_webkit
  run_jest --testMatch '<rootDir>/tests/engines/walk.js' "$@"
}

fuzz() {
  need_node
  need_make
  local clang
  clang=$(llvm_tool clang)
  echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
    "$clang" -x c -fsanitize=fuzzer,address -o /dev/null - 2>/dev/null ||
    install libFuzzer libclang-rt-14-dev llvm@14
  make_ CLANG="$clang" build/fuzz/fuzzer
  node tests/fuzz/seed.js build/fuzz
  mkdir -p build/fuzz/corpus build/fuzz/findings
  UBSAN_OPTIONS=print_stacktrace=1 build/fuzz/fuzzer -dict=build/fuzz/words.dict \
    -artifact_prefix=build/fuzz/findings/ -max_len=4096 -timeout=10 -max_total_time=600 "$@" \
    build/fuzz/corpus build/fuzz/seeds
}

# Runs one of our scripts where the caller stands, so that relative paths mean what they say.
run_script() { cd "$CALLER" && exec node "$ROOT/$1" "${@:2}"; }

command=${1:-build}
shift || true
case $command in
build) build ;;
serve) build; run_script wasm/dist/command/main.js serve "$@" ;;
test) build; lint; run_jest "$@" ;;
test-browsers) build; test_browsers "$@" ;;
dev) build_package dev ;;
library) need_compiler; make_ library ;;
lint) lint ;;
jest) run_jest "$@" ;;
unit) need_compiler; make_ "build/asan/${1:?name a test}_test"; "build/asan/$1_test" ;;
bench) build; need_chromium; run_script tests/bench/main.js "$@" ;;
fuzz) fuzz "$@" ;;
compare-tvm) [ -f wasm/dist/relax.wasm ] || build_package release; run_script tests/compare-tvm/main.js "$@" ;;
help | -h | --help) usage ;;
*) usage >&2; exit 2 ;;
esac
