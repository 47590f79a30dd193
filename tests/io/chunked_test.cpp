// What the chunked runner computes, and what is left of a job after a failure.

#include <semaphore>
#include <stdexcept>
#include <thread>

#include "tests/io/chunks.hpp"

namespace vkfuse::test {
namespace {

ChunkOptions in_chunks_of(std::int64_t samples) {
  return {.device = reference_device(), .chunk_samples = samples};
}

/// Joins the elements of `values`, each as a chunk of its own.
template <class T>
HostArray join_each(std::vector<T> values, Join join) {
  ChunkedRunner runner(unchanged, {join}, in_chunks_of(1));
  return runner.run({HostArray(values, {std::ssize(values)})})[0];
}

TEST_CASE("each result is joined by its own rule", "[io][chunked]") {
  const std::int64_t rows = 1000;
  std::vector<float> factors(rows, 1);
  factors[0] = factors[500] = factors[999] = -3;
  const auto function = [](const Chunk& chunk) -> Tensors {
    const Tensor& x = chunk.inputs[0];
    return {x * 2, sum(x, {0}), prod(chunk.inputs[1]), min(x, {0}), max(x, {0}), sum(x)};
  };
  const auto exclusive_or = [](const Tensor& total, const Tensor& next) { return total ^ next; };
  ChunkedRunner runner(function, {Join::Concat, Join::Sum, Join::Prod, Join::Min, Join::Max, exclusive_or},
                       {.chunk_samples = 300});
  const auto results = runner.run({HostArray(counting(2 * rows), {rows, 2}), HostArray(factors, {rows})});

  std::vector<std::int32_t> doubled = counting(2 * rows);
  for (std::int32_t& value : doubled) value *= 2;
  CHECK(results[0].shape() == Shape{rows, 2});
  CHECK(ints(results[0]) == doubled);
  CHECK(results[1].to_vector<std::int64_t>() == std::vector<std::int64_t>{999000, 1000000});
  CHECK(results[2].shape().empty());
  CHECK(results[2].to_vector<float>()[0] == -27);
  CHECK(ints(results[3]) == std::vector{0, 1});
  CHECK(ints(results[4]) == std::vector{1998, 1999});
  CHECK(ints(results[5])[0] == (179700 ^ 539700 ^ 899700 ^ 379900));
}

TEST_CASE("sums over many chunks are rounded once", "[host][io][chunked]") {
  CHECK(join_each(std::vector<float>(20000, 0.1F), Join::Sum).to_vector<float>()[0] ==
        static_cast<float>(20000.0 * 0.1F));
  CHECK(join_each(std::vector<double>{1, 1e100, 1, -1e100}, Join::Sum).to_vector<double>()[0] == 2);
  CHECK(join_each(std::vector(5000, Float16(1)), Join::Sum).to_vector<Float16>()[0] == 5000);
  CHECK(join_each(std::vector(512, BFloat16(1)), Join::Sum).to_vector<BFloat16>()[0] == 512);
  CHECK(join_each(std::vector<float>{0x1p100F, 0x1p100F, 0x1p-100F}, Join::Prod).to_vector<float>()[0] ==
        0x1p100F);
}

TEST_CASE("joins widen integers, and keep NaN, infinity and signed zero", "[host][io][chunked]") {
  CHECK(join_each(std::vector(3, INT32_MIN), Join::Sum).to_vector<std::int64_t>()[0] == 3LL * INT32_MIN);
  CHECK(join_each(std::vector<std::uint8_t>(8, 200), Join::Prod).to_vector<std::uint64_t>()[0] ==
        2'560'000'000'000'000'000U);
  CHECK(join_each<std::int64_t>({INT64_MAX, 1}, Join::Sum).to_vector<std::int64_t>()[0] == INT64_MIN);
  CHECK(join_each<std::uint64_t>({1, UINT64_MAX - 1, UINT64_MAX}, Join::Max).to_vector<std::uint64_t>()[0] ==
        UINT64_MAX);
  CHECK(join_each<std::int16_t>({3, -7, 5}, Join::Min).to_vector<std::int16_t>()[0] == -7);

  const auto of = [](std::vector<double> values, Join join) {
    return join_each(std::move(values), join).to_vector<double>()[0];
  };
  for (const Join join : {Join::Sum, Join::Prod, Join::Min, Join::Max})
    CHECK(std::isnan(of({1, kNan, 2}, join)));
  CHECK(of({1, kInf, 2}, Join::Sum) == kInf);
  CHECK(std::signbit(of({-0.0, -0.0}, Join::Sum)));
  CHECK(std::signbit(of({0.0, -0.0, 0.0}, Join::Min)));
  CHECK(!std::signbit(of({-0.0, 0.0, -0.0}, Join::Max)));

  std::array flags = {true, false, true};
  const auto thrice = [](const Chunk& chunk) { return Tensors(3, chunk.inputs[0]); };
  ChunkedRunner runner(thrice, {Join::Sum, Join::Min, Join::Max}, in_chunks_of(1));
  const auto results = runner.run({HostArray(flags, {3})});
  CHECK(results[0].to_vector<std::int64_t>()[0] == 2);
  CHECK(results[1].to_vector<bool>() == std::vector{false});
  CHECK(results[2].to_vector<bool>() == std::vector{true});
}

TEST_CASE("a chunk knows its place, and may yield any number of rows", "[host][io][chunked]") {
  const auto positions = [](const Chunk& chunk) -> Tensors {
    return {nonzero(chunk.inputs[0] % 40 == 39)[0] + chunk.first};
  };
  ChunkedRunner runner(positions, {Join::Concat}, in_chunks_of(16));
  CHECK(ints(runner.run({HostArray(counting(130), {130})})[0]) == std::vector{39, 79, 119});
  CHECK(runner.run({HostArray(counting(30), {30})})[0].shape() == Shape{0});

  ChunkedRunner hollow(unchanged, {Join::Concat}, {.device = reference_device()});
  CHECK(hollow.run({HostArray(counting(0), {1000, 0})})[0].shape() == Shape{1000, 0});
}

TEST_CASE("chunks do not depend on how the samples are appended", "[host][io][chunked]") {
  const std::int64_t batch = GENERATE(1, 3, 64, 100, 700);
  const std::vector<std::int32_t> data = counting(3000);
  std::vector<std::int64_t> firsts;
  const auto function = [&](const Chunk& chunk) {
    firsts.push_back(chunk.first);
    return chunk.inputs;
  };
  ChunkedRunner runner(function, {Join::Concat}, {.device = reference_device(), .budget = 4 * kKiB});
  runner.run({HostArray(data, {1000, 3})});
  const std::vector<std::int64_t> expected = std::exchange(firsts, {});

  std::vector<std::int32_t> reused;
  for (std::int64_t row = 0; row < 1000; row += batch) {
    const std::int64_t rows = std::min(batch, 1000 - row);
    reused.assign(data.begin() + (3 * row), data.begin() + (3 * (row + rows)));
    batch == 1 ? runner.append_sample({HostArray(reused, {3})})
               : runner.append({HostArray(reused, {rows, 3})});
    std::ranges::fill(reused, -1);
    runner.append({HostArray(counting(0), {0, 3})});
    REQUIRE(runner.progress().taken == row + rows);
    REQUIRE(runner.progress().taken - runner.progress().joined < 2 * 128);
  }
  CHECK(ints(runner.finish()[0]) == data);
  CHECK(firsts == expected);
  CHECK(firsts.size() > 7);
}

TEST_CASE("progress is reported after each chunk, and the callback can cancel", "[host][io][chunked]") {
  const HostArray data(counting(100), {100});
  std::vector<std::int64_t> joined;
  ChunkOptions options = in_chunks_of(30);
  std::optional<ChunkedRunner> runner;
  options.on_progress = [&](const Progress& progress) {
    joined.push_back(progress.joined);
    CHECK(progress.total == 100);
    CHECK(progress.chunks == std::ssize(joined));
    if (progress.chunks == 2) runner->cancel();
    CHECK_FAILS(runner->finish(), InvalidArgument, "already running");
  };
  runner.emplace(unchanged, std::vector<JoinRule>{Join::Concat}, options);
  CHECK(runner->partial().empty());
  CHECK_FAILS(runner->run({data}), Cancelled, "cancelled after 60 of 100 samples");
  const HostArray so_far = runner->partial()[0];
  CHECK(ints(runner->run({data.slice(runner->progress().taken, 100)})[0]) == counting(100));
  CHECK(joined == std::vector<std::int64_t>{30, 60, 90, 100});
  CHECK(ints(so_far) == counting(60));
}

TEST_CASE("another thread can cancel a run", "[io][chunked][threads]") {
  std::binary_semaphore started(0);
  std::binary_semaphore cancelled(0);
  const auto function = [&](const Chunk& chunk) {
    if (chunk.first == 20) {
      started.release();
      cancelled.acquire();
    }
    return chunk.inputs;
  };
  ChunkedRunner runner(function, {Join::Concat}, {.chunk_samples = 10});
  const std::jthread other([&] {
    started.acquire();
    runner.cancel();
    cancelled.release();
  });
  CHECK_FAILS(runner.run({HostArray(counting(100), {100})}), Cancelled, "after 30 of 100");
  CHECK(ints(runner.partial()[0]) == counting(30));
}

TEST_CASE("whichever step throws, each sample is joined exactly once", "[host][io][chunked]") {
  const std::int64_t batch = GENERATE(1, 7, 25, 100);
  const HostArray data(counting(100), {100});
  for (int failing = 0; failing < 29; ++failing) {
    CAPTURE(batch, failing);
    int step = 0;
    const auto may_fail = [&] {
      if (step++ == failing) throw std::domain_error("the user's own");
    };
    const auto function = [&](const Chunk& chunk) -> Tensors {
      may_fail();
      return {chunk.inputs[0], sum(chunk.inputs[0]), sum(chunk.inputs[0])};
    };
    const auto plus = [&](const Tensor& total, const Tensor& next) {
      may_fail();
      return total + next;
    };
    ChunkOptions options = in_chunks_of(10);
    options.on_progress = [&](const Progress&) { may_fail(); };
    ChunkedRunner runner(function, {Join::Concat, Join::Sum, plus}, options);
    std::vector<HostArray> results;
    int failures = 0;
    while (results.empty()) {
      try {
        const std::int64_t taken = runner.progress().taken;
        if (taken < 100) runner.append({data.slice(taken, std::min<std::int64_t>(taken + batch, 100))});
        if (taken == 100) results = runner.finish();
      } catch (const std::domain_error&) {
        ++failures;
      }
    }
    REQUIRE(failures == 1);
    REQUIRE(ints(results[0]) == counting(100));
    REQUIRE(results[1].to_vector<std::int64_t>()[0] == 4950);
    REQUIRE(ints(results[2])[0] == 4950);
  }
}

TEST_CASE("a bad index ends the run, and its chunk joins no result", "[io][chunked]") {
  const Tensor table = asarray(counting(25));
  const auto function = [&](const Chunk& chunk) -> Tensors {
    return {chunk.inputs[0], take(table, chunk.inputs[0])};
  };
  ChunkedRunner runner(function, {Join::Concat, Join::Concat}, {.chunk_samples = 10});
  CHECK_FAILS(runner.run({HostArray(counting(50), {50})}), OutOfRange, "take: the index 29");
  CHECK(ints(runner.partial()[0]) == counting(20));
  CHECK(ints(runner.partial()[1]) == counting(20));
}

TEST_CASE("bad inputs are refused, and leave the job as it was", "[host][io][chunked]") {
  const HostArray data(counting(12), {6, 2});
  ChunkedRunner runner(unchanged, {Join::Concat}, in_chunks_of(4));
  CHECK_FAILS(runner.finish(), InvalidArgument, "ChunkedRunner: there are no samples");
  CHECK_FAILS(runner.run({data.slice(0, 0)}), InvalidArgument, "there are no samples");
  runner.append({data.slice(0, 5)});
  CHECK_FAILS(runner.append({}), InvalidArgument, "no inputs");
  CHECK_FAILS(runner.append({data, data.slice(0, 5)}), InvalidArgument,
              "input 0 is [6, 2] and input 1 is [5, 2]");
  CHECK_FAILS(runner.append({data, data}), InvalidArgument,
              "2 inputs are given, but the earlier samples have 1");
  CHECK_FAILS(runner.append({HostArray(counting(1), {})}), InvalidArgument, "input 0 has no axis");
  CHECK_FAILS(runner.append_sample({data}), InvalidArgument,
              "is int32[6, 2], but the earlier ones are int32[2]");
  CHECK_FAILS(runner.append_sample({HostArray(std::vector<float>(2), {2})}), InvalidType, "is float32[2]");
  CHECK_FAILS(runner.append_sample({HostArray(counting(1), {1, 1, 1, 1, 1, 1, 1, 1})}), InvalidArgument,
              "leaves no axis");
  CHECK(ints(runner.run({data.slice(5, 6)})[0]) == counting(12));

  CHECK_FAILS(ChunkedRunner(nullptr, {}), InvalidArgument, "the function is empty");
  CHECK_FAILS(ChunkedRunner(unchanged, {JoinFunction()}), InvalidArgument, "join 0 is empty");
  CHECK_FAILS(ChunkedRunner(unchanged, {}, in_chunks_of(0)), InvalidArgument, "chunk_samples is 0");
}

TEST_CASE("results that cannot be joined are refused", "[host][io][chunked]") {
  const auto run = [](const ChunkFunction& function, Join join) {
    return ChunkedRunner(function, {join}, in_chunks_of(4)).run({HostArray(counting(12), {6, 2})});
  };
  const auto changing = [](const Chunk& chunk) -> Tensors {
    return {astype(chunk.inputs[0], chunk.first == 0 ? int32 : int8)};
  };
  CHECK_FAILS(run(unchanged, Join::Sum), InvalidArgument,
              "result 0 is int32[2, 2], but was int32[4, 2] in the first chunk");
  CHECK_FAILS(run([](const Chunk& c) { return Tensors{matrix_transpose(c.inputs[0])}; }, Join::Concat),
              InvalidArgument, "only the length of its first axis may vary");
  CHECK_FAILS(run(changing, Join::Concat), InvalidType, "result 0 is int8[2, 2]");
  CHECK_FAILS(run([](const Chunk& c) { return Tensors{sum(c.inputs[0])}; }, Join::Concat), InvalidArgument,
              "no axis to concatenate along");
  CHECK_FAILS(run([](const Chunk&) { return Tensors{}; }, Join::Max), InvalidArgument,
              "returned 0 results, but there are joins for 1");
  CHECK_FAILS(run([](const Chunk&) { return Tensors(1); }, Join::Max), InvalidArgument, "has no value");
}

}  // namespace
}  // namespace vkfuse::test
