#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "backends/vulkan/backend.hpp"
#include "backends/vulkan/logical_device.hpp"
#include "vkfuse/error.hpp"

// Drives the Vulkan backend with hand-written kernels, below the planner and the runtime.

namespace vkfuse::detail::vulkan::test {

using Words = std::vector<std::uint32_t>;

inline constexpr std::int64_t kKiB = 1024;
inline constexpr std::int64_t kMiB = kKiB * kKiB;
#define EVERY_EMULATION GENERATE(Emulate::None, Emulate::Gpu, Emulate::Minimal)

/// `first`, `first + 1`, and so on.
Words ramp(std::int64_t count, std::uint32_t first = 0);

/// Buffer 1 becomes buffer 0 plus scalar 0, over `count` words. They may be the same buffer.
Step add_step(std::int64_t count, bool parameters_in_buffer = false);

struct Free {
  Backend* backend;
  void operator()(Storage* storage) const { backend->free(storage); }
};
using Held = std::unique_ptr<Storage, Free>;

/// A backend of its own on the device that `VKFUSE_DEVICE` names.
struct Rig {
  explicit Rig(const Options& options = {});

  [[nodiscard]] Held allocate(std::int64_t bytes) const;
  [[nodiscard]] Held upload(const Words& words) const;
  /// The whole buffer.
  [[nodiscard]] Words read(const Held& buffer) const;
  [[nodiscard]] std::unique_ptr<Executable> prepare(const std::vector<Step>& steps) const;
  void run(const Executable& executable, const Held& source, const Held& target, std::uint32_t scalar) const;
  /// Runs `add_step` over all of `target`.
  void add(const Held& source, const Held& target, std::uint32_t scalar) const;
  [[nodiscard]] Stats stats() const;

  LogicalDevice* device = nullptr;
  std::unique_ptr<Backend> backend;
};

/// Whether the host reaches the buffer without a copy.
bool is_mapped(const Held& buffer);

/// The code of the `Error` that `action` throws, if it does.
std::optional<ErrorCode> failure_of(const std::function<void()>& action);

/// Replaces one of a device's functions while it lives. The replacement gets the real one first.
template <auto Member, class Function = std::remove_reference_t<decltype(DeviceFunctions{}.*Member)>>
class Intercept;

template <auto Member, class Result, class... Arguments>
class Intercept<Member, Result (*)(Arguments...)> {
 public:
  using Real = Result (*)(Arguments...);

  Intercept(const Rig& rig, std::function<Result(Real, Arguments...)> replacement)
      : entry_(rig.device->vk.*Member), real_(entry_), replacement_(std::move(replacement)) {
    active = this;
    entry_ = [](Arguments... arguments) { return active->replacement_(active->real_, arguments...); };
  }
  Intercept(const Intercept&) = delete;
  Intercept& operator=(const Intercept&) = delete;
  ~Intercept() { entry_ = real_; }

 private:
  static inline Intercept* active = nullptr;
  Real& entry_;
  Real real_;
  std::function<Result(Real, Arguments...)> replacement_;
};

/// An empty folder, removed afterwards.
struct TemporaryFolder {
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  std::filesystem::path path;
};

/// Runs the current test case again in a new process, where `child_role` gives `role`, and checks that it
/// passes and exits cleanly. `variables` ("NAME=value") are added to its environment.
void check_in_child(const std::string& role, std::vector<std::string> variables = {});
std::optional<std::string> child_role();

/// Runs `action` in a forked child, which cannot use Catch2's assertions.
class Fork {
 public:
  explicit Fork(const std::function<bool()>& action);

  /// Waits for the child: whether `action` gave true or exited with status 0, within a minute.
  [[nodiscard]] bool succeeded() const;

 private:
  int child_;
};

}  // namespace vkfuse::detail::vulkan::test
