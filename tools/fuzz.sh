#!/usr/bin/env bash
# Runs fuzzers side by side, and prints a line for each. Usage: fuzz.sh 'LIBFUZZER OPTIONS' PROGRAM...
# With KEEP_CORPUS set, each goes on from PROGRAM.corpus. An input that fails is saved beside its program.
set -uo pipefail
read -ra options <<< "$1"
shift

fuzz() {
    local program=$1 corpus=() TIMEFORMAT='%0R s, %0U + %0S s of CPU' times
    [[ -z ${KEEP_CORPUS:-} ]] || { corpus=("$program.corpus") && mkdir -p "$program.corpus"; }
    if times=$({ time "$program" -max_len=1024 -len_control=0 -use_value_profile=1 -timeout=60 -print_final_stats=1 \
        -artifact_prefix="$program-" "${options[@]}" "${corpus[@]}" &> "$program.log"; } 2>&1); then
        printf '%-12s clean: %s inputs in %s\n' "${program##*/}" \
            "$(sed -n 's/^stat::number_of_executed_units: *//p' "$program.log")" "$times"
    else
        grep -v '^#[0-9]' "$program.log" | tail -n 60
        echo "${program##*/} FAILED; see $program.log"
        return 1
    fi
}

jobs=()
for program; do
    fuzz "$program" &
    jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do
    wait "$job" || status=1
done
exit $status
