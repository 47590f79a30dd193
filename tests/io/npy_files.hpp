#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace vkfuse::test {

/// A .npy file of this dictionary and data, without padding.
inline std::string npy_file(std::string_view dictionary, std::string_view data = "", char version = 1) {
  std::string file = std::string("\x93NUMPY") + version + '\0';
  for (std::size_t byte = 0; byte < (version == 1 ? 2U : 4U); ++byte) {
    file += static_cast<char>(dictionary.size() >> (8 * byte));
  }
  return file.append(dictionary).append(data);
}

/// A dictionary as NumPy spells it.
inline std::string npy_dictionary(const std::string& descr, const std::string& shape, bool fortran = false) {
  return "{'descr': '" + descr + "', 'fortran_order': " + (fortran ? "True" : "False") +
         ", 'shape': " + shape + ", }\n";
}

}  // namespace vkfuse::test
