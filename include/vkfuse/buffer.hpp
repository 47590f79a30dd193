#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "vkfuse/device.hpp"
#include "vkfuse/dtype.hpp"
#include "vkfuse/event.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/shape.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

namespace detail {
class BufferState;
class MappingState;
}  // namespace detail

/// The keyword arguments of `Buffer::allocate`.
struct BufferOptions {
  Device device = default_device();
  /// Prefer memory that the host can reach, so that `map` copies nothing. Kernels may be slower on it.
  bool host_visible = false;
};

/// Some of a buffer's bytes; by default, all.
struct ByteRange {
  std::int64_t offset = 0;
  std::optional<std::int64_t> size = std::nullopt;  ///< Default: up to the end.
};

/// Where the elements of `Buffer::view` lie.
struct ViewOptions {
  std::int64_t offset = 0;  ///< Of the first element, in bytes: a multiple of an element's size.
  /// For each axis, the step in elements, which may be zero or negative. Default: row-major.
  std::optional<std::vector<std::int64_t>> strides = std::nullopt;
};

/// What the host will do with a mapping.
enum class MapMode : std::uint8_t { Read, ReadWrite };

/// The host's access to a buffer, until it is unmapped or destroyed.
class VKFUSE_API Mapping {
 public:
  Mapping() noexcept;
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  /// Unmaps, and can only log a failure.
  ~Mapping();

  /// The mapped bytes; none once unmapped. They are aligned as their offset in the buffer is, up to 16.
  [[nodiscard]] std::span<std::byte> bytes() const noexcept;
  /// Gives the bytes back to the device. Does nothing the second time.
  void unmap();

 private:
  friend class Buffer;

  std::unique_ptr<detail::MappingState> state_;
};

/// A shared handle to device memory that can change. Its members take effect in the order of the calls, and
/// any thread may call them. Each write first drains the operations that were recorded on its views, so those
/// see the old contents. The memory is freed with the last handle, view, mapping or sequence that uses it.
class VKFUSE_API Buffer {
 public:
  /// A handle to nothing. Assign to it before use; anything else throws.
  Buffer() noexcept = default;
  /// `size` bytes of undefined content.
  static Buffer allocate(std::int64_t size, const BufferOptions& options = {});

  /// In bytes.
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] Device device() const;

  /// The memory as a tensor, with no copy. Unlike any other tensor, it follows the buffer: each operation or
  /// read takes the contents as they are at that call. The results, even slices of it, never change.
  [[nodiscard]] Tensor view(DType dtype, const Shape& shape, const ViewOptions& options = {}) const;

  /// Repeats `pattern` over the range, whose size must be a multiple of the pattern's. Does not wait.
  void fill(std::span<const std::byte> pattern, const ByteRange& range = {}) const;
  template <Element T>
  void fill(T element, const ByteRange& range = {}) const {
    fill(std::as_bytes(std::span(&element, 1)), range);
  }
  /// Fills the range with zeros. Does not wait.
  void clear(const ByteRange& range = {}) const { fill(std::uint8_t{0}, range); }
  /// Copies a range of `source` to `offset`. The two may overlap. Does not wait.
  void copy_from(const Buffer& source, const ByteRange& range = {}, std::int64_t offset = 0) const;

  /// Copies `bytes` from the host to `offset`. The caller may reuse them at once.
  void write(std::span<const std::byte> bytes, std::int64_t offset = 0) const;
  /// Waits for the work that writes the buffer, and fills `bytes` from `offset` on.
  void read(std::span<std::byte> bytes, std::int64_t offset = 0) const;
  /// `read` of the contents as they are now, without the wait. See `vkfuse::read_async` for `bytes`.
  [[nodiscard]] Event read_async(std::span<std::byte> bytes, std::int64_t offset = 0) const;

  /// Waits for the work that uses the buffer, and opens the range to the host. Until it is unmapped, writing
  /// the buffer any other way throws, and so does reading it unless the mode is `Read`.
  [[nodiscard]] Mapping map(MapMode mode = MapMode::ReadWrite, const ByteRange& range = {}) const;

  friend bool operator==(const Buffer&, const Buffer&) = default;

 private:
  friend struct detail::Access;
  explicit Buffer(std::shared_ptr<detail::BufferState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::BufferState> state_;
};

/// Computes `tensor` straight into `buffer`, in row-major order from byte `offset` on, and starts the work.
/// Wait on the event, or don't. Pass a temporary or move the handle: a tensor that is still held needs memory
/// of its own as well.
VKFUSE_API Event eval_into(Tensor tensor, const Buffer& buffer, std::int64_t offset = 0);

}  // namespace vkfuse
