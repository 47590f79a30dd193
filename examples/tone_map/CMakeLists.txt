cmake_minimum_required(VERSION 3.25)
project(tone_map LANGUAGES CXX)
if(NOT TARGET vkfuse::vkfuse)
  find_package(vkfuse 0.1 REQUIRED)
endif()
find_path(VKFUSE_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)

add_library(tone_map_renderer STATIC renderer.cpp)
target_include_directories(tone_map_renderer SYSTEM PUBLIC "${VKFUSE_VULKAN_INCLUDE}")
target_link_libraries(tone_map_renderer PUBLIC ${CMAKE_DL_LIBS})
target_compile_features(tone_map_renderer PUBLIC cxx_std_20)

add_executable(tone_map main.cpp)
target_link_libraries(tone_map PRIVATE tone_map_renderer vkfuse::vkfuse)

enable_testing()
add_test(NAME "example: tone_map" COMMAND tone_map)
set_tests_properties("example: tone_map" PROPERTIES FAIL_REGULAR_EXPRESSION "Validation|VUID|SYNC-")
