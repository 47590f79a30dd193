cmake_minimum_required(VERSION 3.25)
project(data_parallel LANGUAGES CXX)
if(NOT TARGET vkfuse::vkfuse)
  find_package(vkfuse 0.1 REQUIRED)
endif()
if(NOT TARGET vkfuse::distributed)
  message(STATUS "data_parallel is left out: it needs a vkfuse built with VKFUSE_BUILD_DISTRIBUTED=ON")
  return()
endif()

add_executable(data_parallel main.cpp)
target_link_libraries(data_parallel PRIVATE vkfuse::distributed)

enable_testing()
find_program(MPIRUN mpirun REQUIRED)
add_test(NAME "example: data_parallel" COMMAND data_parallel)
add_test(NAME "example: data_parallel on two ranks"
  COMMAND "${MPIRUN}" --allow-run-as-root --oversubscribe -n 2 $<TARGET_FILE:data_parallel>)
