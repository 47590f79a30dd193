# shellcheck shell=bash disable=SC2034,SC2154 # ./dev sources this, and shares its variables
# Installs the peers outside the checkout. Sets `python`, `burn` (a program) and `ggml` (a folder of libraries).

VKFUSE_TOOLCHAIN=conda use_python
conda_environment "$root/bench/peers/ggml.yml"
ggml=$prefix/lib
conda_environment "$root/.ci/pytorch.yml"
python_environment "$root/bench/peers/requirements.txt" "$prefix/bin/python3" --system-site-packages

type -P cargo >/dev/null || die "Burn needs Rust 1.95 or later: install it with rustup"
burn=$(tools_folder)/burn
mkdir -p "$burn"
cp -Ru "$root"/bench/peers/burn/. "$burn"
say "building Burn (the first time, over half an hour of one core)"
(cd "$burn" && cargo build --release --quiet) || die "could not build Burn"
burn=$burn/target/release/burn_peer
