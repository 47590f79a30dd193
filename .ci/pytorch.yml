# PyTorch on the CPU, which ./dev models and ./dev bench --peers compare with.
name: vkfuse-pytorch
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch-cpu=2.10
  - torchvision=0.25
  - pip=26
