# A user's project, built by .ci/check-package against the installed package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(vkfuse 0.1 REQUIRED)
find_package(Threads REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE vkfuse::vkfuse)

add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE vkfuse::vkfuse)
add_executable(plugin_host plugin_host.cpp)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)

file(READ ../../README.md readme)
string(REGEX MATCH "```cpp([^`]*)```" snippet "${readme}")
file(WRITE "${CMAKE_BINARY_DIR}/readme.cpp" "${CMAKE_MATCH_1}")
add_executable(readme "${CMAKE_BINARY_DIR}/readme.cpp")
target_link_libraries(readme PRIVATE vkfuse::vkfuse)
