#include "runtime/backend.hpp"

namespace vkfuse::detail {
namespace {

class LateDownload final : public Fence {
 public:
  LateDownload(Backend& backend, Storage& storage, std::int64_t offset, std::span<std::byte> bytes)
      : backend_(&backend),
        storage_(&storage),
        offset_(offset),
        bytes_(bytes),
        written_(backend.fence(kAllQueues)) {}

  bool wait(std::chrono::nanoseconds timeout) override {
    return written_ == nullptr || written_->wait(timeout);
  }
  void deliver() override { backend_->download(*storage_, offset_, bytes_); }

 private:
  Backend* backend_;
  Storage* storage_;
  std::int64_t offset_;
  std::span<std::byte> bytes_;
  std::unique_ptr<Fence> written_;
};

}  // namespace

std::unique_ptr<Fence> Backend::fence(int /*queue*/) {
  wait();
  return nullptr;
}

std::unique_ptr<Fence> Backend::download_async(Storage& storage, std::int64_t offset,
                                               std::span<std::byte> bytes) {
  return std::make_unique<LateDownload>(*this, storage, offset, bytes);
}

}  // namespace vkfuse::detail
