#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/stream.hpp"

namespace vkfuse::detail {

/// A device's streams: one for each thread that uses it, and those that are leased for other roles. The
/// stream of a thread that has ended keeps its pending operations and passes to the next new thread, so
/// nothing runs in a thread-local destructor.
class MultiStream {
 public:
  explicit MultiStream(Runtime& runtime);

  /// The calling thread's stream.
  Stream& current() {
    Shortcut& shortcut = shortcuts()[id_ % kShortcuts];
    if (shortcut.id != id_) [[unlikely]] {
      shortcut = {id_, &claim()};
    }
    return *shortcut.stream;
  }

  /// A stream that nobody else is given while `owner` lives.
  Stream& lease(Stream::Role role, const std::shared_ptr<const void>& owner);
  /// Makes `stream` the calling thread's, until it calls `unbind` with the same key.
  void bind(Stream& stream, const void* key) const;
  static void unbind(const void* key) noexcept;
  /// Whether the calling thread is recording a function, for any device.
  static bool is_recording() noexcept;

  /// Calls `visit` on each stream, with no lock held.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t position = 0; Stream* stream = at(position); ++position) visit(*stream);
  }

  /// Frees the inputs that pending operations pin, skipping the streams that have no memory to drain into.
  void drain_what_fits() const;

 private:
  struct Shortcut {
    std::uint64_t id;
    Stream* stream;
  };
  struct Entry {
    std::unique_ptr<Stream> stream;
    std::weak_ptr<const void> owner;  // expires with its thread, or its lease
  };

  static constexpr std::size_t kShortcuts = 8;

  // Keyed by a number that no later device reuses, so a closed device's entry is never followed.
  static std::array<Shortcut, kShortcuts>& shortcuts() {
    static thread_local std::array<Shortcut, kShortcuts> known;
    return known;
  }

  Stream& claim();
  [[nodiscard]] Stream* at(std::size_t position) const;

  Runtime* runtime_;
  std::uint64_t id_;
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  int explicit_streams_ = 0;
};

}  // namespace vkfuse::detail
