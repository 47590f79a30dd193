# shellcheck shell=bash
# Packs a build for a GPU machine that has no toolchain, for ./dev, which sets `root` and `build`.

# Copies the libraries that the files need into folder $1. The C and C++ runtimes stay behind: the GPU's
# driver is loaded into the same process, and may need newer ones than ours.
copy_libraries() {
  ldd "${@:2}" | awk '$2 == "=>" { sub(/^[^>]*> /, ""); sub(/ \(0x.*/, ""); print }' | sort -u |
    grep -vE '/(libc|libm|libdl|librt|libpthread|libstdc\+\+|libgcc_s)\.so' | xargs -r -d '\n' cp -L -t "$1"
}

system_library() { g++ -print-file-name="$1"; }

make_bundle() {
  local folder=$1 programs=("${build:?}"/{vkfuse_tests,vkfuse_bench,grade_photo})
  if [[ -e $folder/bin/vkfuse_tests ]]; then
    rm -rf "${folder:?}"/{bin,lib,fallback,run}
  elif [[ -n $(ls -A "$folder" 2>/dev/null) ]]; then
    die "$folder holds something other than a bundle; name a new folder"
  fi
  mkdir -p "$folder"/{bin,lib,fallback}
  cp "${programs[@]}" "$folder/bin"
  cp "${root:?}/cmake/bundle-run.sh" "$folder/run"
  cp -L "$(system_library libvulkan.so.1)" "$folder/lib"
  copy_libraries "$folder/lib" "${programs[@]}"

  # NVIDIA's Vulkan driver needs these even without a display, and containers often lack them.
  install_system_packages libegl1 libxext6
  local for_drivers=("$(system_library libEGL.so.1)" "$(system_library libXext.so.6)")
  cp -L "${for_drivers[@]}" "$folder/fallback"
  copy_libraries "$folder/fallback" "${for_drivers[@]}"

  strip "$folder"/bin/* "$folder"/lib/libvkfuse*
  local megabytes=$(($(du -sb "$folder" | cut -f1) / 1000000))
  ((megabytes < 50)) || die "the bundle takes $megabytes MB; it must stay under 50"
  say "packed $megabytes MB into $folder; copy it to the GPU machine and start its ./run"
}
