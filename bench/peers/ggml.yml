# This build of llama.cpp carries ggml with its Vulkan backend.
name: vkfuse-ggml
channels:
  - conda-forge
dependencies:
  - llama.cpp=9222
