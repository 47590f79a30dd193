# Go, for the example that uses it, on a machine that has none. It uses cgo all the same, with the system's gcc.
name: vkfuse-go
channels:
  - conda-forge
dependencies:
  - go-nocgo=1.26.3
