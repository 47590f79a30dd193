# Writes generated/<output>, with one `{"<file stem>", R"glsl(<text>)glsl"},` for each .glsl file in `folder`,
# to be included between the braces of an array. It runs when configuring, so the linters find the file without
# a build; editing, adding or removing a .glsl file configures again. EXTENSION takes other files instead.
function(vkfuse_embed folder output)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" EXTENSION "")
  if(NOT arg_EXTENSION)
    set(arg_EXTENSION glsl)
  endif()
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.${arg_EXTENSION}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM LAST_ONLY stem)
    file(READ "${file}" text)
    string(APPEND entries "{\"${stem}\", R\"glsl(${text})glsl\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/${output}" CONTENT "@entries@" @ONLY)
endfunction()
