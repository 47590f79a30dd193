#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/stream.hpp"

namespace vkfuse::detail {

/// A device's streams: one for each thread that uses it. The stream of a thread that has ended keeps its
/// pending operations and passes to the next new thread, so nothing runs in a thread-local destructor.
class MultiStream {
 public:
  explicit MultiStream(Runtime& runtime);

  /// The calling thread's stream.
  Stream& current() {
    // Keyed by a number that no later device reuses, so a closed device's entry is never followed.
    static thread_local std::array<Shortcut, 8> shortcuts;
    Shortcut& shortcut = shortcuts[id_ % shortcuts.size()];
    if (shortcut.id != id_) [[unlikely]] {
      shortcut = {id_, &claim()};
    }
    return *shortcut.stream;
  }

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
    std::weak_ptr<const void> owner;  // expires with its thread
  };

  Stream& claim();
  [[nodiscard]] Stream* at(std::size_t position) const;

  Runtime* runtime_;
  std::uint64_t id_;
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace vkfuse::detail
