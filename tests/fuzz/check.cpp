#include "tests/fuzz/check.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "ir/text.hpp"
#include "tests/fuzz/operations.hpp"

namespace vkfuse::fuzz {
namespace {

using detail::cat;

/// What reading a result gave.
struct Outcome {
  test::HostTensor values;
  std::string index_error;
};

/// The results that a program has made and not dropped.
class Results {
 public:
  Results(const Device& device, int round) : device_(device), round_(round) {}

  /// An operation that waits raises an earlier index's error at its call. Nothing uses such a result.
  void add(const Instruction& instruction) {
    const std::string error =
        index_error([&] { tensors_[instruction.id] = perform(instruction, tensors_, device_, round_); });
    if (!error.empty()) failed_[instruction.id] = error;
  }

  void drop(int id) { tensors_.erase(id); }

  [[nodiscard]] Outcome read(int id) const {
    if (failed_.contains(id)) return {.index_error = failed_.at(id)};
    Outcome outcome;
    outcome.index_error = index_error([&] { outcome.values = test::download(tensors_.at(id)); });
    return outcome;
  }

  [[nodiscard]] std::vector<int> ids() const {
    std::vector<int> all;
    all.reserve(tensors_.size() + failed_.size());
    for (const auto& [id, tensor] : tensors_) all.push_back(id);
    for (const auto& [id, error] : failed_) all.push_back(id);
    return all;
  }

  /// Evaluates these together.
  void drain(const std::vector<int>& ids, Coverage* coverage) const {
    std::vector<Tensor> tensors;
    for (const int id : ids) {
      if (tensors_.contains(id)) tensors.push_back(tensors_.at(id));
    }
    if (coverage != nullptr) coverage->note_plan(explain(tensors, {.glsl = round_ == kBlankRound}));
    eval(tensors);
  }

 private:
  static std::string index_error(const std::function<void()>& action) try {
    action();
    return "";
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfRange) throw;
    return error.what();
  }

  Device device_;
  int round_;
  std::map<int, Tensor> tensors_;
  std::map<int, std::string> failed_;
};

using Reads = std::vector<std::pair<int, Outcome>>;

/// Runs a program as it is written, and returns what it reads.
Reads run(const Program& program, const Device& device, int round, Coverage* coverage) {
  Reads reads;
  Results results(device, round);
  const auto observe = [&](const std::vector<int>& ids, bool reading) {
    results.drain(ids, coverage);
    if (!reading || round == kBlankRound) return;
    for (const int id : ids) reads.emplace_back(id, results.read(id));
  };
  for (const Instruction& instruction : program) {
    if (instruction.has_result()) {
      // The null device has nothing to read.
      if (round != kBlankRound || !operations().at(instruction.operation).waits()) results.add(instruction);
    } else if (instruction.operation == kDrop) {
      results.drop(instruction.operands[0].id);
    } else {
      observe({instruction.operands[0].id}, instruction.operation == kRead);
    }
  }
  observe(results.ids(), true);
  return reads;
}

/// Every result of a program on the oracle.
struct Expected {
  Results results;
  std::set<int> unspecified;  ///< Those that the device is free to get otherwise.
  std::string wrong;
};

Expected consult(const Program& program, test::Oracle& oracle, int round, Coverage& coverage) {
  Expected expected{.results = {oracle.device(), round}};
  for (const Instruction& instruction : program) {
    if (!instruction.has_result()) continue;
    expected.results.add(instruction);
    const test::Oracle::Findings findings = oracle.findings();
    const bool inherits = std::ranges::any_of(instruction.operands, [&](const Source& source) {
      return source.is_result() && expected.unspecified.contains(source.id);
    });
    if (findings.unspecified || inherits) expected.unspecified.insert(instruction.id);
    if (expected.wrong.empty() && !findings.wrong.empty())
      expected.wrong = cat("in v", instruction.id, ", ", findings.wrong);
    for (std::size_t op = 0; op < findings.primitives.size(); ++op) {
      if (findings.primitives[op]) coverage.note_primitive(op);
    }
  }
  return expected;
}

std::string compare(const Reads& reads, const Expected& expected, const test::Oracle& oracle,
                    Coverage& coverage) {
  for (const auto& [id, actual] : reads) {
    if (expected.unspecified.contains(id)) continue;
    const Outcome right = expected.results.read(id);
    if (actual.index_error != right.index_error) {
      return cat("v", id, " throws '", actual.index_error, "', not '", right.index_error, "'");
    }
    if (!right.index_error.empty()) coverage.note_index_error();
    const std::string wrong = oracle.difference(actual.values, right.values);
    if (!wrong.empty()) return cat("v", id, ": ", wrong);
  }
  return "";
}

/// `planned` says whether an earlier round has made all the plans that this one needs.
std::string check_round(const Program& program, Devices& devices, int round, bool& planned,
                        Coverage& coverage) {
  const Expected expected = consult(program, devices.oracle, round, coverage);
  if (!expected.wrong.empty()) return expected.wrong;
  bool threw = false;
  for (const Device* device : {&devices.unfused, &devices.fused}) {
    const char* name = device == &devices.fused ? "fused " : "unfused ";
    device->synchronize();  // dead operations left in the window would be part of the plan's key
    const Stats before = device->stats();
    const Reads reads = run(program, *device, round, round == 1 ? &coverage : nullptr);
    const Stats after = device->stats();
    if (const std::string wrong = compare(reads, expected, devices.oracle, coverage); !wrong.empty())
      return cat(name, wrong);
    threw |= std::ranges::any_of(reads, [](const auto& read) { return !read.second.index_error.empty(); });
    if (planned && !threw && (after.plan_misses != before.plan_misses || after.compiles != before.compiles)) {
      return cat(name, "planned or compiled again");
    }
  }
  planned = !threw && std::ranges::none_of(program, [](const Instruction& instruction) {
    return instruction.has_result() && operations().at(instruction.operation).waits();
  });
  return "";
}

}  // namespace

std::string check_values(const Program& program, Devices& devices, Coverage& coverage) try {
  coverage.note(program);
  bool planned = false;
  if (const std::string wrong = check_round(program, devices, 1, planned, coverage); !wrong.empty()) {
    return cat("cold: ", wrong);
  }
  const std::string wrong = check_round(program, devices, 2, planned, coverage);
  return wrong.empty() ? "" : cat("as a plan hit: ", wrong);
} catch (const Error& error) {
  return cat("threw: ", error.what());
}

std::string check_plans(const Program& program, const Device& device, Coverage& coverage) try {
  coverage.note(program);
  run(program, device, kBlankRound, &coverage);
  return "";
} catch (const Error& error) {
  return cat("threw: ", error.what());
}

}  // namespace vkfuse::fuzz
