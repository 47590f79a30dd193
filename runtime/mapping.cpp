#include <cstddef>
#include <exception>
#include <memory>
#include <vector>

#include "runtime/abandon.hpp"
#include "runtime/buffer_state.hpp"

namespace vkfuse {
namespace detail {

/// A claim on a buffer, and its bytes: the memory itself if the host can reach that, or else a copy.
class MappingState {
 public:
  MappingState(std::shared_ptr<BufferState> buffer, MapMode mode, const StorageRange& range)
      : buffer_(std::move(buffer)), mode_(mode), range_(range) {
    buffer_->begin_map(mode_);
  }
  MappingState(const MappingState&) = delete;
  MappingState& operator=(const MappingState&) = delete;
  ~MappingState() { buffer_->end_map(mode_); }

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

  void open() {
    if (range_.bytes == 0) return;
    const auto size = static_cast<std::size_t>(range_.bytes);
    if (std::byte* memory = buffer_->runtime().backend().map(*range_.storage)) {
      bytes_ = {memory + range_.offset, size};
      return;
    }
    const auto skew = static_cast<std::size_t>(range_.offset % kStorageGranule);
    copy_.resize(skew + size);
    bytes_ = std::span(copy_).subspan(skew);
    buffer_->runtime().download(*range_.storage, range_.offset, bytes_);
  }

  void close() {
    if (bytes_.empty()) return;
    check_not_forked();
    Runtime& runtime = buffer_->runtime();
    if (copy_.empty()) {
      runtime.backend().unmap(*range_.storage);
    } else if (mode_ == MapMode::ReadWrite) {
      Dispatcher(runtime, 0).write(*range_.storage, range_.offset, bytes_);
    }
  }

 private:
  std::shared_ptr<BufferState> buffer_;
  MapMode mode_;
  StorageRange range_;
  std::vector<std::byte> copy_;
  std::span<std::byte> bytes_;
};

}  // namespace detail

Mapping Buffer::map(MapMode mode, const ByteRange& range) const {
  detail::BufferState& state = detail::Access::state("map", *this);
  const detail::StorageRange mapped = state.range("map", range);
  detail::check_not_recording("map");
  raise_faults(state.begin_read("map"));
  auto claim = std::make_unique<detail::MappingState>(state_, mode, mapped);
  claim->open();
  Mapping mapping;
  mapping.state_ = std::move(claim);
  return mapping;
}

Mapping::Mapping() noexcept = default;

Mapping::Mapping(Mapping&& other) noexcept = default;

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  Mapping replaced(std::move(other));
  state_.swap(replaced.state_);
  return *this;
}

Mapping::~Mapping() {
  if (state_ != nullptr && detail::devices_are_abandoned()) detail::abandon(state_.release());
  try {
    unmap();
  } catch (const std::exception& error) {
    detail::log(LogLevel::Error, error.what());
  }
}

std::span<std::byte> Mapping::bytes() const noexcept {
  return state_ != nullptr ? state_->bytes() : std::span<std::byte>();
}

// If it throws, the mapping stays, with what the host wrote.
void Mapping::unmap() {
  if (state_ == nullptr) return;
  state_->close();
  state_.reset();
}

}  // namespace vkfuse
