vkfuse_embed(tests/codegen/golden tests/golden_files.inc)
vkfuse_embed(tests/fixtures/numpy tests/fixture_files.inc EXTENSION txt)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER sources EXCLUDE REGEX "^consumer/")
if(NOT VKFUSE_BUILD_EXAMPLES)
  list(FILTER sources EXCLUDE REGEX "^examples/")
endif()
add_executable(vkfuse_tests ${sources} ../bench/heap_counter.cpp)
target_link_libraries(vkfuse_tests PRIVATE vkfuse_internals Catch2::Catch2)
if(VKFUSE_BUILD_EXAMPLES)
  target_link_libraries(vkfuse_tests PRIVATE grade_photo_parts tone_map_renderer)
endif()

# Catch2's macros are slow to optimize and its headers slow to parse. The work is in the library anyway.
target_compile_options(vkfuse_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>
  $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>) # ccache needs this to see the precompiled header
target_precompile_headers(vkfuse_tests PRIVATE [["tests/support/catch.hpp"]]
  <algorithm> <cmath> <filesystem> <functional> <random> <span> <thread> <absl/container/flat_hash_map.h>)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# Except in these, which loop over every element or command, and use no Catch2.
set_source_files_properties(support/compare.cpp support/data.cpp support/oracle.cpp support/primitive.cpp
  support/strict/hazards.cpp support/strict/shader_facts.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)

# Each case is a test of its own. A case without the tag [host] uses a device, and runs under both schedules.
# Those tagged [.] run only when ./dev check names them.
include("${Catch2_DIR}/Catch.cmake")
if(Catch2_VERSION VERSION_LESS 3)
  set(strict EXTRA_ARGS --warn NoTests) # or a name that this script mangles would pass without running
endif()
catch_discover_tests(vkfuse_tests TEST_SPEC "[host]~[.]" TEST_PREFIX "host: " ${strict} PROPERTIES LABELS host)
catch_discover_tests(vkfuse_tests TEST_SPEC "~[.]~[host]" TEST_PREFIX "native: " ${strict}
  PROPERTIES LABELS native)
# The same cases as above: two calls cannot share a spelling.
catch_discover_tests(vkfuse_tests TEST_SPEC "~[host]~[.]" TEST_PREFIX "gpu: " ${strict}
  PROPERTIES LABELS gpu ENVIRONMENT VKFUSE_EMULATE=gpu)
