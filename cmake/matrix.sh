# shellcheck shell=bash
# Runs the tests on every driver and toolchain, for ./dev, which sets `root` and has read toolchain.sh.
: "${root:?}"

# Name, CMake preset, driver, CTest labels, and variables.
configurations() {
  cat <<'END'
lavapipe    conda  lavapipe26  host|native
gpu         conda  lavapipe26  gpu
minimal     conda  lavapipe26  native       VKFUSE_EMULATE=minimal
subgroup4   conda  lavapipe26  native|gpu   LP_NATIVE_VECTOR_WIDTH=128
subgroup16  conda  lavapipe26  native|gpu   LP_NATIVE_VECTOR_WIDTH=512
avx         conda  lavapipe26  native       GALLIUM_OVERRIDE_CPU_CAPS=avx
unguarded   conda  lavapipe26  gpu          VKFUSE_TEST_CHECKS=hazards
swiftshader conda  swiftshader native|gpu
lavapipe22  conda  lavapipe22  gpu
debian      system lavapipe22  host|native
asan        asan   lavapipe22  host|native
tsan        tsan   lavapipe22  host|native  VKFUSE_TEST_CHECKS=none
END
}

# Debian has SwiftShader only as a part of its browser, so this unpacks two files and installs nothing.
unpack_swiftshader() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  say "fetching SwiftShader from Debian's chromium-common into $1 (once)"
  apt-get download -qq chromium-common 2>/dev/null ||
    { apt_as_root update -qq && apt-get download -qq chromium-common; } ||
    die "could not fetch it; put libvk_swiftshader.so and vk_swiftshader_icd.json in $1"
  mkdir -p "$1"
  dpkg-deb --fsys-tarfile ./*.deb | tar -x -C "$1" --transform 's|.*/||' --wildcards '*swiftshader*'
)

# Hides every Vulkan driver but $1.
use_driver() {
  local manifests
  case $1 in
    lavapipe26) manifests=("$VKFUSE_PREFIX"/share/vulkan/icd.d/lvp_icd.*.json) ;;
    lavapipe22) manifests=(/usr/share/vulkan/icd.d/lvp_icd*.json) ;;
    radv) manifests=(/usr/share/vulkan/icd.d/radeon_icd*.json) ;;
    swiftshader)
      manifests=("$(tools_folder)/swiftshader/vk_swiftshader_icd.json")
      [[ -e ${manifests[0]} ]] || unpack_swiftshader "${manifests[0]%/*}"
      ;;
  esac
  if [[ ! -e ${manifests[0]} ]]; then
    install_system_packages
    manifests=("$(compgen -G "${manifests[0]}")") || die "found no manifest for $1"
  fi
  export VK_DRIVER_FILES=${manifests[0]}
  unset VK_ADD_DRIVER_FILES VKFUSE_DEVICE VKFUSE_EMULATE
}

# Builds and tests configuration $1. The other arguments are CTest's.
test_configuration() {
  local preset driver labels variable
  read -r _ preset driver labels variable < <(configurations | grep "^$1 ")
  if [[ $preset == conda ]]; then VKFUSE_TOOLCHAIN=conda use_toolchain; else VKFUSE_TOOLCHAIN=system use_toolchain; fi
  configure "$preset"
  cmake --build "$root/build/$preset" --target vkfuse_tests >&2
  use_driver "$driver"
  [[ $preset == ?san ]] || use_validation
  cd "$root" || exit
  env ${variable:+"$variable"} ctest --preset "$preset" --parallel "$(nproc)" -L "^($labels)\$" "${@:2}"
}

# Tests each configuration in the comma-separated list $1, goes on after a failure, and names them all at the end.
test_configurations() {
  local known name names failed=()
  known=$(configurations | cut -d' ' -f1 | paste -sd,)
  IFS=, read -ra names <<<"${1/#all/$known}"
  ((${#names[@]})) || die "name some of these configurations: $known"
  for name in "${names[@]}"; do
    [[ ,$known, == *",$name,"* ]] || die "there is no configuration '$name'; these are: $known"
  done
  for name in "${names[@]}"; do
    printf '\n-- %s (at %d s)\n' "$name" "$SECONDS"
    # Not `( ) || ...`, inside which a failed build would not stop the test.
    set +e
    (
      set -e
      test_configuration "$name" "${@:2}"
    )
    # shellcheck disable=SC2181
    (($? == 0)) || failed+=("$name")
    set -e
  done
  ((${#failed[@]} == 0)) || die "FAILED: ${failed[*]}"
}
