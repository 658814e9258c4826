#!/bin/sh
# test-system.sh BUILD
# Runs the C checks on emulated processors, and sees that each picks the widest instruction set that it has.
# Then has other programs, a browser among them, read what the product writes.
set -eu
. tools/tally.sh

# expect ISA COMMAND...
expect() {
    isa=$1
    shift
    output=$(env -u TECTUM_ISA "$@") && status=0 || status=$?
    echo "$output"
    echo "$output" | grep -q "^$isa: " || { echo "expected the checks to finish on $isa"; return 1; }
    return $status
}

start arm-neon expect neon qemu-aarch64 -L /usr/aarch64-linux-gnu "$1/arm/check"
start nehalem-sse2 expect sse2 qemu-x86_64 -cpu Nehalem "$1/check"
start ivybridge-sse2 expect sse2 qemu-x86_64 -cpu IvyBridge "$1/check" # AVX, but not AVX2.
start haswell-avx2 expect avx2 qemu-x86_64 -cpu Haswell "$1/check"
start simde-avx512 expect avx512 "$1/check-avx512"
finish

TECTUM_BUILD=$(realpath "$1")
export TECTUM_BUILD
start system-specs env LUA_CPATH="$TECTUM_BUILD/lua5.4/?.so;;" lua5.4 "$(command -v busted)" -o plainTerminal spec/system
finish
conclude
