cmake_minimum_required(VERSION 3.25)
project(column_statistics LANGUAGES CXX)
if(NOT TARGET vkfuse::vkfuse)
  find_package(vkfuse 0.1 REQUIRED)
endif()

add_executable(column_statistics main.cpp)
target_link_libraries(column_statistics PRIVATE vkfuse::vkfuse)

enable_testing()
# The last of the generated columns runs through 63 to 318 and back to the start, 512 times.
add_test(NAME "example: column_statistics" COMMAND column_statistics --generate-mib 32 --budget-mib 8)
set_tests_properties("example: column_statistics" PROPERTIES
  PASS_REGULAR_EXPRESSION "\n +63 +190\\.(5|4999|5000)[0-9]* +73\\.900[0-9]* +63 +318\n")
