# The shared library's interface, and the relocatable package that `cmake --install` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

target_compile_features(vkfuse PUBLIC cxx_std_20)
target_include_directories(vkfuse PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Before 1.0, any minor version may change the binary interface.
set_target_properties(vkfuse PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(LINUX)
  # Hidden visibility covers neither the standard library's templates nor a static glslang, which must not
  # clash with a copy in the user's program.
  set(exports "${CMAKE_CURRENT_LIST_DIR}/exports.map")
  target_link_options(vkfuse PRIVATE "LINKER:--version-script=${exports}" LINKER:--as-needed)
  # The Vulkan instance and the default device are never closed, so dlclose must leave our code in place.
  target_link_options(vkfuse PRIVATE LINKER:-z,nodelete)
  set_target_properties(vkfuse PROPERTIES LINK_DEPENDS "${exports}" INSTALL_RPATH "$ORIGIN")
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/vkfuse")
install(TARGETS vkfuse EXPORT vkfuse)
install(DIRECTORY include/vkfuse TYPE INCLUDE)
# The headers need only the standard library, so the exported target is the whole of the package's config.
install(EXPORT vkfuse NAMESPACE vkfuse:: FILE vkfuseConfig.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(vkfuseConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/vkfuseConfigVersion.cmake" DESTINATION "${package_folder}")

# Its paths are relative to its own folder, so that the package can be moved.
set(pc_folder "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pc_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/vkfuse.pc.in vkfuse.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/vkfuse.pc" DESTINATION "${pc_folder}")
