// Tensors travel through host memory, so any MPI serves.

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>

#include "distributed/world.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::distributed {
namespace {

using Bytes = std::vector<std::byte>;

std::string describe(const Tensor& x) { return distributed::describe(x.dtype(), x.shape()); }

std::string describe(const char* name, Reduce how, const Tensor& x) {
  constexpr std::array kNames = {"sum", "prod", "min", "max", "mean"};
  return std::string(name) + " (" + kNames.at(static_cast<std::size_t>(how)) + ") of " + describe(x);
}

// Before `agree`, so that a rank whose read fails has promised nothing.
Bytes read(const Tensor& x) {
  Bytes bytes(static_cast<std::size_t>(x.size()) * itemsize(x.dtype()));
  x.copy_to(bytes);
  return bytes;
}

// `x` in a type that MPI can combine.
Tensor widened(const char* name, const Tensor& x, Reduce how) {
  const bool real = isdtype(x.dtype(), DTypeKind::RealFloating);
  if (how == Reduce::Mean ? !real : x.dtype() == bool_ && how != Reduce::Min && how != Reduce::Max) {
    throw Error(ErrorCode::InvalidType, describe(name, how, x) + " is not defined; convert it with astype");
  }
  if (itemsize(x.dtype()) >= 4) return x;
  return astype(x, real ? float32 : int32);  // some MPIs saturate narrow integers, where ours wrap
}

Tensor finished(const Tensor& combined, Reduce how, DType dtype) {
  return astype(how == Reduce::Mean ? combined / size() : combined, dtype);
}

// Gradients of one type that travel as one message.
struct Bucket {
  std::vector<std::size_t> members;
  std::int64_t size = 0;
  Bytes bytes;
  std::vector<Event> reads;
  MPI_Request request = MPI_REQUEST_NULL;
};

std::vector<Bucket> fill_buckets(std::span<const Tensor> tensors, std::int64_t capacity) {
  std::vector<Bucket> buckets;
  for (std::size_t k = tensors.size(); k-- > 0;) {
    const Tensor& x = tensors[k];
    const bool joins =
        !buckets.empty() && tensors[k + 1].dtype() == x.dtype() && tensors[k + 1].device() == x.device() &&
        (buckets.back().size + x.size()) * static_cast<std::int64_t>(itemsize(x.dtype())) <= capacity;
    if (!joins) buckets.emplace_back();
    buckets.back().members.push_back(k);
    buckets.back().size += x.size();
  }
  return buckets;
}

}  // namespace

Tensor all_reduce(const Tensor& x, Reduce how) {
  const Tensor wide = widened("all_reduce", x, how);
  Bytes bytes = read(wide);
  agree(describe("all_reduce", how, x));
  MPI_Allreduce(MPI_IN_PLACE, bytes.data(), mpi_count("all_reduce", x.size()), mpi_type(wide.dtype()),
                mpi_operation(how, wide.dtype()), world().ranks);
  return finished(asarray(bytes, wide.dtype(), x.shape(), x.device()), how, x.dtype());
}

Tensor reduce_scatter(const Tensor& x, Reduce how) {
  const Tensor wide = widened("reduce_scatter", x, how);
  Bytes bytes = read(wide);
  agree(describe("reduce_scatter", how, x));
  Shape shape = x.shape();
  if (shape.empty() || shape[0] % size() != 0) {
    throw Error(ErrorCode::InvalidArgument, "reduce_scatter: " + std::to_string(size()) +
                                                " ranks cannot share the first axis of " + describe(x) +
                                                " evenly");
  }
  shape[0] /= size();
  Bytes own(bytes.size() / static_cast<std::size_t>(size()));
  MPI_Reduce_scatter_block(bytes.data(), own.data(), mpi_count("reduce_scatter", x.size() / size()),
                           mpi_type(wide.dtype()), mpi_operation(how, wide.dtype()), world().ranks);
  return finished(asarray(own, wide.dtype(), shape, x.device()), how, x.dtype());
}

Tensor all_gather(const Tensor& x) {
  const Bytes own = read(x);
  agree("all_gather of " + describe(x));
  Shape shape = x.ndim() == 0 ? Shape{1} : x.shape();
  shape[0] *= size();
  const int count = mpi_count("all_gather", std::ssize(own));
  Bytes all(own.size() * static_cast<std::size_t>(size()));
  MPI_Allgather(own.data(), count, MPI_BYTE, all.data(), count, MPI_BYTE, world().ranks);
  return asarray(all, x.dtype(), shape, x.device());
}

Tensor broadcast(const Tensor& x, int root) {
  Bytes bytes = rank() == root ? read(x) : Bytes(static_cast<std::size_t>(x.size()) * itemsize(x.dtype()));
  agree("broadcast from rank " + std::to_string(root) + " of " + describe(x));
  if (root < 0 || root >= size()) {
    throw Error(ErrorCode::InvalidArgument,
                "broadcast: there is no rank " + std::to_string(root) + " among " + std::to_string(size()));
  }
  MPI_Bcast(bytes.data(), mpi_count("broadcast", std::ssize(bytes)), MPI_BYTE, root, world().ranks);
  return rank() == root ? x : asarray(bytes, x.dtype(), x.shape(), x.device());
}

std::vector<Tensor> average_gradients(std::span<const Tensor> gradients, const AverageOptions& options) {
  constexpr const char* kName = "average_gradients";
  std::string call = std::string(kName) + " in buckets of " + std::to_string(options.bucket_bytes) + " of";
  std::vector<Tensor> wide;
  for (const Tensor& gradient : gradients) {
    wide.push_back(widened(kName, gradient, Reduce::Mean));
    call += " " + describe(gradient);
  }
  if (size() == 1) return {gradients.begin(), gradients.end()};

  std::vector<Bucket> buckets = fill_buckets(wide, options.bucket_bytes);
  for (Bucket& bucket : buckets) {
    const std::size_t element = itemsize(wide[bucket.members[0]].dtype());
    bucket.bytes.resize(static_cast<std::size_t>(mpi_count(kName, bucket.size)) * element);
    std::span<std::byte> rest = bucket.bytes;
    for (const std::size_t k : bucket.members) {
      const std::size_t bytes = static_cast<std::size_t>(wide[k].size()) * element;
      bucket.reads.push_back(read_async(wide[k], rest.first(bytes)));
      rest = rest.subspan(bytes);
    }
  }
  agree(call);

  // A rank whose reads fail goes on sending, since the others have begun to wait. They all hear of it at the
  // end.
  std::exception_ptr failure;
  for (Bucket& bucket : buckets) {
    const auto let_mpi_work = [&] {
      int done = 0;
      for (Bucket& each : buckets) MPI_Test(&each.request, &done, MPI_STATUS_IGNORE);
    };
    try {
      for (const Event& event : bucket.reads) {
        while (!event.wait_for(std::chrono::microseconds(200))) let_mpi_work();
      }
    } catch (const Error&) {
      failure = std::current_exception();
    }
    MPI_Iallreduce(MPI_IN_PLACE, bucket.bytes.data(), static_cast<int>(bucket.size),
                   mpi_type(wide[bucket.members[0]].dtype()), MPI_SUM, world().ranks, &bucket.request);
  }
  for (Bucket& bucket : buckets) MPI_Wait(&bucket.request, MPI_STATUS_IGNORE);
  agree_on_success("its gradients", failure);

  std::vector<Tensor> means(gradients.size());
  for (const Bucket& bucket : buckets) {
    const Tensor& like = wide[bucket.members[0]];
    const Tensor sums = asarray(bucket.bytes, like.dtype(), {bucket.size}, like.device());
    std::int64_t first = 0;
    for (const std::size_t k : bucket.members) {
      means[k] = finished(reshape(slice(sums, {{first, first + wide[k].size()}}), wide[k].shape()),
                          Reduce::Mean, gradients[k].dtype());
      first += wide[k].size();
    }
  }
  return means;
}

}  // namespace vkfuse::distributed
