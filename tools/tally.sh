# Sourced by the test scripts: runs suites side by side, and adds up their counts.

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
trap 'trap "" TERM; kill $running 2>/dev/null; exit 130' INT TERM
running= names= passed=0 failed=0

# start NAME COMMAND...
start() {
    name=$1
    shift
    "$@" >"$logs/$name" 2>&1 &
    running="$running $!" names="$names $name"
}

# Waits for the suites. One that crashes or runs no test counts as a failure, and any that fails shows its output.
finish() {
    set -- $running
    for name in $names; do
        wait "$1" && status=0 || status=$?
        shift
        counts=$(sed -nE -e 's/.*: ([0-9]+) passed, ([0-9]+) failed$/\1 \2/p' \
            -e 's|^([0-9]+) success[a-z]* / ([0-9]+) failures? / ([0-9]+) errors? / ([0-9]+) pending.*|\1 \2+\3+\4|p' \
            "$logs/$name" | tail -n 1)
        counts=${counts:-0 0}
        good=${counts% *} bad=$((${counts#* }))
        [ $bad -gt 0 ] || { [ $status = 0 ] && [ "$good" -gt 0 ]; } || bad=1
        [ $bad = 0 ] || cat "$logs/$name"
        printf '%-16s %5d ok%s\n' "$name" "$good" "$([ $bad = 0 ] || echo ", $bad FAILED")"
        passed=$((passed + good)) failed=$((failed + bad))
    done
    running= names=
}

conclude() {
    echo "$passed passed, $failed failed"
    [ $failed = 0 ]
}
