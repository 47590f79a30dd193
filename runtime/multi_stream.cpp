#include "runtime/multi_stream.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/process.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse::detail {
namespace {

// Something that lives as long as the calling thread; null once the thread's destructors have run.
std::shared_ptr<const void> thread_token() {
  static thread_local bool ended = false;
  struct Token {
    std::shared_ptr<const void> alive = std::make_shared<char>();
    ~Token() { ended = true; }
  };
  if (ended) return nullptr;
  static thread_local const Token token;
  return token.alive;
}

std::uint64_t next_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

MultiStream::MultiStream(Runtime& runtime) : runtime_(&runtime), id_(next_id()) {}

Stream& MultiStream::claim() {
  const std::shared_ptr<const void> token = thread_token();
  const std::scoped_lock lock(mutex_);
  auto entry = std::ranges::find_if(entries_, [&](const Entry& each) { return each.owner.lock() == token; });
  if (entry == entries_.end()) {
    entry = std::ranges::find_if(entries_, [](const Entry& each) { return each.owner.expired(); });
  }
  if (entry == entries_.end()) entry = entries_.insert(entry, {std::make_unique<Stream>(*runtime_), {}});
  entry->owner = token;
  return *entry->stream;
}

Stream* MultiStream::at(std::size_t position) const {
  check_not_forked();
  const std::scoped_lock lock(mutex_);
  return position < entries_.size() ? entries_[position].stream.get() : nullptr;
}

void MultiStream::drain_what_fits() const {
  for_each([](Stream& stream) { fits_in_memory([&] { stream.drain(); }); });
}

}  // namespace vkfuse::detail
