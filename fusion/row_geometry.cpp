#include "fusion/row_geometry.hpp"

#include <algorithm>

namespace vkfuse::detail {
namespace {

// A plain sum of up to this many values stays within a few units in the last place.
constexpr std::int64_t kMaxPlainRun = 32;
constexpr int kBlock = 16;

// When a long reduction is split, and into what.
struct Parallelism {
  std::int64_t too_few_invocations;
  std::int64_t wanted_invocations;
  std::int64_t long_run;  // vectors for each invocation
  std::int64_t shortest_run;
};
constexpr Parallelism kCpuParallelism{128, 2048, 1024, 256};
constexpr Parallelism kGpuParallelism{32768, 131072, 64, 8};

Shape select_axes(const RowGeometry& geometry, bool reduced) {
  Shape lengths;
  for (std::size_t axis = 0; axis < geometry.shape.size(); ++axis) {
    if (has_axis(geometry.reduced, axis) == reduced) lengths.push_back(geometry.shape[axis]);
  }
  return lengths;
}

// One subgroup is one SIMD register and barriers switch coroutines, so a team is a subgroup or one lane.
void choose_cpu_team(RowGeometry& geometry, const DeviceLimits& limits) {
  const int subgroup = std::max(limits.subgroup_size, 4);
  const bool alone = geometry.columns < 32 || (geometry.across && geometry.rows >= 32);
  geometry.team = alone ? 1 : subgroup;
  // The candidates put more teams in a group.
  geometry.group_size =
      geometry.columns < 32 ? 64 : std::min(subgroup << (geometry.across ? 0 : limits.tuning.row), 128);
}

// Neighbouring invocations read neighbouring vectors: of one row or, going across, of one column.
void choose_gpu_team(RowGeometry& geometry, const DeviceLimits& limits) {
  geometry.group_size = limits.max_group_size >= 256 ? 256 : 128;
  if (geometry.columns <= 16) {
    geometry.team = 1;
  } else if (geometry.across) {
    const int side_by_side = geometry.rows >= 128 ? 32 : 4;
    geometry.team = geometry.group_size / (geometry.rows <= kLanes ? 1 : side_by_side);
  } else {
    struct Teams {
      int up_to_128;
      int up_to_1024;
      int longer;
    };
    constexpr std::array<Teams, DeviceLimits::Tuning::kCandidates> kCandidates = {
        {{8, 32, 256}, {16, 64, 256}, {32, 128, 256}, {4, 16, 64}}};
    const Teams& teams = kCandidates.at(limits.tuning.row);
    const int team = geometry.columns <= 128 ? teams.up_to_128 : teams.up_to_1024;
    geometry.team = std::min(geometry.columns <= 1024 ? team : teams.longer, geometry.group_size);
  }
}

std::int64_t choose_span(const RowGeometry& geometry, const Parallelism& parallelism) {
  const std::int64_t run = vectors_per_invocation(geometry.columns, geometry.schedule());
  const std::int64_t invocations = ceil_div(geometry.rows, geometry.across ? kLanes : 1) * geometry.team;
  const bool idle = invocations < parallelism.too_few_invocations && run > parallelism.long_run;
  if (!idle && run <= kMaxVectorsPerInvocation) return geometry.columns;

  const std::int64_t wanted_run = ceil_div(run, ceil_div(parallelism.wanted_invocations, invocations));
  const std::int64_t part_run = std::clamp(wanted_run, parallelism.shortest_run, kMaxVectorsPerInvocation);
  return round_up(part_run, part_run > kMaxPlainRun ? kBlock : 4) * geometry.team *
         (geometry.across ? 1 : kLanes);
}

}  // namespace

RowGeometry row_geometry(const Shape& shape, std::int64_t reduced, const DeviceLimits& limits) {
  RowGeometry geometry;
  bool last_reduced = false;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const bool is_reduced = has_axis(reduced, axis);
    (is_reduced ? geometry.columns : geometry.rows) *= shape[axis];
    if (geometry.shape.empty() || is_reduced != last_reduced) {
      if (is_reduced) geometry.reduced |= std::int64_t{1} << geometry.shape.size();
      geometry.shape.push_back(1);
    }
    geometry.shape[geometry.shape.size() - 1] *= shape[axis];
    last_reduced = is_reduced;
  }
  geometry.across = geometry.rows > 1 && !last_reduced;

  (limits.cpu ? choose_cpu_team : choose_gpu_team)(geometry, limits);
  geometry.span = choose_span(geometry, limits.cpu ? kCpuParallelism : kGpuParallelism);
  // Runs of single elements are the cheapest to load, and runs of pairs to store. A split row is seldom
  // stored.
  if (limits.runs && !geometry.across && geometry.team > 1) geometry.together = geometry.parts() > 1 ? 1 : 2;
  return geometry;
}

Schedule RowGeometry::schedule() const {
  Schedule result{.group_size = group_size, .together = together, .team = team, .across = across};
  if (vectors_per_invocation(span, result) > kMaxPlainRun) result.block = kBlock;
  return result;
}

Index RowGeometry::position(IndexPool& pool, Index row, Index column) const {
  const Coordinates kept = pool.unflatten(row, select_axes(*this, false));
  const Coordinates summed = pool.unflatten(column, select_axes(*this, true));
  Coordinates coordinates;  // kept and reduced axes alternate
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    coordinates.push_back((has_axis(reduced, axis) ? summed : kept)[axis / 2]);
  }
  return pool.flatten(coordinates, shape);
}

Index RowGeometry::row_of(IndexPool& pool, Index position) const {
  const Coordinates coordinates = pool.unflatten(position, shape);
  Coordinates kept;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!has_axis(reduced, axis)) kept.push_back(coordinates[axis]);
  }
  return pool.flatten(kept, select_axes(*this, false));
}

}  // namespace vkfuse::detail
