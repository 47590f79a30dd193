// The mean, standard deviation and range of each column of a table that is larger than the memory budget.

#include <charconv>
#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <vkfuse/vkfuse.hpp>

namespace {

namespace vf = vkfuse;

struct Arguments {
  std::optional<std::string_view> file;
  std::int64_t generate_mib = 4096;
  std::int64_t budget_mib = 256;
};

/// The count, mean and variance of each column as three rows, then its least and its greatest element.
std::vector<vf::Tensor> summarize(const vf::Chunk& chunk) {
  const vf::Tensor& rows = chunk.inputs[0];
  const vf::DType dtype = rows.dtype() == vf::float64 ? vf::float64 : vf::float32;
  const vf::Tensor x = vf::astype(vf::reshape(rows, {chunk.samples, -1}), dtype);
  const vf::Tensor mean = vf::mean(x, {0});
  const vf::Tensor moments = vf::stack({vf::full_like(mean, chunk.samples), mean, vf::var(x, {0})});
  return {moments, vf::min(x, {0}), vf::max(x, {0})};
}

/// Chan's update. Sums of squares would be simpler, but cancel when the mean is large beside the spread.
vf::Tensor merge_moments(const vf::Tensor& total, const vf::Tensor& next) {
  const std::vector<vf::Tensor> a = vf::unstack(total);
  const std::vector<vf::Tensor> b = vf::unstack(next);
  const vf::Tensor count = a[0] + b[0];
  const vf::Tensor share = b[0] / count;
  const vf::Tensor step = b[1] - a[1];
  return vf::stack({count, a[1] + share * step, a[2] + share * (b[2] - a[2] + (1 - share) * step * step)});
}

/// Appends a MiB at a time of 64 columns, where column `c` runs through `c` to `c + 255` again and again.
std::vector<vf::HostArray> run_generated(vf::ChunkedRunner& runner, std::int64_t mib) {
  std::vector<float> batch;
  for (int row = 0; row < 4096; ++row) {
    for (int column = 0; column < 64; ++column) batch.push_back(static_cast<float>(column + (row % 256)));
  }
  for (std::int64_t done = 0; done < mib; ++done) runner.append({vf::HostArray(batch, {4096, 64})});
  return runner.finish();
}

template <class T>
void print_table(const std::vector<vf::HostArray>& results) {
  const std::vector<T> moments = results[0].to_vector<T>();
  const std::vector<T> least = results[1].to_vector<T>();
  const std::vector<T> greatest = results[2].to_vector<T>();
  const std::size_t columns = least.size();
  std::printf("%6s %15s %15s %15s %15s\n", "column", "mean", "std", "min", "max");
  for (std::size_t c = 0; c < columns; ++c) {
    std::printf("%6zu %15.8g %15.8g %15.8g %15.8g\n", c, moments[columns + c],
                std::sqrt(moments[(2 * columns) + c]), least[c], greatest[c]);
  }
}

void run(const Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  const auto seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const auto budget = static_cast<std::uint64_t>(arguments.budget_mib) << 20U;
  const vf::Device device = vf::Device::open({.memory_budget = budget});
  const auto show = [&](const vf::Progress& progress) {
    const std::int64_t rows = arguments.file ? progress.total : arguments.generate_mib * 4096;
    std::fprintf(stderr, "\r%3" PRId64 "%%  %" PRId64 " of %" PRId64 " rows in %" PRId64 " chunks, %.1f s%s",
                 100 * progress.joined / rows, progress.joined, rows, progress.chunks, seconds(),
                 progress.joined == rows ? "\n" : "");
  };

  vf::ChunkedRunner runner(summarize, {merge_moments, vf::Join::Min, vf::Join::Max},
                           {.device = device, .budget = budget, .on_progress = show});
  const std::vector<vf::HostArray> results = arguments.file ? runner.run({vf::map_npy(*arguments.file)})
                                                            : run_generated(runner, arguments.generate_mib);

  results[0].dtype() == vf::float64 ? print_table<double>(results) : print_table<float>(results);
  std::printf("%.1f s on %s, %s; at most %.1f MiB of tensors\n", seconds(), device.info().name.c_str(),
              device.info().driver.c_str(), static_cast<double>(device.stats().peak_bytes) / (1U << 20U));
}

std::optional<Arguments> parse(const std::vector<std::string_view>& words) {
  Arguments arguments;
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (!words[k].starts_with('-') && !arguments.file) {
      arguments.file = words[k];
      continue;
    }
    if ((words[k] != "--budget-mib" && words[k] != "--generate-mib") || k + 1 == words.size()) return {};
    std::int64_t& mib = words[k] == "--budget-mib" ? arguments.budget_mib : arguments.generate_mib;
    const std::string number(words[++k]);
    const char* const end = number.data() + number.size();
    const auto [stop, error] = std::from_chars(number.data(), end, mib);
    if (error != std::errc() || stop != end || mib < 1 || mib > (1 << 30)) return {};
  }
  return arguments;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::optional<Arguments> arguments = parse({argv + 1, argv + argc});
  if (!arguments) {
    std::fputs(
        "usage: column_statistics [--budget-mib 256] [TABLE.npy | --generate-mib 4096]\n"
        "Prints statistics over the first axis of the file, or of float32 rows that it generates.\n",
        stderr);
    return 2;
  }
  run(*arguments);
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "\ncolumn_statistics: %s\n", error.what());
  return EXIT_FAILURE;
}
