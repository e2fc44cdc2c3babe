# What the checks of other systems share. They need Debian, root for its packages, and micromamba.
# shellcheck shell=bash

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=$project/target/cross
export CARGO_PROFILE_DEV_DEBUG=false

# Installs those of Debian's packages that are missing.
from_debian() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  apt-get update -q
  DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$@"
}

# Installs packages of conda-forge into $tools/NAME, once. The arguments are NAME and those of micromamba.
from_conda() {
  local folder=$tools/$1
  shift
  [ "$(cat "$folder/.asked" 2>/dev/null)" = "$*" ] && return
  command -v micromamba >/dev/null || { echo "this check needs micromamba on PATH" >&2; exit 2; }
  micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
  echo "$*" >"$folder/.asked"
}

# Runs a cargo that has the standard library for a Mac and for Windows, and its source.
cross_cargo() {
  local version=1.96.0
  from_conda rust "rust=$version" "rust-src=$version" "rust-std-aarch64-apple-darwin=$version" \
    "rust-std-x86_64-pc-windows-msvc=$version"
  # The first variable lets it build that source. It is always set, since a change of it rebuilds every macro.
  (cd "$project" && RUSTC_BOOTSTRAP=1 PATH=$tools/rust/bin:$PATH CARGO_TARGET_DIR=$tools/build cargo "$@")
}
