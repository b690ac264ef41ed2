# shellcheck shell=bash
# How ./run takes a job's steps. It goes on after one that fails, and names them all at the end.

declare -A outcomes # for each step's name, the file that its exit status is written to

take_step() {
    local name=$1 status=0 start=$SECONDS
    echo "== $name"
    "${@:2}" || status=$?
    echo "== $name took $((SECONDS - start)) s"
    echo "$status" >"${outcomes[$name]}"
}

# step NAME COMMAND...: take a step with nothing else running. Exit status 77 means skipped.
step() {
    outcomes[$1]=$(mktemp)
    take_step "$@"
}

# start_step NAME COMMAND...: the same beside one other step, whose idle CPUs it can use.
start_step() {
    outcomes[$1]=$(mktemp)
    while [ "$(jobs -rp | wc -l)" -ge 2 ]; do wait -n || true; done
    (
        trap - INT QUIT # which a background job would ignore
        output=$(take_step "$@" 2>&1)
        flock "${BASH_SOURCE[0]}" cat <<<"$output"
    ) &
}

finish_steps() {
    local name failures=0
    wait
    for name in "${!outcomes[@]}"; do
        case $(<"${outcomes[$name]}") in
        0) ;;
        77) echo "step skipped: $name" ;;
        *) echo "step failed: $name" && failures=1 ;;
        esac
        rm "${outcomes[$name]}"
    done
    return $failures
}
