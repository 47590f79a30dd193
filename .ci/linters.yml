# The tools of ./dev lint and ./dev fixtures, kept out of environment.yml so that a first build downloads less.
name: vkfuse-linters
channels:
  - conda-forge
dependencies:
  - clang=22.1.0
  - clang-tools=22.1.0
  - shellcheck=0.11.0
  - ruff=0.16.9
  - mypy=2.3.0
  - numpy=2.4.6
