#pragma once

// The operating system's files. Failures are `ErrorCode::Io`, and leave naming the file to the caller.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace vkfuse::detail {

/// An open file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  /// Negative if opening failed.
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

/// A regular file, open for reading.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// Its bytes when it was opened.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Fills all of `bytes`, from `offset` on.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

 private:
  friend class FileWindow;

  Descriptor descriptor_;
  std::uint64_t size_ = 0;
};

/// A part of a file, mapped into memory. It moves on request, so resident memory does not grow with the file.
class FileWindow {
 public:
  explicit FileWindow(const InputFile& file) : file_(&file) {}
  FileWindow(const FileWindow&) = delete;
  FileWindow& operator=(const FileWindow&) = delete;
  ~FileWindow() { unmap(); }

  /// `count` bytes from `offset` on, valid until the next call.
  std::span<const std::byte> view(std::uint64_t offset, std::size_t count);

 private:
  void unmap();

  const InputFile* file_;
  std::uint64_t offset_ = 0;
  std::span<std::byte> mapped_;
};

/// New content for a file. It grows under a temporary name in the same folder, and takes the file's place and
/// permissions at `commit`. Destroyed before that, it leaves no trace. Symbolic links are followed.
class ReplacementFile {
 public:
  explicit ReplacementFile(const std::filesystem::path& path);
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;
  ~ReplacementFile();

  void append(std::span<const std::byte> bytes) const;
  /// Flushes the content to the disk, and then renames it.
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty once it is renamed.
  Descriptor descriptor_;
};

}  // namespace vkfuse::detail
