cmake_minimum_required(VERSION 3.25)
project(custom_kernel LANGUAGES CXX)
if(NOT TARGET vkfuse::vkfuse)
  find_package(vkfuse 0.1 REQUIRED)
endif()

add_executable(custom_kernel main.cpp)
target_link_libraries(custom_kernel PRIVATE vkfuse::vkfuse)

enable_testing()
add_test(NAME "example: custom_kernel" COMMAND custom_kernel)
