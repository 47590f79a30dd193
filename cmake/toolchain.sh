# shellcheck shell=bash disable=SC2034 # the variables are for the caller
# Finds or installs a toolchain, for ./dev and the scripts in .ci. The caller sets `root` to the checkout.
: "${root:?}"

say() { echo "dev: $*" >&2; }
die() {
  say "$@"
  exit 1
}

find_conda() {
  local tool
  for tool in micromamba mamba conda; do type -P "$tool" && return; done
  return 1
}

tools_folder() { echo "${XDG_CACHE_HOME:-$HOME/.cache}/vkfuse-dev"; }

# Sets `prefix` to the environment that file $1 describes, creating it if need be. It is named after the
# file's contents and lies outside the checkout, so clones share it and an edit never meets a stale one.
conda_environment() {
  local conda
  conda=$(find_conda) || die "this needs micromamba, mamba or conda on the PATH"
  prefix=$(tools_folder)/$(sha256sum <"$1" | cut -c1-12)
  [[ -e $prefix/.complete ]] && return
  mkdir -p "${prefix%/*}"
  (
    flock 9
    [[ -e $prefix/.complete ]] && exit
    say "creating the environment of ${1#"$root/"} in $prefix (once; a few minutes)"
    rm -rf "$prefix" # left by an interrupted attempt
    mapfile -t packages < <(sed -n 's/^ *- \(.*=.*\)/\1/p' "$1")
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2 ||
      die "could not create it; VKFUSE_TOOLCHAIN=system builds with Debian's or Ubuntu's packages instead"
    touch "$prefix/.complete"
  ) 9>"$prefix.lock"
}

# Puts Go on the PATH, if it is not there.
use_go() {
  type -P go gofmt >/dev/null && return
  conda_environment "$root/.ci/go.yml"
  PATH=$PATH:$prefix/bin
}

apt_as_root() {
  local sudo=()
  if ((EUID != 0)); then
    type -P sudo >/dev/null || die "that needs root: run 'apt-get $*' as root, or install micromamba"
    sudo=(sudo)
  fi
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get "$@" >&2
}

# Installs what is missing of debian-packages.txt and of the arguments.
# shellcheck disable=SC2120 # bundle.sh passes some
install_system_packages() {
  type -P apt-get dpkg-query >/dev/null ||
    die "found neither conda nor apt-get: install micromamba, or use plain CMake as docs/building.md says"
  local package missing=()
  for package in $(<"$root/cmake/debian-packages.txt") "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing system packages with apt-get: ${missing[*]}"
  apt_as_root update -qq
  apt_as_root install -qq -y --no-install-recommends "${missing[@]}"
}

# Sets `toolchain` (a preset's name) and `build` (its folder), and puts the tools on the PATH.
use_toolchain() {
  toolchain=${VKFUSE_TOOLCHAIN:-$(find_conda >/dev/null && echo conda || echo system)}
  case $toolchain in
    conda)
      conda_environment "$root/environment.yml"
      export VKFUSE_PREFIX=$prefix PATH=$prefix/bin:$PATH
      # Added to the machine's own drivers, so a real GPU still wins.
      local manifests=("$prefix"/share/vulkan/icd.d/lvp_icd.*.json)
      export VK_ADD_DRIVER_FILES=${manifests[0]}${VK_ADD_DRIVER_FILES:+:$VK_ADD_DRIVER_FILES}
      export VK_LAYER_PATH=$prefix/share/vulkan/explicit_layer.d
      ;;
    system)
      install_system_packages
      export VKFUSE_PREFIX=/usr
      ;;
    *) die "VKFUSE_TOOLCHAIN is '$toolchain'; it can be 'conda' or 'system'" ;;
  esac
  build=$root/build/$toolchain
  export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
  # Relative paths let clones share objects; the rest lets ccache work with precompiled headers.
  export CCACHE_BASEDIR=$root CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
}

# Configures preset $1, afresh if the toolchain, the presets or the checkout's place have changed.
configure() {
  local folder=$root/build/$1 stamp
  stamp="$root $VKFUSE_PREFIX ${CI:-} $(sha256sum <"$root/CMakePresets.json")"
  [[ -e $folder/build.ninja && $(cat "$folder/stamp" 2>/dev/null) == "$stamp" ]] && return
  cmake -S "$root" --preset "$1" --fresh --log-level=WARNING >&2
  echo "$stamp" >"$folder/stamp"
}

# Turns on the validation layer with its synchronization checks. Layers before 1.4 take the old setting;
# later ones warn about it, and a warning fails the tests.
use_validation() {
  export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VKFUSE_TEST_VALIDATION=1
  if grep -q '"api_version": *"1\.[0-3]\.' "$VKFUSE_PREFIX/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json"; then
    export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
  else
    export VK_VALIDATION_VALIDATE_SYNC=1 VK_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1
  fi
}

# Sets `python` to an interpreter that has the packages of requirements file $1. It is made from interpreter $2,
# with any further arguments for venv, and like the conda environments it lies outside the checkout.
python_environment() {
  local folder
  folder=$(tools_folder)/python-$(cat "$1" - <<<"$2" | sha256sum | cut -c1-12)
  python=$folder/bin/python
  [[ -e $folder/.complete ]] && return
  mkdir -p "${folder%/*}"
  (
    flock 9
    [[ -e $folder/.complete ]] && exit
    say "installing ${1#"$root/"} in $folder (once)"
    "$2" -m venv --clear "${@:3}" "$folder"
    "$python" -m pip install --quiet --disable-pip-version-check --no-compile -r "$1" >&2 || die "could not install it"
    touch "$folder/.complete"
  ) 9>"$folder.lock"
}

# Configures the preset $1 with the Python package, and sets `python` to the interpreter that it is built for.
configure_with_python() {
  if [[ $toolchain == conda ]]; then
    conda_environment "$root/.ci/python.yml"
  else
    install_system_packages python3-dev python3-venv
    prefix=/usr
  fi
  python_environment "$root/tests/python/requirements.txt" "$prefix/bin/python3"
  configure "$1"
  grep -qxF "Python_EXECUTABLE:FILEPATH=$python" "$root/build/$1/CMakeCache.txt" ||
    cmake "$root/build/$1" --log-level=WARNING -D VKFUSE_BUILD_PYTHON=ON -D "Python_EXECUTABLE:FILEPATH=$python" >&2
}

# Builds the Python package in the toolchain's build folder, and sets `python` to an interpreter that imports it.
use_python() {
  use_toolchain
  configure_with_python "$toolchain"
  cmake --build "$build" --target vkfuse_python >&2
  export PYTHONPATH=$build/python${PYTHONPATH:+:$PYTHONPATH} PYTHONPYCACHEPREFIX=$build/pycache
  export HYPOTHESIS_STORAGE_DIRECTORY=$build/hypothesis
}

# The same, with PyTorch and its model libraries.
use_pytorch() {
  VKFUSE_TOOLCHAIN=conda use_python
  conda_environment "$root/.ci/pytorch.yml"
  python_environment "$root/tests/python/pytorch/requirements.txt" "$prefix/bin/python3" --system-site-packages
}
