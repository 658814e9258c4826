#!/bin/sh
# require-compiler.sh CC...
# Fails with the way out, rather than with a page of syntax errors, if the compiler is too old for our C23.
set -eu

printf '#if __GNUC__ < 16 && __clang_major__ < 22\n#error\n#endif\n' | "$@" -E -x c - >/dev/null 2>&1 && exit
echo "tectum needs GCC 16 or Clang 22, and '$*' is: $("$@" --version 2>&1 | head -n 1)" >&2
echo "Name another with CC; on Debian 12: apt-get install clang-22, then make CC=clang-22" >&2
exit 1
