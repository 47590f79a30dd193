# A user's project that builds vkfuse as a part of itself.
cmake_minimum_required(VERSION 3.25)
project(fetched LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(vkfuse GIT_REPOSITORY "${VKFUSE_URL}" GIT_TAG "${VKFUSE_COMMIT}")
FetchContent_MakeAvailable(vkfuse)

add_executable(consumer ../consumer.cpp)
target_link_libraries(consumer PRIVATE vkfuse::vkfuse)
