#!/bin/sh
# Prints the C list of built-in modules (bindings/modules.h) for the files given:
#   bindings/core/NAME.c  is tectum.core.NAME, opened by open_NAME
#   .../tectum/A/B.lua    is tectum.A.B
set -eu

echo '#include "modules.h"'
entries=
count=0
for file in "$@"; do
    case $file in
    *.c)
        name=$(basename "$file" .c)
        echo "int open_$name(lua_State *L);"
        entry="\"tectum.core.$name\", open_$name, NULL, NULL"
        ;;
    *.lua)
        path=tectum${file##*/tectum}
        count=$((count + 1))
        printf '__asm__(".pushsection .rodata; script_%d: .incbin \\"%s\\"; .byte 0; .popsection");\n' "$count" "$file"
        echo "extern const char script_${count}[] __attribute__((visibility(\"hidden\")));"
        entry="\"$(echo "${path%.lua}" | tr / .)\", NULL, script_$count, \"@[tectum]/$path\""
        ;;
    esac
    entries="$entries    {$entry},
"
done
printf 'const built_in_module BUILT_IN_MODULES[] = {\n%s    {0}};\n' "$entries"
