#!/usr/bin/env bash
# Runs vkfuse's tests and benchmarks on this machine's GPU. This folder can be anywhere.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

allow_cpu=false
if [[ ${1:-} == --allow-cpu ]]; then
  allow_cpu=true
  shift
fi
case ${1:-all} in
  all | test | bench | photo) ;;
  *)
    echo "usage: run [--allow-cpu] [test [CATCH ARGS] | bench [ARGS] | photo [PHOTO OUT.png]]" >&2
    echo "With no command it runs the tests, then the benchmarks." >&2
    exit 2
    ;;
esac

# The driver gets the machine's own libraries, and those in fallback/ only where it has none.
missing=$(mktemp -d)
trap 'rm -rf "$missing"' EXIT
known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p || true)
for library in "$here"/fallback/*; do
  [[ $known == *"${library##*/} "* ]] || ln -s "$library" "$missing"
done
export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}:$missing

# Containers often mount NVIDIA's driver here, where the loaders do not look.
nvidia=/usr/local/nvidia/share
if [[ -d $nvidia ]]; then
  export XDG_DATA_DIRS=${XDG_DATA_DIRS:-/usr/local/share:/usr/share}:$nvidia
  export __EGL_VENDOR_LIBRARY_DIRS=${__EGL_VENDOR_LIBRARY_DIRS:-/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d}:$nvidia/glvnd/egl_vendor.d
fi

$allow_cpu || "$here/bin/vkfuse_tests" --check-gpu

case ${1:-all} in
  all) "$here/bin/vkfuse_tests" && "$here/bin/vkfuse_bench" ;;
  test) "$here/bin/vkfuse_tests" "${@:2}" ;;
  bench) "$here/bin/vkfuse_bench" "${@:2}" ;;
  photo) "$here/bin/grade_photo" "${@:2}" ;;
esac
