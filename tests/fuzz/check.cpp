#include "tests/fuzz/check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "fusion/cut.hpp"
#include "ir/text.hpp"
#include "tests/fuzz/operations.hpp"
#include "tests/support/devices.hpp"

namespace vkfuse::fuzz {
namespace {

using detail::cat;
using test::HostTensor;
using Values = std::map<int, HostTensor>;

std::vector<std::string_view> landmarks() {
  std::vector<std::string_view> all = {": Map", ": Row"};
  all.insert(all.end(), detail::kCutReasons.begin(), detail::kCutReasons.end());
  return all;
}

std::vector<Tensor> tensors_of(const std::map<int, Tensor>& results) {
  std::vector<Tensor> tensors;
  tensors.reserve(results.size());
  for (const auto& [id, tensor] : results) tensors.push_back(tensor);
  return tensors;
}

/// Runs a program as it is written, and returns what it reads.
std::vector<std::pair<int, HostTensor>> run(const Program& program, const Device& device, int round,
                                            Coverage* coverage) {
  std::map<int, Tensor> results;
  std::vector<std::pair<int, HostTensor>> reads;
  const auto drain = [&](const std::vector<Tensor>& tensors) {
    if (coverage != nullptr && !tensors.empty()) coverage->note(explain(tensors));
    eval(tensors);
  };
  const auto read = [&](int id) {
    if (round != kBlankRound) reads.emplace_back(id, test::download(results.at(id)));
  };
  for (const Instruction& instruction : program) {
    if (instruction.has_result()) {
      results[instruction.id] = perform(instruction, results, device, round);
    } else if (instruction.operation == kDrop) {
      results.erase(instruction.operands[0].id);
    } else {
      drain(gather(instruction, results));
      if (instruction.operation == kRead) read(instruction.operands[0].id);
    }
  }
  drain(tensors_of(results));
  for (const auto& [id, tensor] : results) read(id);
  results.clear();
  device.synchronize();  // dead operations left in the window would be part of the next run's key
  return reads;
}

/// The value of every instruction, with none dropped.
Values probe(const Program& program, const Device& device, int round) {
  std::map<int, Tensor> results;
  for (const Instruction& instruction : program) {
    if (instruction.has_result()) results[instruction.id] = perform(instruction, results, device, round);
  }
  Values values;
  for (const auto& [id, tensor] : results) values[id] = test::download(tensor);
  return values;
}

bool is_denormal(double value) { return value != 0 && std::abs(value) < std::numeric_limits<float>::min(); }

/// What the reference makes of one instruction.
struct Verdict {
  HostTensor expected;
  std::vector<test::Tolerance> bounds;

  [[nodiscard]] bool accepts(const HostTensor& actual, std::size_t i) const {
    return test::is_close(actual.values[i], expected.values[i], bounds[i]);
  }
};

Verdict judge(const Instruction& instruction, const Values& values, int round, bool flush_denormals) {
  const Device device = test::reference_device();
  std::map<int, Tensor> results;
  for (const Source& source : instruction.operands) {
    if (!source.is_result()) continue;
    HostTensor operand = values.at(source.id);
    for (double& value : operand.values) {
      if (flush_denormals && is_denormal(value)) value = std::copysign(0.0, value);
    }
    results[source.id] = test::upload(operand, device);
  }
  Verdict verdict{.expected = test::download(perform(instruction, results, device, round))};
  const auto& bounds = operations().at(instruction.operation).bounds;
  if (bounds && verdict.expected.dtype == float32) {
    verdict.bounds = bounds({instruction, device, round, gather(instruction, results)}, verdict.expected);
  } else {
    verdict.bounds.resize(verdict.expected.values.size());
  }
  return verdict;
}

std::string against_reference(const Program& program, const Values& values, int round) {
  for (const Instruction& instruction : program) {
    if (!instruction.has_result()) continue;
    const HostTensor& actual = values.at(instruction.id);
    const Verdict verdict = judge(instruction, values, round, false);
    std::optional<Verdict> flushed;  // a device may read a denormal operand as zero
    const std::string wrong = test::difference(actual, verdict.expected, [&](std::size_t i) {
      if (verdict.accepts(actual, i)) return true;
      if (!flushed) flushed = judge(instruction, values, round, true);
      return flushed->accepts(actual, i);
    });
    if (!wrong.empty()) return cat("unfused against the reference, at ", describe(instruction), ": ", wrong);
  }
  return "";
}

std::string against_probe(const std::vector<std::pair<int, HostTensor>>& reads, const Values& values) {
  for (const auto& read : reads) {
    const HostTensor& expected = values.at(read.first);
    const std::string wrong = test::difference(read.second, expected, [&](std::size_t i) {
      const double a = read.second.values[i];
      const double b = expected.values[i];
      return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
    });
    if (!wrong.empty()) return cat("v", read.first, " against unfused with every value kept: ", wrong);
  }
  return "";
}

std::string check_round(const Program& program, const Devices& devices, int round, Coverage* coverage) {
  const Values values = probe(program, devices.unfused, round);
  if (std::string wrong = against_reference(program, values, round); !wrong.empty()) return wrong;
  for (const Device* device : {&devices.unfused, &devices.fused}) {
    const char* name = device == &devices.fused ? "fused " : "unfused ";
    device->synchronize();
    const Stats before = device->stats();
    const std::string wrong = against_probe(run(program, *device, round, coverage), values);
    const Stats after = device->stats();
    if (!wrong.empty()) return cat(name, wrong);
    if (round > 1 && (after.plan_misses != before.plan_misses || after.compiles != before.compiles)) {
      return cat(name, "planned or compiled again");
    }
  }
  return "";
}

}  // namespace

void Coverage::note(const std::string& explanation) {
  for (const std::string_view landmark : landmarks()) {
    if (explanation.find(landmark) != std::string::npos) seen_.insert(landmark);
  }
}

std::vector<std::string_view> Coverage::missing() const {
  std::vector<std::string_view> absent = landmarks();
  std::erase_if(absent, [&](std::string_view landmark) { return seen_.contains(landmark); });
  return absent;
}

std::string check_values(const Program& program, const Devices& devices, Coverage& coverage) try {
  if (const std::string wrong = check_round(program, devices, 1, &coverage); !wrong.empty()) {
    return cat("cold: ", wrong);
  }
  const std::string wrong = check_round(program, devices, 2, nullptr);
  return wrong.empty() ? "" : cat("as a plan hit: ", wrong);
} catch (const Error& error) {
  return cat("threw: ", error.what());
}

std::string check_plans(const Program& program, const Device& device, Coverage& coverage) try {
  run(program, device, kBlankRound, &coverage);
  return "";
} catch (const Error& error) {
  return cat("threw: ", error.what());
}

}  // namespace vkfuse::fuzz
