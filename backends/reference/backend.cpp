#include "backends/reference/backend.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include "backends/reference/custom.hpp"
#include "backends/reference/evaluate.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail::reference {
namespace {

static_assert(std::endian::native == std::endian::little, "a scalar's element must start its `ScalarBits`");

using Bytes = std::unique_ptr<std::byte[]>;

Bytes host_bytes(std::int64_t count) {
  Bytes bytes(new (std::nothrow) std::byte[static_cast<std::size_t>(count)]);
  if (!bytes) fail(ErrorCode::OutOfMemory, "reference: the host cannot allocate ", describe_bytes(count));
  return bytes;
}

struct HostStorage : Storage {
  Bytes data;
};

std::byte* data_of(Storage& storage) { return static_cast<HostStorage&>(storage).data.get(); }

std::vector<Operand> operands_of(const Trace& trace, const OperationDescription& operation) {
  if (is_custom(operation.op)) return custom_operands(trace, operation);
  return {operation.operands.begin(), operation.operands.begin() + info(operation.op).arity};
}

/// What becomes of one operation's result.
struct Fate {
  bool needed = false;
  bool single = false;          ///< A view of one element, which stays one element whatever its shape.
  int buffer = -1;              ///< Of the plan, if the result is held.
  std::size_t last_reader = 0;  ///< If it is not held, its memory goes after this operation.
};

bool is_single(const Trace& trace, std::span<const Fate> fates, Operand operand) {
  if (operand.source() == Operand::Source::Result) return fates[operand.slot()].single;
  if (operand.source() == Operand::Source::Scalar) return true;
  return trace.layout(trace.inputs[operand.slot()]).strides == Layout{}.strides;
}

std::int64_t bytes_of(const Trace& trace, const OperationDescription& operation, const Fate& fate) {
  return (fate.single ? 1 : element_count(trace.shape(operation))) * info(operation.dtype).bytes;
}

Layout layout_of(const Trace& trace, const OperationDescription& operation, const Fate& fate) {
  return fate.single ? Layout{} : dense_layout(trace.shape(operation));
}

/// A trace, kept to be interpreted. Its plan has no kernels, only a buffer for each held result.
struct Program : Executable {
  explicit Program(const Trace& recorded) : Executable({}), fates(recorded.operations.size()) {
    trace = recorded;
    for (std::size_t slot = 0; slot < fates.size(); ++slot) place(slot);
    for (std::size_t slot = fates.size(); slot-- > 0;) {
      if (fates[slot].needed) mark_operands(slot);
    }
  }

  void place(std::size_t slot) {
    const OperationDescription& operation = trace.operations[slot];
    Fate& fate = fates[slot];
    fate.single =
        info(operation.op).op_class == OpClass::View && is_single(trace, fates, operation.operands[0]);
    if (trace.held[slot] == 0) return;
    fate.needed = true;
    fate.buffer = static_cast<int>(trace.storages.size() + plan.allocations.size());
    plan.allocations.push_back(round_up(bytes_of(trace, operation, fate), kStorageGranule));
    plan.results.push_back({.operation = static_cast<int>(slot),
                            .buffer = fate.buffer,
                            .layout = layout_of(trace, operation, fate)});
  }

  void mark_operands(std::size_t slot) {
    for (const Operand operand : operands_of(trace, trace.operations[slot])) {
      if (operand.source() != Operand::Source::Result) continue;
      Fate& fate = fates[operand.slot()];
      fate.needed = true;
      fate.last_reader = std::max(fate.last_reader, slot);
    }
  }

  std::vector<Fate> fates;
};

/// One run of a program.
class Interpreter {
 public:
  Interpreter(const Program& program, std::span<Storage* const> buffers, std::span<const ScalarBits> scalars)
      : trace_(program.trace),
        fates_(program.fates),
        buffers_(buffers),
        scalars_(scalars.begin(), scalars.end()),
        intermediates_(fates_.size()) {}

  void run(const Evaluator& evaluator) {
    for (std::size_t slot = 0; slot < fates_.size(); ++slot) {
      if (fates_[slot].needed) step(slot, evaluator);
    }
  }

 private:
  void step(std::size_t slot, const Evaluator& evaluator) {
    const OperationDescription& operation = trace_.operations[slot];
    const Fate& fate = fates_[slot];
    if (fate.buffer < 0) intermediates_[slot] = host_bytes(bytes_of(trace_, operation, fate));
    std::vector<Array> operands;
    for (const Operand operand : operands_of(trace_, operation)) operands.push_back(array(operand));
    Array result = array({Operand::Source::Result, slot});
    if (fate.single) {
      result.shape = operands[0].shape = {};
      copy(operands[0], result);
    } else {
      const bool calls = operation.op == Op::Function || operation.op == Op::Launch;
      evaluator(operation.op, {operands, trace_.attributes(operation), result,
                               calls ? &program_of(trace_, operation) : nullptr});
    }
    for (const Operand operand : operands_of(trace_, operation)) {
      if (operand.source() == Operand::Source::Result && fates_[operand.slot()].last_reader == slot) {
        intermediates_[operand.slot()].reset();
      }
    }
  }

  Array array(Operand operand) {
    const std::size_t slot = operand.slot();
    Array found{.dtype = trace_.dtype(operand), .shape = trace_.shape(operand), .layout = {}};
    if (operand.source() == Operand::Source::Scalar) {
      found.data = std::as_writable_bytes(std::span(scalars_).subspan(slot)).data();
    } else if (operand.source() == Operand::Source::Input) {
      found.layout = trace_.layout(trace_.inputs[slot]);
      found.data = data_of(*buffers_[trace_.inputs[slot].storage]);
    } else {
      const Fate& fate = fates_[slot];
      found.layout = layout_of(trace_, trace_.operations[slot], fate);
      found.data = fate.buffer < 0 ? intermediates_[slot].get()
                                   : data_of(*buffers_[static_cast<std::size_t>(fate.buffer)]);
    }
    return found;
  }

  const Trace& trace_;
  std::span<const Fate> fates_;
  std::span<Storage* const> buffers_;
  std::vector<ScalarBits> scalars_;
  std::vector<Bytes> intermediates_;
};

/// Does all its work within the call that asks for it, so there is never anything to submit or wait for.
class ReferenceBackend final : public Backend {
 public:
  ReferenceBackend(const DeviceLimits& limits, Evaluator evaluator)
      : limits_(limits), evaluator_(std::move(evaluator)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] const DeviceLimits& limits() const override { return limits_; }

  Storage* allocate(std::int64_t bytes) override {
    auto storage = std::make_unique<HostStorage>();
    storage->data = host_bytes(bytes);
    return storage.release();
  }

  void free(Storage* storage) noexcept override { delete static_cast<HostStorage*>(storage); }

  void upload(Storage& storage, std::span<const std::byte> bytes) override {
    std::ranges::copy(bytes, data_of(storage));
  }

  void write(Storage& storage, std::int64_t offset, std::span<const std::byte> bytes) override {
    std::ranges::copy(bytes, data_of(storage) + offset);
  }

  void fill(const StorageRange& range, std::uint32_t word) override {
    for (std::int64_t at = 0; at < range.bytes; at += sizeof(word)) {
      std::memcpy(data_of(*range.storage) + range.offset + at, &word, sizeof(word));
    }
  }

  void copy(const StorageRange& from, Storage& to, std::int64_t offset) override {
    std::copy_n(data_of(*from.storage) + from.offset, from.bytes, data_of(to) + offset);
  }

  std::byte* map(Storage& storage) override { return data_of(storage); }

  void download(Storage& storage, std::int64_t offset, std::span<std::byte> bytes) override {
    std::copy_n(data_of(storage) + offset, bytes.size(), bytes.begin());
  }

  std::unique_ptr<Executable> prepare(const Trace& trace, const PlanOptions& /*options*/) override {
    verify(trace);
    return std::make_unique<Program>(trace);
  }

  void run(const Executable& executable, std::span<Storage* const> buffers,
           std::span<const ScalarBits> scalars) override {
    Interpreter(static_cast<const Program&>(executable), buffers, scalars).run(evaluator_);
  }

  void submit() override {}
  void wait() override {}
  void report(Stats& /*stats*/) const override {}

 private:
  DeviceInfo info_{
      .name = "reference", .driver = "the host, in double precision", .type = DeviceType::Reference};
  DeviceLimits limits_;
  Evaluator evaluator_;
};

}  // namespace

std::unique_ptr<Backend> open() {
  constexpr std::int64_t kMaxBytes = (std::int64_t{1} << 32) - kStorageGranule;
  return open({.cpu = true,
               .max_binding_bytes = kMaxBytes,
               .max_tensor_bytes = kMaxBytes,
               .max_bindings = 30,
               .max_push_constant_bytes = 256,
               .int64 = true,
               .float64 = true,
               .preserves_nan_float32 = true,
               .preserves_nan_float64 = true,
               .custom = DeviceLimits::Custom::ample()},
              evaluate);
}

std::unique_ptr<Backend> open(const DeviceLimits& limits, Evaluator evaluator) {
  return std::make_unique<ReferenceBackend>(limits, std::move(evaluator));
}

}  // namespace vkfuse::detail::reference
