#include "runtime/dispatcher.hpp"

#include "runtime/runtime.hpp"
#include "runtime/tape.hpp"

namespace vkfuse::detail {

Storage* Dispatcher::allocate(std::int64_t bytes) const {
  return tape_ != nullptr ? tape_->allocate(bytes) : runtime_->memory().allocate(bytes);
}

StorageRef Dispatcher::allocate_with_retry(std::int64_t bytes) const {
  Storage* storage = nullptr;
  runtime_->retry_when_out_of_memory([&] { storage = allocate(round_up(bytes, kStorageGranule)); });
  return {runtime_->memory(), storage};
}

void Dispatcher::run(const std::shared_ptr<const Executable>& executable, std::span<Storage* const> buffers,
                     std::span<const ScalarBits> scalars, std::size_t numbers) {
  if (tape_ != nullptr) [[unlikely]] {
    tape_->run(executable, buffers, scalars, numbers);
    return;
  }
  runtime_->backend().run_on(queue_, *executable, buffers, scalars);
  kernels_.add(std::ssize(executable->plan.kernels));
  bytes_moved_.add(executable->plan.bytes_moved);
}

void Dispatcher::write(Storage& storage, std::int64_t offset, std::span<const std::byte> bytes) const {
  if (tape_ != nullptr) {
    tape_->write(storage, offset, bytes);
    return;
  }
  runtime_->backend().write(storage, offset, bytes);
  runtime_->traffic().uploaded.add(std::ssize(bytes));
}

void Dispatcher::fill(const StorageRange& range, std::uint32_t word) const {
  if (tape_ != nullptr) {
    tape_->fill(range, word);
    return;
  }
  runtime_->backend().fill(range, word);
}

void Dispatcher::copy(const StorageRange& from, Storage& to, std::int64_t offset) const {
  if (tape_ != nullptr) {
    tape_->copy(from, to, offset);
    return;
  }
  runtime_->backend().copy(from, to, offset);
  runtime_->traffic().copied.add(from.bytes);
}

std::unique_ptr<Fence> Dispatcher::fence() const {
  return tape_ != nullptr ? nullptr : runtime_->backend().fence(queue_);
}

void Dispatcher::report(Stats& stats) const {
  stats.kernels += kernels_.value();
  stats.bytes_moved += bytes_moved_.value();
}

}  // namespace vkfuse::detail
