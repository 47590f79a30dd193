# Builds the package in <build>/python. Its extension holds the whole library, so it needs no libvkfuse.so.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(vkfuse_python NB_SUPPRESS_WARNINGS NB_DOMAIN vkfuse ${sources})
target_link_libraries(vkfuse_python PRIVATE vkfuse_internals)
if(VKFUSE_BUILD_DISTRIBUTED)
  target_link_libraries(vkfuse_python PRIVATE vkfuse_distributed_objects)
  target_compile_definitions(vkfuse_python PRIVATE VKFUSE_DISTRIBUTED)
endif()
set(package "${PROJECT_BINARY_DIR}/python/vkfuse")
set_target_properties(vkfuse_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}"
  INSTALL_RPATH_USE_LINK_PATH ON)
if(LINUX)
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit_*; local: *; };")
  target_link_options(vkfuse_python PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map"
    LINKER:--as-needed)
endif()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/vkfuse" vkfuse/*.py vkfuse/*.pyi)
file(MAKE_DIRECTORY "${package}")
foreach(module IN LISTS modules)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/vkfuse/${module}" "${package}/${module}" SYMBOLIC COPY_ON_ERROR)
endforeach()
install(TARGETS vkfuse_python DESTINATION vkfuse COMPONENT python EXCLUDE_FROM_ALL)
