#!/bin/sh
# test.sh BUILD 'ISA...' 'SPEC...' 'DATA_SPEC...'
# Runs the C checks on each of the instruction sets that this processor has, then the specs on both Luas.
# The data specs score the numerics, which the Luas share, and keep every core busy: they run once.
set -eu
. tools/tally.sh

TECTUM_BUILD=$(realpath "$1")
export TECTUM_BUILD
isas=$2 specs=$3 data_specs=$4

widest=$(env -u TECTUM_ISA LUA_CPATH="$TECTUM_BUILD/lua5.4/?.so;;" lua5.4 -e 'print(require("tectum.core.base").isa)')
for isa in $isas; do
    start "checks-$isa" env TECTUM_ISA="$isa" "$TECTUM_BUILD/check"
    [ "$isa" != "$widest" ] || break
done
finish

# start_specs NAME LUA SPEC...
# A background job would ignore Ctrl-C, and so would every program that its specs interrupt.
start_specs() {
    name=$1 lua=$2
    shift 2
    start "$name" env --default-signal=INT LUA_CPATH="$TECTUM_BUILD/$lua/?.so;;" \
        LD_PRELOAD="$TECTUM_BUILD/pty_shim.so" "$lua" "$(command -v busted)" -o plainTerminal "$@"
}

# Under the sanitizers, which watch the C that both Luas share, each Lua takes every other file.
share() {
    if [ -n "${ASAN_RUNTIME:-}" ] && [ "$(echo $specs | wc -w)" -gt 1 ]; then printf '%s\n' $specs | sed -n "$1~2p"; else echo $specs; fi
}

start_specs specs-lua5.4 lua5.4 $(share 1)
start_specs specs-luajit luajit $(share 2)
finish
if [ -n "$data_specs" ]; then
    start_specs specs-data luajit $data_specs
    finish
fi
conclude
