// For POSIX systems. Nothing else in this folder depends on the platform.

#include "io/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "vkfuse/error.hpp"

namespace vkfuse::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestTransfer = 1U << 30U;  // macOS refuses 2 GiB in one call
constexpr std::size_t kLeastWindow = 4U << 20U;
constexpr int kMostLinks = 40;  // as Linux allows

[[noreturn]] void fail_call(const char* what, int error = errno) {
  throw Error(ErrorCode::Io, absl::StrCat(what, ": ", std::generic_category().message(error)));
}

void require_regular(const struct stat& status) {
  if (S_ISDIR(status.st_mode)) throw Error(ErrorCode::Io, "it is a folder");
  if (!S_ISREG(status.st_mode))
    throw Error(ErrorCode::Io, "it is a pipe, socket or device, not a regular file");
}

/// Where `path` leads, whether or not anything is there yet.
fs::path follow_links(fs::path path) {
  for (int link = 0; link < kMostLinks; ++link) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
  fail_call("cannot write it", ELOOP);
}

/// Opens a new file beside `target`, and sets `temporary` to its path.
int create_beside(const fs::path& target, fs::path& temporary) {
  struct stat old{};
  const bool replaces = stat(target.c_str(), &old) == 0;
  if (replaces) require_regular(old);
  // Renaming asks only for the folder's permission, but a file that is protected should stay so.
  if (replaces ? faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) != 0 : errno != ENOENT) {
    fail_call("cannot write it");
  }
  const mode_t mode = replaces ? old.st_mode & 0777U : 0666U;
  static std::atomic<std::uint64_t> count = 0;
  while (true) {
    temporary = target.parent_path() / absl::StrCat(".vkfuse-", getpid(), "-", count++, ".tmp");
    const int number = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (number >= 0) {
      if (replaces) fchmod(number, mode);  // past the umask, on file systems that have permissions
      return number;
    }
    if (errno != EEXIST && errno != EINTR) fail_call("cannot create a file in its folder");
  }
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

// Without O_NONBLOCK, opening a pipe would wait for a writer.
InputFile::InputFile(const fs::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (descriptor_.number() < 0 || fstat(descriptor_.number(), &status) != 0) fail_call("cannot open it");
  require_regular(status);
  size_ = static_cast<std::uint64_t>(status.st_size);
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_.number(), bytes.data(), std::min(bytes.size(), kLargestTransfer),
                                static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_call("cannot read it");
    if (count == 0) throw Error(ErrorCode::Io, "it was truncated while being read");
    offset += static_cast<std::uint64_t>(count);
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

std::span<const std::byte> FileWindow::view(std::uint64_t offset, std::size_t count) {
  if (count == 0) return {};
  if (offset < offset_ || offset + count > offset_ + mapped_.size()) {
    unmap();
    // Touching a mapped page past the end of the file would raise SIGBUS.
    const int number = file_->descriptor_.number();
    struct stat status{};
    if (fstat(number, &status) != 0) fail_call("cannot read it");
    if (static_cast<std::uint64_t>(status.st_size) < file_->size()) {
      throw Error(ErrorCode::Io, "it was truncated while being read");
    }
    offset_ = offset - (offset % static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)));
    const std::size_t length = std::min(offset + std::max(count, kLeastWindow), file_->size()) - offset_;
    void* const start = mmap(nullptr, length, PROT_READ, MAP_SHARED, number, static_cast<off_t>(offset_));
    if (start == MAP_FAILED) fail_call("cannot map it");
    mapped_ = {static_cast<std::byte*>(start), length};
  }
  return mapped_.subspan(offset - offset_, count);
}

void FileWindow::unmap() {
  if (!mapped_.empty()) munmap(mapped_.data(), mapped_.size());
  mapped_ = {};
}

ReplacementFile::ReplacementFile(const fs::path& path)
    : target_(follow_links(path)), descriptor_(create_beside(target_, temporary_)) {}

ReplacementFile::~ReplacementFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void ReplacementFile::append(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_.number(), bytes.data(), std::min(bytes.size(), kLargestTransfer));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_call("cannot write it");
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void ReplacementFile::commit() {
  const fs::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
  if (fsync(descriptor_.number()) != 0) fail_call("cannot write it");
  if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_call("cannot replace it");
  temporary_.clear();
  // Makes the new name survive a loss of power. The file is whole either way, so a refusal is no failure.
  const Descriptor entries(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (entries.number() >= 0) fsync(entries.number());
}

}  // namespace vkfuse::detail
