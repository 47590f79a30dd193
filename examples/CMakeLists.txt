# Each folder is a project of its own, which builds against the installed package too. Here they get our warnings,
# and their tests join ours.
add_compile_options("$<TARGET_PROPERTY:vkfuse_warnings,INTERFACE_COMPILE_OPTIONS>")
set_property(DIRECTORY PROPERTY LABELS native)

file(GLOB projects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(project IN LISTS projects)
  cmake_path(GET project PARENT_PATH folder)
  add_subdirectory("${folder}")
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS) # none, where MPI is wanted and off
  if(VKFUSE_BUILD_TESTS AND targets)
    add_dependencies(vkfuse_tests ${targets}) # so that whatever builds the tests builds these
  endif()
endforeach()
