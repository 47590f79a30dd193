cmake_minimum_required(VERSION 3.25)
project(grade_photo LANGUAGES CXX)
if(NOT TARGET vkfuse::vkfuse)
  find_package(vkfuse 0.1 REQUIRED)
endif()
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)

# All but main(). vkfuse's tests link it too, and have the library's code already, so it takes only the headers.
add_library(grade_photo_parts OBJECT grade.cpp image_file.cpp landscape.cpp)
target_compile_features(grade_photo_parts PUBLIC cxx_std_20)
target_include_directories(grade_photo_parts PUBLIC $<TARGET_PROPERTY:vkfuse::vkfuse,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(grade_photo_parts PUBLIC PNG::PNG JPEG::JPEG)

add_executable(grade_photo main.cpp)
target_link_libraries(grade_photo PRIVATE grade_photo_parts vkfuse::vkfuse)
