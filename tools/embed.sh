#!/bin/sh
# Prints the C list of built-in modules (bindings/modules.h) for the files given:
#   bindings/core/NAME.c  is tectum.core.NAME, opened by open_NAME
#   .../tectum/A/B.lua    is tectum.A.B
set -eu

echo '#include "modules.h"'
entries=
position=0
for file in "$@"; do
    case $file in
    *.c)
        name=$(basename "$file" .c)
        module=tectum.core.$name
        echo "int open_$name(lua_State *L);"
        entry="open_$name, nullptr, nullptr"
        ;;
    *.lua)
        path=tectum${file##*/tectum}
        module=$(echo "${path%.lua}" | tr / .)
        script=script_$position
        printf 'static const unsigned char %s[] = {\n#embed <%s> suffix(,)\n0};\n' "$script" "$file"
        entry="nullptr, (const char *)$script, \"@[tectum]/$path\""
        ;;
    esac
    echo "ENTRY_POINT(luaopen_$(echo "$module" | tr . _), $position)"
    entries="$entries    {\"$module\", $entry},
"
    position=$((position + 1))
done
printf 'const built_in_module BUILT_IN_MODULES[] = {\n%s    {}};\n' "$entries"
