#include "backends/vulkan/disk_cache.hpp"

#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

namespace fs = std::filesystem;

// Part of the key, so that another layout of the file is another entry.
constexpr const char* kFormat = "vkfuse kernel 1";
constexpr std::string_view kExtension = ".kernel";
constexpr std::size_t kKeyDigits = 32;

// A file is this and then the SPIR-V. Drivers do not check what they are given, so we must.
struct Header {
  Digest key{};
  Digest checksum{};
};

std::string_view bytes_of(const Spirv& spirv) {
  return {reinterpret_cast<const char*>(spirv.data()), spirv.size() * sizeof(std::uint32_t)};
}

// The user may name any folder, so only our entries, and what a crashed writer left of one, are evicted.
bool is_ours(std::string_view name) {
  return name.size() > kKeyDigits && name.substr(kKeyDigits).starts_with(kExtension) &&
         std::ranges::all_of(name.substr(0, kKeyDigits), absl::ascii_isxdigit);
}

// Readers see all of the file or none of it.
bool write_atomically(const fs::path& path, const Header& header, std::string_view body) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  std::random_device random;
  fs::path draft = path;
  draft += cat(".", random(), "-", random());

  std::ofstream file(draft, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&header), sizeof header);
  file.write(body.data(), static_cast<std::streamsize>(body.size()));
  file.close();
  if (file) {
    fs::rename(draft, path, error);
    if (!error) return true;
  }
  fs::remove(draft, error);
  return false;
}

// Removes the oldest entries until at most `target` bytes are left.
void evict(const fs::path& folder, std::uintmax_t target) {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator();
       it.increment(error)) {
    if (!is_ours(it->path().filename().string())) continue;
    std::error_code gone;  // another process may be evicting too
    const std::uintmax_t bytes = it->file_size(gone);
    if (gone) continue;
    entries.push_back({it->last_write_time(gone), bytes, it->path()});
    total += bytes;
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (total <= target) break;
    fs::remove(entry.path, error);
    total -= entry.bytes;
  }
}

}  // namespace

Digest digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

DiskCache::DiskCache(fs::path folder, std::string compiler, std::uintmax_t capacity)
    : folder_(std::move(folder)), compiler_(std::move(compiler)), capacity_(capacity) {}

std::optional<Spirv> DiskCache::find(const std::string& glsl) const {
  if (folder_.empty()) return std::nullopt;
  const Digest key = key_of(glsl);
  const fs::path path = path_of(key);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);  // fails for all but regular files
  if (error || size <= sizeof(Header) || size > capacity_) return std::nullopt;

  Header header;
  Spirv spirv((size - sizeof header) / sizeof(std::uint32_t));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  file.read(reinterpret_cast<char*>(spirv.data()), static_cast<std::streamsize>(bytes_of(spirv).size()));
  if (!file || header.key != key || header.checksum != digest(bytes_of(spirv))) {
    log(LogLevel::Debug, cat("ignoring the damaged or unreadable cache entry ", path.string()));
    return std::nullopt;
  }
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);  // for eviction
  return spirv;
}

void DiskCache::store(const std::string& glsl, const Spirv& spirv) {
  if (folder_.empty()) return;
  const std::string_view body = bytes_of(spirv);
  const Header header{.key = key_of(glsl), .checksum = digest(body)};
  if (write_atomically(path_of(header.key), header, body)) {
    account_for(sizeof header + body.size());
  } else {
    log(LogLevel::Info, cat("cannot write to the kernel cache in ", folder_.string()));
  }
}

Digest DiskCache::key_of(const std::string& glsl) const {
  return digest(cat(kFormat, "\n", compiler_, "\n", glsl));
}

fs::path DiskCache::path_of(const Digest& key) const {
  return folder_ / cat(absl::Hex(key[0], absl::kZeroPad16), absl::Hex(key[1], absl::kZeroPad16), kExtension);
}

// Listing the folder costs more than a compile, so each listing makes room for many entries.
void DiskCache::account_for(std::uintmax_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes <= allowance_) {
    allowance_ -= bytes;
    return;
  }
  allowance_ = capacity_ / 8;
  evict(folder_, capacity_ - allowance_);
}

}  // namespace vkfuse::detail::vulkan
