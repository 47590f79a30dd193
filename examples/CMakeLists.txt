# All but main(), so that the tests can link it too. Like any user's code, it sees only the public headers.
add_library(grade_photo_parts OBJECT grade.cpp image_file.cpp landscape.cpp)
target_compile_features(grade_photo_parts PUBLIC cxx_std_20)
target_include_directories(grade_photo_parts PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(grade_photo_parts PUBLIC vkfuse_warnings PNG::PNG JPEG::JPEG)

add_executable(grade_photo main.cpp)
target_link_libraries(grade_photo PRIVATE grade_photo_parts vkfuse::vkfuse)

add_executable(column_statistics column_statistics.cpp)
target_link_libraries(column_statistics PRIVATE vkfuse_warnings vkfuse::vkfuse)
if(VKFUSE_BUILD_TESTS)
  add_dependencies(vkfuse_tests column_statistics) # so that whatever builds the tests builds it
  # The last of the generated columns runs through 63 to 318 and back to the start, 512 times.
  add_test(NAME "native: column_statistics streams more than its budget"
    COMMAND column_statistics --generate-mib 32 --budget-mib 8)
  set_tests_properties("native: column_statistics streams more than its budget" PROPERTIES
    LABELS native PASS_REGULAR_EXPRESSION "\n +63 +190\\.(5|4999|5000)[0-9]* +73\\.900[0-9]* +63 +318\n")
endif()
