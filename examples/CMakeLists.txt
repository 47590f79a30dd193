# All but main(), so that the tests can link it too. Like any user's code, it sees only the public headers.
add_library(grade_photo_parts OBJECT grade.cpp image_file.cpp landscape.cpp)
target_compile_features(grade_photo_parts PUBLIC cxx_std_20)
target_include_directories(grade_photo_parts PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(grade_photo_parts PUBLIC vkfuse_warnings PNG::PNG JPEG::JPEG)

add_executable(grade_photo main.cpp)
target_link_libraries(grade_photo PRIVATE grade_photo_parts vkfuse::vkfuse)
