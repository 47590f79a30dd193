#include "distributed/world.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "vkfuse/vkfuse.hpp"

namespace vkfuse::distributed {
namespace {

constexpr const char* kExit = "the end of the program";

template <bool Greatest, class T>
void keep_extremes(const T* others, T* own, int count) {
  for (int k = 0; k < count; ++k) {
    const bool beyond =
        others[k] == own[k] ? std::signbit(others[k]) != Greatest : (others[k] > own[k]) == Greatest;
    if (std::isnan(others[k]) || (beyond && !std::isnan(own[k]))) own[k] = others[k];
  }
}

template <bool Greatest>
void keep_extremes(void* others, void* own, int* count,
                   MPI_Datatype* type) {  // NOLINT(readability-non-const-parameter): MPI's
  if (*type == MPI_FLOAT)
    return keep_extremes<Greatest>(static_cast<float*>(others), static_cast<float*>(own), *count);
  keep_extremes<Greatest>(static_cast<double*>(others), static_cast<double*>(own), *count);
}

struct Dissent {
  std::size_t rank;
  std::string call;
};

// What some rank says instead, if the ranks do not all say `call`.
std::optional<Dissent> dissent(const std::string& call) {
  const World& w = world();
  const std::uint64_t hash = std::hash<std::string>()(call);
  std::array<std::uint64_t, 2> bounds = {hash, ~hash};
  MPI_Allreduce(MPI_IN_PLACE, bounds.data(), 2, MPI_UINT64_T, MPI_BAND, w.ranks);
  if (bounds[0] == ~bounds[1]) return std::nullopt;

  const int length = static_cast<int>(call.size());
  std::vector<int> lengths(static_cast<std::size_t>(w.size));
  std::vector<int> starts(lengths.size());
  MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, w.ranks);
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string calls(static_cast<std::size_t>(starts.back() + lengths.back()), ' ');
  MPI_Allgatherv(call.data(), length, MPI_CHAR, calls.data(), lengths.data(), starts.data(), MPI_CHAR,
                 w.ranks);
  std::size_t other = 0;
  while (other + 1 < lengths.size() && calls.compare(starts[other], lengths[other], call) == 0) ++other;
  return Dissent{other, calls.substr(starts[other], lengths[other])};
}

// Of a long call, its start and the part where it first differs from `other`.
std::string excerpt(const std::string& call, const std::string& other) {
  constexpr std::size_t kPart = 100;
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(call, other).in1 - call.begin());
  const std::string shown = call.size() > at + kPart ? call.substr(0, at + kPart) + "..." : call;
  return at > 2 * kPart ? shown.substr(0, kPart) + "..." + shown.substr(at - kPart) : shown;
}

// A rank that ends early, as after an exception that it caught, would wait in MPI_Finalize for ranks that
// wait for it. Here they hear of it instead. If it then ends without MPI_Finalize, mpirun ends the job.
void finish() {
  int finished = 0;
  MPI_Finalized(&finished);
  if (finished == 0 && !dissent(kExit)) MPI_Finalize();
}

World start() {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (std::atexit(finish) != 0)
      throw Error(ErrorCode::Internal, "distributed: cannot register an exit handler");
  }
  World w;
  MPI_Comm_dup(MPI_COMM_WORLD, &w.ranks);
  MPI_Comm_set_errhandler(w.ranks, MPI_ERRORS_ARE_FATAL);  // so no result needs checking
  MPI_Comm_rank(w.ranks, &w.rank);
  MPI_Comm_size(w.ranks, &w.size);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(w.ranks, MPI_COMM_TYPE_SHARED, w.rank, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &w.local_rank);
  MPI_Comm_free(&machine);
  MPI_Op_create(keep_extremes<false>, 1, &w.least);
  MPI_Op_create(keep_extremes<true>, 1, &w.greatest);
  return w;
}

}  // namespace

const World& world() {
  static const World started = start();
  return started;
}

void agree(const std::string& call) {
  if (const std::optional<Dissent> other = dissent(call)) {
    throw Error(ErrorCode::InvalidArgument, "the ranks disagree: rank " + std::to_string(rank()) + " is at " +
                                                excerpt(call, other->call) + ", but rank " +
                                                std::to_string(other->rank) + " is at " +
                                                excerpt(other->call, call));
  }
}

void prepare_and_agree(const std::string& call, const std::function<void()>& prepare) {
  try {
    prepare();
  } catch (...) {
    dissent("a failure in " + call);
    throw;
  }
  agree(call);
}

void agree_on_success(const std::string& work, const std::exception_ptr& failure) {
  if (!failure) return agree("the end of " + work);
  dissent("a failure in " + work);
  std::rethrow_exception(failure);
}

std::string describe(DType dtype, const Shape& shape) {
  return std::string(to_string(dtype)) + to_string(shape);
}

MPI_Datatype mpi_type(DType dtype) {
  switch (dtype) {
    case DType::Int8: return MPI_INT8_T;
    case DType::Int16: return MPI_INT16_T;
    case DType::Int32: return MPI_INT32_T;
    case DType::Int64: return MPI_INT64_T;
    case DType::UInt16: return MPI_UINT16_T;
    case DType::UInt32: return MPI_UINT32_T;
    case DType::UInt64: return MPI_UINT64_T;
    case DType::Float32: return MPI_FLOAT;
    case DType::Float64: return MPI_DOUBLE;
    default: return MPI_UINT8_T;
  }
}

MPI_Op mpi_operation(Reduce how, DType dtype) {
  const bool real = isdtype(dtype, DTypeKind::RealFloating);
  if (how == Reduce::Min) return real ? world().least : MPI_MIN;
  if (how == Reduce::Max) return real ? world().greatest : MPI_MAX;
  return how == Reduce::Prod ? MPI_PROD : MPI_SUM;
}

int mpi_count(const char* name, std::int64_t count) {
  if (count <= INT_MAX) return static_cast<int>(count);
  throw Error(ErrorCode::Unsupported, std::string(name) + ": MPI cannot send " + std::to_string(count) +
                                          " items at once; send parts");
}

int rank() { return world().rank; }
int size() { return world().size; }
int local_rank() { return world().local_rank; }

Device open_device(DeviceOptions options) {
  const char* named =
      std::getenv("VKFUSE_DEVICE");  // NOLINT(concurrency-mt-unsafe): we never change the environment
  if (options.name || (named != nullptr && *named != '\0')) return Device::open(options);
  const std::vector<DeviceInfo> all = devices();
  // Several drivers for one processor are not several devices.
  const bool several = !all.empty() && all[0].type != DeviceType::Cpu;
  if (several)
    options.name =
        "#" + std::to_string(local_rank() % std::ranges::count(all, all[0].type, &DeviceInfo::type));
  return Device::open(options);
}

}  // namespace vkfuse::distributed
