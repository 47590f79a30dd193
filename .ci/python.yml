# The Python that ./dev uses with the pinned toolchain, whose C++ runtime it must share.
name: vkfuse-python
channels:
  - conda-forge
dependencies:
  - python=3.12
  - libstdcxx=15
