# The warnings that all of our own code is built with.
add_library(vkfuse_warnings INTERFACE)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # Designated initializers leave fields out on purpose, in Vulkan's structs and in our options.
  target_compile_options(vkfuse_warnings INTERFACE -Wall -Wextra -Wpedantic
    $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor> -Wno-missing-field-initializers $<$<BOOL:${VKFUSE_WERROR}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 warns falsely when an empty absl::InlinedVector is moved. The pinned compiler still checks this.
  target_compile_options(vkfuse_warnings INTERFACE -Wno-maybe-uninitialized)
endif()

# What code needs in order to include internal headers.
add_library(vkfuse_common INTERFACE)
target_compile_features(vkfuse_common INTERFACE cxx_std_20)
target_compile_definitions(vkfuse_common INTERFACE VKFUSE_BUILDING)
target_include_directories(vkfuse_common INTERFACE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(vkfuse_common INTERFACE vkfuse_warnings Threads::Threads)
# GCC takes a tenth less time, and little more memory, if it collects no garbage below 512 MiB.
target_compile_options(vkfuse_common INTERFACE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)

# The objects of every folder: the shared library is made of them, and so are the tests and benchmarks, which
# need the symbols that it hides.
add_library(vkfuse_internals INTERFACE)

# Makes the sources of `folder` the object library vkfuse_<folder>. USES names folders and dependencies.
function(vkfuse_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  string(REPLACE "/" "_" target "vkfuse_${folder}")
  string(REPLACE "/" "_" uses "${arg_USES}")
  list(TRANSFORM uses PREPEND vkfuse_)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON OPTIMIZE_DEPENDENCIES ON)
  # Without this, a call from one exported function to another could not be inlined.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-semantic-interposition>)
  target_link_libraries(${target} PUBLIC vkfuse_common ${uses})
  if(VKFUSE_PRECOMPILE)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>) # for ccache
    if(folder STREQUAL "ir")
      target_precompile_headers(${target} PRIVATE [["cmake/precompiled.hpp"]])
    else()
      target_precompile_headers(${target} REUSE_FROM vkfuse_ir)
    endif()
  endif()
  target_link_libraries(vkfuse_internals INTERFACE ${target})
  target_sources(vkfuse_internals INTERFACE $<TARGET_OBJECTS:${target}>)
endfunction()
