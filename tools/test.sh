#!/bin/sh
# test.sh BUILD 'ISA...' SPEC...
# Runs the C checks on each of the instruction sets that this processor has, then the specs on both Luas.
set -eu
. tools/tally.sh

TECTUM_BUILD=$(realpath "$1")
export TECTUM_BUILD
isas=$2
shift 2

widest=$(env -u TECTUM_ISA LUA_CPATH="$TECTUM_BUILD/lua5.4/?.so;;" lua5.4 -e 'print(require("tectum.core.base").isa)')
for isa in $isas; do
    start "checks-$isa" env TECTUM_ISA="$isa" "$TECTUM_BUILD/check"
    [ "$isa" != "$widest" ] || break
done
finish

# A background job would ignore Ctrl-C, and so would every program that its specs interrupt.
for lua in lua5.4 luajit; do
    start "specs-$lua" env --default-signal=INT LUA_CPATH="$TECTUM_BUILD/$lua/?.so;;" \
        LD_PRELOAD="$TECTUM_BUILD/pty_shim.so" $lua "$(command -v busted)" -o plainTerminal "$@"
done
finish
conclude
