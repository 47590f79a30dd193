#include <algorithm>
#include <array>
#include <exception>
#include <limits>

#include "distributed/world.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::distributed {
namespace {

using Bytes = std::vector<std::byte>;

HostArray owning(Bytes bytes, DType dtype, const Shape& shape) {
  const auto owner = std::make_shared<const Bytes>(std::move(bytes));
  return {*owner, dtype, shape, owner};
}

// The array of rank `root`, on every rank.
HostArray share(const HostArray* own, int root) {
  std::array<std::int64_t, 3 + max_rank> header{};
  if (own != nullptr) {
    header = {static_cast<std::int64_t>(own->dtype()), own->size(), std::ssize(own->shape())};
    std::ranges::copy(own->shape(), header.begin() + 3);
  }
  MPI_Bcast(header.data(), header.size(), MPI_INT64_T, root, world().ranks);
  const auto dtype = static_cast<DType>(header[0]);
  Bytes bytes(static_cast<std::size_t>(header[1]) * itemsize(dtype));
  if (own != nullptr) own->copy_to(bytes);
  constexpr std::size_t kPiece = std::size_t{1} << 30U;
  for (std::size_t at = 0; at < bytes.size(); at += kPiece) {
    MPI_Bcast(&bytes[at], static_cast<int>(std::min(kPiece, bytes.size() - at)), MPI_BYTE, root,
              world().ranks);
  }
  return owning(std::move(bytes), dtype,
                Shape(std::span(header).subspan(3, static_cast<std::size_t>(header[2]))));
}

// Each rank's result is one more chunk, so the runner's own rules join them.
HostArray join(const std::vector<HostArray>& parts, const JoinRule& rule, const Device& device) {
  const auto* built_in = std::get_if<Join>(&rule);
  if (built_in != nullptr && *built_in == Join::Concat) {  // it may be larger than any tensor
    Shape shape = parts[0].shape();
    shape[0] = 0;
    Bytes bytes;
    for (const HostArray& part : parts) {
      if (part.dtype() != parts[0].dtype() ||
          !std::equal(shape.begin() + 1, shape.end(), part.shape().begin() + 1, part.shape().end())) {
        throw Error(ErrorCode::InvalidArgument,
                    "run_chunked: ranks give " + describe(parts[0].dtype(), parts[0].shape()) + " and " +
                        describe(part.dtype(), part.shape()) + ", which cannot be joined");
      }
      shape[0] += part.shape()[0];
      bytes.insert(bytes.end(), part.bytes().begin(), part.bytes().end());
    }
    return owning(std::move(bytes), parts[0].dtype(), shape);
  }
  const Device on = built_in != nullptr ? Device::open({.name = "reference"}) : device;
  const auto result = [&](const Chunk& chunk) { return std::vector{parts[chunk.first].to_tensor(on)}; };
  ChunkedRunner runner(
      result, {rule}, {.device = on, .budget = std::numeric_limits<std::int64_t>::max(), .chunk_samples = 1});
  return runner.run({HostArray(std::vector<std::uint8_t>(parts.size()), {std::ssize(parts)})})[0];
}

}  // namespace

std::vector<HostArray> run_chunked(const ChunkFunction& function, const std::vector<JoinRule>& joins,
                                   const std::vector<HostArray>& inputs, const ChunkOptions& options) {
  std::string call = "run_chunked for " + std::to_string(joins.size()) + " results of";
  for (const HostArray& input : inputs) call += " " + describe(input.dtype(), input.shape());
  agree(call);
  const std::int64_t samples = inputs.empty() || inputs[0].shape().empty() ? 0 : inputs[0].shape()[0];
  const bool alike = std::ranges::all_of(
      inputs, [&](const HostArray& x) { return !x.shape().empty() && x.shape()[0] == samples; });
  if (samples == 0 || !alike) return ChunkedRunner(function, joins, options).run(inputs);  // for its error

  const auto first_of = [&](int of_rank) {
    return (samples / size() * of_rank) + std::min<std::int64_t>(of_rank, samples % size());
  };
  const std::int64_t first = first_of(rank());
  std::vector<HostArray> own;
  std::exception_ptr failure;
  try {
    std::vector<HostArray> portion;
    portion.reserve(inputs.size());
    for (const HostArray& input : inputs) portion.push_back(input.slice(first, first_of(rank() + 1)));
    const auto shifted = [&](const Chunk& chunk) {
      return function({chunk.inputs, first + chunk.first, chunk.samples});
    };
    if (first < samples) own = ChunkedRunner(shifted, joins, options).run(portion);
  } catch (...) {
    failure = std::current_exception();
  }
  agree_on_success("its chunks", failure);

  std::vector<std::vector<HostArray>> parts(joins.size());
  for (int root = 0; root < size() && first_of(root) < samples; ++root) {
    for (std::size_t k = 0; k < joins.size(); ++k)
      parts[k].push_back(share(root == rank() ? &own[k] : nullptr, root));
  }
  std::vector<HostArray> results;
  results.reserve(joins.size());
  for (std::size_t k = 0; k < joins.size(); ++k) results.push_back(join(parts[k], joins[k], options.device));
  return results;
}

}  // namespace vkfuse::distributed
