# The toolchain that ./dev builds with. Editing this file makes ./dev create a new environment.
name: vkfuse
channels:
  - conda-forge
dependencies:
  - gxx=15.3.0
  - binutils=2.46.1
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  # The library
  - libvulkan-headers=1.4.341.0
  - glslang=16.6.0
  - spirv-tools=2026.4
  - libabseil=20260526.0
  - xxhash=0.8.3
  - nlohmann_json=3.12.0
  # The distributed component
  - openmpi=5.0.11
  # Running it without a GPU
  - libvulkan-loader=1.4.341.0
  - mesa-lavapipe=26.2.3
  # Tests, benchmarks and the example
  - vulkan-validation-layers=1.4.341.0
  - catch2=3.16.0
  - benchmark=1.9.5
  - libpng=1.6.59
  - zlib=1.3.2
  - libjpeg-turbo=3.2.0
