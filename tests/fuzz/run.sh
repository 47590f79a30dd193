#!/usr/bin/env bash
# Runs the fuzzer of the test program TESTS on COUNT seeds from FIRST on, under both schedules and on all cores.
set -euo pipefail
[[ $# == 3 && $2 =~ ^[0-9]+$ && $3 =~ ^[1-9][0-9]*$ ]] || {
  echo "usage: $0 TESTS FIRST COUNT" >&2
  exit 2
}
tests=$1 first=$((10#$2)) count=$3
share=2000 # seeds for one process: enough to reach everything, and few enough to bound the driver's memory

# Compiling is most of the work, so the processes share their caches, and lavapipe skips LLVM's optimizations.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export VKFUSE_CACHE_DIR=$scratch/kernels MESA_SHADER_CACHE_DIR=$scratch/mesa GALLIVM_PERF=${GALLIVM_PERF-nopt}

run_share() {
  local seed=$2 programs=$3 schedule=$4 output
  unset VKFUSE_EMULATE
  [[ $schedule == native ]] || export VKFUSE_EMULATE=$schedule
  local label="$schedule, seeds $seed to $((seed + programs - 1))"
  if output=$(VKFUSE_FUZZ_SEED=$seed VKFUSE_FUZZ_PROGRAMS=$programs "$1" '[fuzz][values]' 2>&1); then
    echo "$label: passed in $SECONDS s"
  else
    printf '%s: FAILED\n%s\n' "$label" "$output"
    return 1
  fi
}
export -f run_share

for ((past = 0; past < count; past += share)); do
  for schedule in native gpu; do
    echo "$((first + past)) $((count - past < share ? count - past : share)) $schedule"
  done
done | xargs -P "$(nproc)" -L 1 bash -c 'run_share "$@"' run_share "$tests"
echo "$count programs agree under both schedules"
