# A library of its own, so that libvkfuse never needs MPI.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vkfuse_distributed_objects OBJECT ${sources})
set_target_properties(vkfuse_distributed_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(vkfuse_distributed_objects PUBLIC vkfuse_common MPI::MPI_CXX)

add_library(vkfuse_distributed SHARED)
add_library(vkfuse::distributed ALIAS vkfuse_distributed)
target_link_libraries(vkfuse_distributed PUBLIC vkfuse PRIVATE vkfuse_distributed_objects)
set_target_properties(vkfuse_distributed PROPERTIES EXPORT_NAME distributed INSTALL_RPATH "$ORIGIN"
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(LINUX)
  target_link_options(vkfuse_distributed PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map"
    LINKER:-z,nodelete)
endif()
install(TARGETS vkfuse_distributed EXPORT vkfuse)
