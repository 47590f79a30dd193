#include "bench/process.hpp"

#include <sys/wait.h>

#include <cstdio>
#include <filesystem>
#include <stdexcept>

#include "absl/strings/str_replace.h"

namespace vkfuse::bench {

std::string this_program() { return std::filesystem::read_symlink("/proc/self/exe").string(); }

std::optional<std::string> run_command(const std::vector<std::string>& words) {
  constexpr int kNotFound = 127;
  std::string command;
  for (const std::string& word : words) command += "'" + absl::StrReplaceAll(word, {{"'", "'\\''"}}) + "' ";

  // NOLINTNEXTLINE(bugprone-command-processor): every word is quoted
  FILE* const pipe = popen((command + "2>&1").c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start " + command);
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  const int status = pclose(pipe);

  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound) return std::nullopt;
  if (status != 0) throw std::runtime_error(command + "failed:\n" + output);
  return output;
}

double number_after(const std::string& label, const std::string& output) {
  const std::size_t position = output.find(label);
  if (position == std::string::npos) throw std::runtime_error("no \"" + label + "\" in:\n" + output);
  return std::stod(output.substr(position + label.size()));
}

}  // namespace vkfuse::bench
