#!/bin/sh
# check-types.sh LANGUAGE_SERVER SCRATCH
# Checks the annotations of the Lua source, as .luarc.json configures it. Prints only findings.
set -eu

output=$("$1" --check=. --checklevel=Warning --logpath="$2/log" --metapath="$2/meta" 2>&1) && exit
echo "$output" | tr '\r' '\n' | sed -E -e 's/\x1b\[[0-9;]*m//g' -e '/^(Initializing|[>=]+ *[0-9]+\/[0-9]+| *$)/d'
exit 1
