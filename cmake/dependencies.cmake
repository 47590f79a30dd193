# Finds every dependency, and names all that are missing in one message with the commands that install them.

set(missing_names "")
set(missing_debian "")
set(missing_conda "")
macro(vkfuse_require found name debian conda)
  if(NOT ${found})
    list(APPEND missing_names "${name}")
    string(APPEND missing_debian " ${debian}")
    string(APPEND missing_conda " ${conda}")
  endif()
endmacro()

find_package(Threads REQUIRED)
if(TARGET absl::strings)
  set(absl_FOUND TRUE) # in the project that we are a part of
else()
  find_package(absl CONFIG QUIET)
endif()
vkfuse_require(absl_FOUND abseil libabsl-dev libabseil)

# Headers only: the backend loads the Vulkan library at run time.
find_path(VKFUSE_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
vkfuse_require(VKFUSE_VULKAN_INCLUDE "the Vulkan headers" libvulkan-dev libvulkan-headers)

if(TARGET nlohmann_json::nlohmann_json)
  set(nlohmann_json_FOUND TRUE)
else()
  find_package(nlohmann_json CONFIG QUIET)
endif()
vkfuse_require(nlohmann_json_FOUND "nlohmann's JSON" nlohmann-json3-dev nlohmann_json)

# These three are found by their files. Few distributions give xxHash a CMake package, and Debian's package for
# glslang stops CMake unless the command-line tools are installed too.
macro(vkfuse_require_files id header library debian conda)
  find_path(VKFUSE_${id}_INCLUDE ${header} HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
  find_library(VKFUSE_${id}_LIBRARY ${library} HINTS ENV VULKAN_SDK PATH_SUFFIXES lib)
  set(found FALSE)
  if(VKFUSE_${id}_INCLUDE AND VKFUSE_${id}_LIBRARY)
    set(found TRUE)
  endif()
  vkfuse_require(found ${library} ${debian} ${conda})
endmacro()
vkfuse_require_files(XXHASH xxhash.h xxhash libxxhash-dev xxhash)
vkfuse_require_files(GLSLANG glslang/Public/ShaderLang.h glslang glslang-dev glslang)
vkfuse_require_files(SPIRV_TOOLS spirv-tools/libspirv.hpp SPIRV-Tools spirv-tools spirv-tools)

if(VKFUSE_BUILD_PYTHON)
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
  vkfuse_require(Python_FOUND "Python's headers" python3-dev python)
endif()
if(VKFUSE_BUILD_DISTRIBUTED)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  vkfuse_require(MPI_FOUND MPI libopenmpi-dev openmpi)
endif()
if(VKFUSE_BUILD_TESTS)
  find_package(Catch2 CONFIG QUIET)
  vkfuse_require(Catch2_FOUND "Catch2 (or set VKFUSE_BUILD_TESTS=OFF)" catch2 catch2)
endif()
if(VKFUSE_BUILD_BENCHMARKS)
  find_package(benchmark CONFIG QUIET)
  vkfuse_require(benchmark_FOUND "Google Benchmark (or set VKFUSE_BUILD_BENCHMARKS=OFF)" libbenchmark-dev benchmark)
endif()
if(VKFUSE_BUILD_EXAMPLES)
  find_package(PNG QUIET)
  find_package(JPEG QUIET)
  vkfuse_require(PNG_FOUND "libpng (or set VKFUSE_BUILD_EXAMPLES=OFF)" libpng-dev "libpng zlib")
  vkfuse_require(JPEG_FOUND "libjpeg (or set VKFUSE_BUILD_EXAMPLES=OFF)" libjpeg-dev libjpeg-turbo)
endif()

if(missing_names)
  list(JOIN missing_names "\n  " missing_names)
  message(FATAL_ERROR "vkfuse needs these, and did not find them:\n  ${missing_names}\n"
    "Install them with one of these commands, or let ./dev build set everything up:\n"
    "  sudo apt-get install${missing_debian}\n"
    "  conda install -c conda-forge${missing_conda}\n")
endif()

if(VKFUSE_BUILD_PYTHON)
  execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_package(nanobind CONFIG REQUIRED)
endif()

# Links `target` to those of the named libraries that lie beside `library`. How glslang is split into libraries
# depends on its version, and a part from another installation must never be mixed in.
function(vkfuse_link_beside target library)
  cmake_path(GET library PARENT_PATH folder)
  foreach(name IN LISTS ARGN)
    unset(part)
    find_library(part ${name} PATHS "${folder}" NO_DEFAULT_PATH NO_CACHE)
    if(part)
      target_link_libraries(${target} INTERFACE "${part}")
    endif()
  endforeach()
endfunction()

add_library(vkfuse_abseil INTERFACE IMPORTED)
target_link_libraries(vkfuse_abseil INTERFACE absl::btree absl::cleanup absl::flat_hash_map absl::flat_hash_set
  absl::function_ref absl::hash absl::inlined_vector absl::node_hash_map absl::str_format absl::strings)

add_library(vkfuse_json INTERFACE IMPORTED)
target_link_libraries(vkfuse_json INTERFACE nlohmann_json::nlohmann_json)

add_library(vkfuse_xxhash INTERFACE IMPORTED)
target_include_directories(vkfuse_xxhash INTERFACE "${VKFUSE_XXHASH_INCLUDE}")
target_link_libraries(vkfuse_xxhash INTERFACE "${VKFUSE_XXHASH_LIBRARY}")

add_library(vkfuse_glslang INTERFACE IMPORTED)
target_include_directories(vkfuse_glslang INTERFACE "${VKFUSE_GLSLANG_INCLUDE}" "${VKFUSE_SPIRV_TOOLS_INCLUDE}")
vkfuse_link_beside(vkfuse_glslang "${VKFUSE_GLSLANG_LIBRARY}"
  glslang-default-resource-limits SPIRV glslang MachineIndependent GenericCodeGen OGLCompiler OSDependent)
vkfuse_link_beside(vkfuse_glslang "${VKFUSE_SPIRV_TOOLS_LIBRARY}" SPIRV-Tools-opt SPIRV-Tools)

add_library(vkfuse_vulkan INTERFACE IMPORTED)
target_include_directories(vkfuse_vulkan INTERFACE "${VKFUSE_VULKAN_INCLUDE}")
target_link_libraries(vkfuse_vulkan INTERFACE ${CMAKE_DL_LIBS})
