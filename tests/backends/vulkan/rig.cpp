#include "tests/backends/vulkan/rig.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <numeric>
#include <span>

#include "backends/vulkan/range_allocator.hpp"
#include "ir/text.hpp"
#include "tests/support/catch.hpp"

#if __has_include(<catch2/interfaces/catch_interfaces_capture.hpp>)
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#endif

namespace vkfuse::detail::vulkan::test {
namespace {

constexpr const char* kRoleVariable = "VKFUSE_TEST_CHILD";

std::optional<std::string> variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

Words ramp(std::int64_t count, std::uint32_t first) {
  Words words(static_cast<std::size_t>(count));
  std::iota(words.begin(), words.end(), first);
  return words;
}

Step add_step(std::int64_t count, bool parameters_in_buffer) {
  Step step;
  step.shader.glsl = cat(R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };
layout()",
                         parameters_in_buffer ? "binding = 2" : "push_constant",
                         R"() uniform Parameters { uint count; uint scalar; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < count) target[i] = source[i] + scalar;
})");
  step.shader.descriptors = {0, 1};
  step.shader.parameters = {static_cast<std::uint32_t>(count), 0};
  step.shader.parameters_in_buffer = parameters_in_buffer;
  step.shader.scalars = {{.word = 1, .source = 0}};
  step.shader.groups = static_cast<std::int64_t>((count + 63) / 64);
  step.bindings = {{.buffer = 0, .bytes = 4 * count, .read = true},
                   {.buffer = 1, .bytes = 4 * count, .written = true}};
  return step;
}

Rig::Rig(const Options& options) {
  const DeviceList devices = find_devices(shared_instance());
  PhysicalDevice chosen = choose_device(devices, variable("VKFUSE_DEVICE").value_or(""));
  chosen.capabilities = emulated(chosen.capabilities, options.emulate);
  auto opened = std::make_unique<LogicalDevice>(shared_instance(), std::move(chosen));
  device = opened.get();
  backend = make_backend(std::move(opened), options);
}

Held Rig::allocate(std::int64_t bytes) const { return {backend->allocate(bytes), Free{backend.get()}}; }

Held Rig::upload(const Words& words) const {
  Held buffer = allocate(4 * std::ssize(words));
  backend->upload(*buffer, std::as_bytes(std::span(words)));
  return buffer;
}

Words Rig::read(const Held& buffer) const {
  Words words(static_cast<std::size_t>(buffer->bytes / 4));
  backend->download(*buffer, 0, std::as_writable_bytes(std::span(words)));
  return words;
}

std::unique_ptr<Executable> Rig::prepare(const std::vector<Step>& steps) const {
  return prepare_steps(*backend, steps);
}

void Rig::run(const Executable& executable, const Held& source, const Held& target,
              std::uint32_t scalar) const {
  backend->run(executable, std::array{source.get(), target.get()}, std::array{ScalarBits{scalar}});
}

void Rig::add(const Held& source, const Held& target, std::uint32_t scalar) const {
  run(*prepare({add_step(target->bytes / 4)}), source, target, scalar);
}

Stats Rig::stats() const {
  Stats stats;
  backend->report(stats);
  return stats;
}

bool is_mapped(const Held& buffer) { return static_cast<const Range&>(*buffer).block->mapped != nullptr; }

std::optional<ErrorCode> failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.code();
  }
  return std::nullopt;
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "vkfuse-test-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  path = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

std::vector<std::filesystem::path> TemporaryFolder::files() const {
  return {std::filesystem::directory_iterator(path), std::filesystem::directory_iterator()};
}

void check_in_child(const std::string& role, std::vector<std::string> variables) {
  const TemporaryFolder folder;  // a child that calls `exit` cannot tidy up after itself
  const std::string output_path = folder.path / "output";
  variables.push_back(cat(kRoleVariable, "=", role));
  variables.push_back(cat("TMPDIR=", folder.path.string()));
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    if (std::ranges::none_of(variables, [&](const std::string& set) { return set.starts_with(name); })) {
      variables.emplace_back(text);
    }
  }
  std::vector<std::string> arguments = {std::filesystem::read_symlink("/proc/self/exe"),
                                        Catch::getResultCapture().getCurrentTestName()};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_path.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0].c_str(), &actions, nullptr,
                                pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  REQUIRE(error == 0);
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);

  std::ifstream file(output_path);
  const std::string output(std::istreambuf_iterator<char>(file), {});
  INFO("as " << role << ", the child printed:\n" << output);
  CHECK(status == 0);
  CHECK(output.find("No test") == std::string::npos);
  CHECK(output.find("validation:") == std::string::npos);
}

std::optional<std::string> child_role() {
  std::optional<std::string> role = variable(kRoleVariable);
  if (role) alarm(60);  // a child that hangs fails, and does not outlive the run
  return role;
}

Fork::Fork(const std::function<bool()>& action) : child_(fork()) {
  if (child_ != 0) return;
  alarm(60);
  // `noexcept`, or an exception would have the child go on with the tests.
  std::_Exit([&]() noexcept { return action(); }() ? EXIT_SUCCESS : EXIT_FAILURE);
}

bool Fork::succeeded() const {
  int status = -1;
  return child_ > 0 && waitpid(child_, &status, 0) == child_ && status == 0;
}

}  // namespace vkfuse::detail::vulkan::test
