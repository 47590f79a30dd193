#include "runtime/tape.hpp"

#include <algorithm>
#include <limits>
#include <thread>

#include "absl/container/inlined_vector.h"
#include "runtime/parallel.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse::detail {

// The parts of a buffer, which come later, must go before it does.
Tape::~Tape() {
  while (!slots_.empty()) slots_.pop_back();
}

std::shared_ptr<const Executable> Tape::executable_for(const Trace& trace, Stats& stats) const {
  if (purpose_ == Purpose::Sequence) return runtime_->executable_for(trace, stats);
  auto planned =
      std::make_shared<Executable>(plan(trace, runtime_->limits(), {.fusion = runtime_->fusion()}));
  planned->trace = trace;
  return planned;
}

Storage* Tape::allocate(std::int64_t bytes) {
  std::unique_ptr<Storage> placeholder = Memory::placeholder(bytes);
  slots_.push_back({.bytes = bytes, .fixed = {}});
  slot_of_[placeholder.get()] = static_cast<int>(slots_.size()) - 1;  // the address may be a dead one's
  return placeholder.release();
}

int Tape::slot_of(Storage* storage) {
  if (storage == nullptr) return kNoSlot;
  if (const auto found = slot_of_.find(storage); found != slot_of_.end()) {
    if (storage->kind == Storage::Kind::Placeholder || slot(found->second).fixed.get() == storage) {
      return found->second;
    }
  }
  ensure(storage->kind != Storage::Kind::Placeholder, "a placeholder stays on its own tape");
  slots_.push_back({.bytes = storage->bytes, .fixed = {runtime_->memory(), Memory::retain(storage)}});
  return slot_of_[storage] = static_cast<int>(slots_.size()) - 1;
}

// For the command that is about to be added.
int Tape::touch(Storage* storage) {
  const int number = slot_of(storage);
  if (number == kNoSlot) return number;
  Slot& used = slot(number);
  used.last_use = static_cast<int>(commands_.size());
  if (used.first_use < 0) used.first_use = used.last_use;
  return number;
}

void Tape::run(std::shared_ptr<const Executable> executable, std::span<Storage* const> buffers,
               std::span<const ScalarBits> scalars, std::size_t numbers) {
  Run run{std::move(executable), {}, {scalars.begin(), scalars.end()}, numbers, {}};
  for (Storage* buffer : buffers) run.buffers.push_back(touch(buffer));
  for (const OperationDescription& operation : run.executable->trace.operations) {
    if (operation.op != Op::Philox || operation.operands[1].source() != Operand::Source::Scalar) continue;
    run.random_keys.emplace_back(operation.operands[1].slot(), operation.operands[2].slot());
  }
  commands_.emplace_back(std::move(run));
}

void Tape::write(Storage& storage, std::int64_t offset, std::span<const std::byte> bytes) {
  commands_.emplace_back(Write{touch(&storage), offset, {bytes.begin(), bytes.end()}});
}

void Tape::fill(const StorageRange& range, std::uint32_t word) {
  commands_.emplace_back(Fill{touch(range.storage), range.offset, range.bytes, word});
}

void Tape::copy(const StorageRange& from, Storage& to, std::int64_t offset) {
  commands_.emplace_back(Copy{touch(from.storage), from.offset, from.bytes, touch(&to), offset});
}

Tape::BufferUse& Tape::use(const std::shared_ptr<BufferState>& buffer) {
  const auto found = std::ranges::find(buffers_, buffer, &BufferUse::buffer);
  if (found != buffers_.end()) return *found;
  return buffers_.emplace_back(BufferUse{buffer, faults_of_source(parameters_ + buffers_.size())});
}

// Placeholders were given out in the order of their first uses.
void Tape::share_allocations() {
  std::vector<int> busy_until;
  for (Slot& each : slots_) {
    if (each.fixed.get() != nullptr || each.parameter || each.first_use < 0) continue;
    std::size_t best = allocations_.size();
    for (std::size_t k = 0; k < allocations_.size(); ++k) {
      // A result must not tie up more than it needs.
      const bool serves = each.result ? allocations_[k] == each.bytes : allocations_[k] >= each.bytes;
      if (!serves || busy_until[k] >= each.first_use) continue;
      if (best == allocations_.size() || allocations_[k] < allocations_[best]) best = k;
    }
    if (best == allocations_.size()) {
      allocations_.push_back(each.bytes);
      busy_until.push_back(0);
    }
    each.allocation = static_cast<int>(best);
    busy_until[best] = each.result ? std::numeric_limits<int>::max() : each.last_use;
  }
  slot_of_ = {};
}

void Tape::compile(const Run& run) const {
  Stats uncounted;
  const std::shared_ptr<const Executable> executable =
      purpose_ == Purpose::WarmUp ? runtime_->executable_for(run.executable->trace, uncounted)
                                  : run.executable;
  std::vector<Storage*> known(executable->trace.storages.size() + executable->plan.allocations.size());
  for (std::size_t k = 0; k < std::min(known.size(), run.buffers.size()); ++k) {
    if (run.buffers[k] != kNoSlot) known[k] = slots_[static_cast<std::size_t>(run.buffers[k])].fixed.get();
  }
  runtime_->backend().prepare_for(*executable, known);
}

void Tape::compile() const {
  std::vector<const Run*> runs;
  for (const auto& command : commands_) {
    if (const Run* run = std::get_if<Run>(&command)) runs.push_back(run);
  }
  run_in_parallel(runs.size(), std::thread::hardware_concurrency(),
                  [&](std::size_t k) { compile(*runs[k]); });
}

class Tape::Player {
 public:
  Player(Dispatcher& dispatcher, std::span<Storage* const> storages, std::span<const ScalarBits> numbers,
         std::uint64_t turn)
      : dispatcher_(&dispatcher), storages_(storages), numbers_(numbers), turn_(turn) {}

  void operator()(const Run& run) {
    buffers_.clear();
    for (const int slot : run.buffers) buffers_.push_back(slot == kNoSlot ? nullptr : at(slot));
    if (run.numbers == 0 && run.random_keys.empty()) {
      dispatcher_->run(run.executable, buffers_, run.scalars);
      return;
    }
    scalars_.assign(run.scalars.begin(), run.scalars.end());
    std::copy_n(numbers_.begin(), run.numbers, scalars_.begin());
    for (const auto& [low, high] : run.random_keys) {
      std::uint64_t key = (scalars_[low] | (scalars_[high] << 32U)) + (turn_ * kKeyStep);
      // The turns of an outer sequence would step from this key onto those of our own later turns.
      if (dispatcher_->tape() != nullptr) key = scatter_key(key);
      scalars_[low] = static_cast<std::uint32_t>(key);
      scalars_[high] = key >> 32U;
    }
    dispatcher_->run(run.executable, buffers_, scalars_);
  }
  void operator()(const Write& write) { dispatcher_->write(*at(write.to), write.offset, write.bytes); }
  void operator()(const Fill& fill) { dispatcher_->fill({at(fill.to), fill.offset, fill.bytes}, fill.word); }
  void operator()(const Copy& copy) {
    dispatcher_->copy({at(copy.from), copy.from_offset, copy.bytes}, *at(copy.to), copy.offset);
  }

 private:
  // Odd, so that a key comes round only after 2^64 turns. Philox needs its keys distinct, not scrambled.
  static constexpr std::uint64_t kKeyStep = 0xD1342543DE82EF95;

  // A permutation that no number of steps imitates. It moves zero too, which is the first key of seed 0.
  static std::uint64_t scatter_key(std::uint64_t key) {
    for (int round = 0; round < 2; ++round) key = ~(key ^ (key >> 32U)) * kKeyStep;
    return key;
  }

  [[nodiscard]] Storage* at(int slot) const { return storages_[static_cast<std::size_t>(slot)]; }

  Dispatcher* dispatcher_;
  std::span<Storage* const> storages_;
  std::span<const ScalarBits> numbers_;
  std::uint64_t turn_;
  absl::InlinedVector<Storage*, 32> buffers_;
  std::vector<ScalarBits> scalars_;
};

void Tape::play(Dispatcher& dispatcher, std::span<Storage* const> storages,
                std::span<const ScalarBits> numbers, std::uint64_t turn) const {
  Player player(dispatcher, storages, numbers, turn);
  for (const auto& command : commands_) std::visit(player, command);
}

}  // namespace vkfuse::detail
