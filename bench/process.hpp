#pragma once

#include <optional>
#include <string>
#include <vector>

namespace vkfuse::bench {

/// The path of the running program.
std::string this_program();

/// Runs a command and returns what it wrote to both streams; nothing if there is no such program. Throws,
/// quoting that output, if the command fails.
std::optional<std::string> run_command(const std::vector<std::string>& words);

/// The number after the first `label` in a command's output. Throws if there is none.
double number_after(const std::string& label, const std::string& output);

}  // namespace vkfuse::bench
