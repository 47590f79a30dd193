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

struct Scope {
  const void* key;
  std::uint64_t device;
  Stream* stream;
  bool recorder;
  Scope* older;
};
// The calling thread's, newest first. A plain pointer, so that it still works in thread-local destructors.
thread_local Scope* scopes = nullptr;

}  // namespace

MultiStream::MultiStream(Runtime& runtime) : runtime_(&runtime), id_(next_id()) {}

Stream& MultiStream::claim() {
  Stream* bound = nullptr;
  for (const Scope* scope = scopes; scope != nullptr; scope = scope->older) {
    if (scope->recorder && scope->device != id_) {
      fail(ErrorCode::InvalidArgument, "'", runtime_->backend().info().name,
           "' cannot be used while this thread records a function for another device, because a replay would "
           "leave that work out; give the function's device in the options");
    }
    if (scope->recorder) return *scope->stream;
    if (bound == nullptr && scope->device == id_) bound = scope->stream;
  }
  return bound != nullptr ? *bound : lease(Stream::Role::Thread, thread_token());
}

Stream& MultiStream::lease(Stream::Role role, const std::shared_ptr<const void>& owner) {
  const std::scoped_lock lock(mutex_);
  const auto find = [&](auto test) {
    return std::ranges::find_if(entries_,
                                [&](const Entry& each) { return each.stream->role() == role && test(each); });
  };
  auto entry = find([&](const Entry& each) {
    return owner != nullptr && !each.owner.owner_before(owner) && !owner.owner_before(each.owner);
  });
  if (entry == entries_.end()) {
    // A tensor that escaped from a recorded function must never be taken for one of the next.
    entry = find([&](const Entry& each) {
      return each.owner.expired() && (role != Stream::Role::Recorder || !each.stream->has_values());
    });
  }
  if (entry == entries_.end()) {
    const int queue = role == Stream::Role::Explicit ? ++explicit_streams_ : 0;
    entry = entries_.insert(entry, {std::make_unique<Stream>(*runtime_, role, queue), {}});
  }
  entry->owner = owner;
  return *entry->stream;
}

void MultiStream::bind(Stream& stream, const void* key) const {
  scopes = new Scope{key, id_, &stream, stream.role() == Stream::Role::Recorder, scopes};
  shortcuts() = {};
}

void MultiStream::unbind(const void* key) noexcept {
  Scope** link = &scopes;
  while (*link != nullptr && (*link)->key != key) link = &(*link)->older;
  if (*link != nullptr) delete std::exchange(*link, (*link)->older);
  shortcuts() = {};
}

bool MultiStream::is_recording() noexcept {
  const Scope* scope = scopes;
  while (scope != nullptr && !scope->recorder) scope = scope->older;
  return scope != nullptr;
}

Stream* MultiStream::at(std::size_t position) const {
  check_not_forked();
  const std::scoped_lock lock(mutex_);
  return position < entries_.size() ? entries_[position].stream.get() : nullptr;
}

void MultiStream::drain_what_fits() const {
  for_each([](Stream& stream) {
    if (stream.role() != Stream::Role::Recorder) fits_in_memory([&] { stream.drain(); });
  });
}

}  // namespace vkfuse::detail
