cmake_minimum_required(VERSION 3.25)
project(c_storage LANGUAGES C)
if(NOT TARGET vkfuse::vkfuse)
  find_package(vkfuse 0.1 REQUIRED)
endif()

add_executable(c_storage main.c)
set_target_properties(c_storage PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(c_storage PRIVATE vkfuse::vkfuse)

enable_testing()
add_test(NAME "example: c_storage" COMMAND c_storage)
set_tests_properties("example: c_storage" PROPERTIES PASS_REGULAR_EXPRESSION "^4 6 8 10\n.*VKFUSE_OUT_OF_RANGE")
