set positional-arguments

banrye := justfile_directory() / "target/release/banrye"

# List the recipes
default:
    @just --list --unsorted

[private]
build:
    @cargo build --quiet --release --locked

# Search for 30 s; takes the arguments of `banrye fuzz`
[no-cd]
fuzz *args: build
    @{{ quote(banrye) }} fuzz "$@"

# Search for 8 h and report; the same command continues it until noon
[no-cd]
night *args: build
    #!/usr/bin/env bash
    run=${RUN:-runs/night-$(date -d '12 hours ago' +%F)}
    trap : INT
    {{ quote(banrye) }} fuzz --for 8h --keep-going --run "$run" "$@"
    code=$?
    [ $code = 2 ] || {{ quote(banrye) }} report "$run" --html "$run/report.html"
    exit $code

# Judge one case again: PROBLEM SEED [SOLUTION]
[no-cd]
replay *args: build
    @{{ quote(banrye) }} replay "$@"

# Spread a run over machines: [HOSTFILE] and the arguments of `banrye fuzz`
[no-cd]
cluster *args: build
    @BANRYE={{ quote(banrye) }} {{ quote(justfile_directory() / "scripts/cluster") }} "$@"

# Run the tests
test *args:
    cargo test --locked "$@"

# Also the tests that need Chromium, gdb, sshd, GNU parallel, Go, Kotlin, PyPy, Wine and Clang, and the installations
test-all:
    CI=1 cargo test --locked --features full-tests --no-fail-fast
    scripts/check-install
    scripts/check-release
    scripts/check-windows
    scripts/check-macos

# Check formatting, lints and types
lint:
    scripts/lint

# Measure the solvers and the cases a second
bench *args: build
    bench/measure.py {{ quote(banrye) }} "$@"

# Measure how soon the faulty solvers are found
bench-faults:
    cargo bench --locked --bench faults

# Check for 30 minutes that nothing grows; takes the arguments of `banrye fuzz`
soak *args: build
    bench/soak.py {{ quote(banrye) }} "$@"
