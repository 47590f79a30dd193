#pragma once

// Runs a function over more data than a device, or a budget, can hold. See docs/large-data.md.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/host_array.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// Consecutive samples, on the device.
struct Chunk {
  std::vector<Tensor> inputs;  ///< The first axis of each counts the samples.
  std::int64_t first = 0;      ///< How many samples came before.
  std::int64_t samples = 0;    ///< One or more.
};

/// Computes a chunk's results. After a failure it may be given the same samples again.
using ChunkFunction = std::function<std::vector<Tensor>(const Chunk&)>;

/// How the host joins one result of every chunk. All but `Concat` work element by element.
enum class Join : std::uint8_t {
  Concat,  ///< Along the first axis, which may have any length in each chunk.
  Sum,     ///< Floats keep their type and are rounded once. Other types give int64, or uint64 if unsigned.
  Prod,    ///< With the types of `Sum`.
  Min,     ///< NaN if there is one.
  Max,     ///< NaN if there is one.
};

/// Joins, on the device, the `total` of the chunks so far with the result of the next.
using JoinFunction = std::function<Tensor(const Tensor& total, const Tensor& next)>;
using JoinRule = std::variant<Join, JoinFunction>;

/// How far a job has come, in samples from its start.
struct Progress {
  std::int64_t joined = 0;  ///< Those that the results cover.
  std::int64_t taken = 0;   ///< Those, and the ones that the runner keeps a copy of. Resume from here.
  std::int64_t total = 0;   ///< Those given so far: in `run`, all.
  std::int64_t chunks = 0;  ///< How many chunks have been joined.
};

/// The keyword arguments of `ChunkedRunner`.
struct ChunkOptions {
  Device device = default_device();
  /// The most bytes of tensors to hold: inputs, intermediates and results. Those from before do not count.
  std::uint64_t budget = std::uint64_t{256} << 20U;
  /// The samples in every chunk but the last. Default: measured to fit the budget.
  std::optional<std::int64_t> chunk_samples = std::nullopt;
  /// Called after each chunk, on the thread that gives the samples.
  std::function<void(const Progress&)> on_progress = nullptr;
};

/// Streams samples through a function in chunks, and joins the results. It starts no thread, and only
/// `cancel` may be called while another thread uses it.
///
/// Whatever is thrown, the job stays: `partial` has its results, and it goes on from `progress().taken`.
class VKFUSE_API ChunkedRunner {
 public:
  /// `joins` has a rule for each result of `function`.
  ChunkedRunner(ChunkFunction function, std::vector<JoinRule> joins, ChunkOptions options = {});
  ChunkedRunner(const ChunkedRunner&) = delete;
  ChunkedRunner& operator=(const ChunkedRunner&) = delete;
  ~ChunkedRunner();

  /// `append` and `finish` in one.
  std::vector<HostArray> run(const std::vector<HostArray>& inputs);

  /// Adds samples: an array for each input, with the same length of the first axis. Runs the chunks that are
  /// full, and copies the rest.
  void append(const std::vector<HostArray>& inputs);
  /// Adds one sample, whose arrays lack that axis.
  void append_sample(const std::vector<HostArray>& inputs);
  /// Runs what is left, and returns the joined results. The next sample starts a new job.
  std::vector<HostArray> finish();

  /// Makes the call that is running, or else the next, throw `ErrorCode::Cancelled` before another chunk.
  void cancel() noexcept;
  /// The state of the job.
  [[nodiscard]] Progress progress() const;
  /// The results of the first `progress().joined` samples; empty if there are none. Runs nothing.
  [[nodiscard]] std::vector<HostArray> partial() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vkfuse
