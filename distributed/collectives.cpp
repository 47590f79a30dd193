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

Tensor reduce_among_ranks(const Tensor& x, Reduce how) {
  Tensor wide;
  Bytes bytes;
  prepare_and_agree(describe("all_reduce", how, x), [&] {
    wide = widened("all_reduce", x, how);
    bytes = read(wide);
  });
  MPI_Allreduce(MPI_IN_PLACE, bytes.data(), mpi_count("all_reduce", x.size()), mpi_type(wide.dtype()),
                mpi_operation(how, wide.dtype()), world().ranks);
  return finished(asarray(bytes, wide.dtype(), x.shape(), x.device()), how, x.dtype());
}

Tensor reduce_and_scatter(const Tensor& x, Reduce how) {
  Tensor wide;
  Bytes bytes;
  Bytes own;
  prepare_and_agree(describe("reduce_scatter", how, x), [&] {
    wide = widened("reduce_scatter", x, how);
    bytes = read(wide);
    own.resize(bytes.size() / static_cast<std::size_t>(size()));
  });
  Shape shape = x.shape();
  if (shape.empty() || shape[0] % size() != 0) {
    throw Error(ErrorCode::InvalidArgument, "reduce_scatter: " + std::to_string(size()) +
                                                " ranks cannot share the first axis of " + describe(x) +
                                                " evenly");
  }
  shape[0] /= size();
  MPI_Reduce_scatter_block(bytes.data(), own.data(), mpi_count("reduce_scatter", x.size() / size()),
                           mpi_type(wide.dtype()), mpi_operation(how, wide.dtype()), world().ranks);
  return finished(asarray(own, wide.dtype(), shape, x.device()), how, x.dtype());
}

Tensor gather_from_ranks(const Tensor& x) {
  Bytes own;
  Bytes all;
  prepare_and_agree("all_gather of " + describe(x), [&] {
    own = read(x);
    all.resize(own.size() * static_cast<std::size_t>(size()));
  });
  Shape shape = x.ndim() == 0 ? Shape{1} : x.shape();
  shape[0] *= size();
  const int count = mpi_count("all_gather", std::ssize(own));
  MPI_Allgather(own.data(), count, MPI_BYTE, all.data(), count, MPI_BYTE, world().ranks);
  return asarray(all, x.dtype(), shape, x.device());
}

Tensor send_from(const Tensor& x, int root) {
  Bytes bytes;
  prepare_and_agree("broadcast from rank " + std::to_string(root) + " of " + describe(x), [&] {
    bytes = rank() == root ? read(x) : Bytes(static_cast<std::size_t>(x.size()) * itemsize(x.dtype()));
  });
  if (root < 0 || root >= size()) {
    throw Error(ErrorCode::InvalidArgument,
                "broadcast: there is no rank " + std::to_string(root) + " among " + std::to_string(size()));
  }
  MPI_Bcast(bytes.data(), mpi_count("broadcast", std::ssize(bytes)), MPI_BYTE, root, world().ranks);
  return rank() == root ? x : asarray(bytes, x.dtype(), x.shape(), x.device());
}

void start_reads(Bucket& bucket, std::span<const Tensor> tensors) {
  const std::size_t element = itemsize(tensors[bucket.members[0]].dtype());
  bucket.bytes.resize(static_cast<std::size_t>(mpi_count("average_gradients", bucket.size)) * element);
  std::span<std::byte> rest = bucket.bytes;
  for (const std::size_t k : bucket.members) {
    const std::size_t bytes = static_cast<std::size_t>(tensors[k].size()) * element;
    bucket.reads.push_back(read_async(tensors[k], rest.first(bytes)));
    rest = rest.subspan(bytes);
  }
}

std::vector<Tensor> average_in_buckets(std::span<const Tensor> gradients, const AverageOptions& options) {
  std::string call = "average_gradients in buckets of " + std::to_string(options.bucket_bytes) + " of";
  for (std::size_t k = 0; k < gradients.size(); ++k)
    call += " #" + std::to_string(k) + " " + describe(gradients[k]);
  std::vector<Tensor> wide;
  std::vector<Bucket> buckets;
  prepare_and_agree(call, [&] {
    for (const Tensor& gradient : gradients)
      wide.push_back(widened("average_gradients", gradient, Reduce::Mean));
    if (size() > 1) buckets = fill_buckets(wide, options.bucket_bytes);
    for (Bucket& bucket : buckets) start_reads(bucket, wide);
  });
  if (size() == 1) return {gradients.begin(), gradients.end()};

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
    } catch (...) {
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

// What passes through the host is a constant to `grad`, which would then give zeros without a word.
std::vector<Tensor> without_gradient(const char* name, std::span<const Tensor> inputs,
                                     TensorFunction transfer) {
  return custom_vjp(std::move(transfer), [name](auto... /*parts*/) -> std::vector<Tensor> {
    throw Error(ErrorCode::Unsupported, std::string(name) +
                                            " has no gradient rule; average the gradients afterwards, give "
                                            "it one with custom_vjp, or use stop_gradient");
  })(inputs);
}

template <class... Settings>
Tensor without_gradient(const char* name, Tensor (*transfer)(const Tensor&, Settings...), const Tensor& x,
                        Settings... settings) {
  return without_gradient(name, {&x, 1}, [&](std::span<const Tensor> inputs) {
    return std::vector{transfer(inputs[0], settings...)};
  })[0];
}

}  // namespace

Tensor all_reduce(const Tensor& x, Reduce how) {
  return without_gradient("all_reduce", reduce_among_ranks, x, how);
}

Tensor reduce_scatter(const Tensor& x, Reduce how) {
  return without_gradient("reduce_scatter", reduce_and_scatter, x, how);
}

Tensor all_gather(const Tensor& x) { return without_gradient("all_gather", gather_from_ranks, x); }

Tensor broadcast(const Tensor& x, int root) { return without_gradient("broadcast", send_from, x, root); }

std::vector<Tensor> average_gradients(std::span<const Tensor> gradients, const AverageOptions& options) {
  return without_gradient("average_gradients", gradients, [&](std::span<const Tensor> inputs) {
    return average_in_buckets(inputs, options);
  });
}

}  // namespace vkfuse::distributed
