#include "vkfuse/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <utility>

#include "io/file.hpp"
#include "io/file_array.hpp"
#include "io/safetensors_header.hpp"

namespace vkfuse {

using namespace detail;

namespace {

static_assert(std::endian::native == std::endian::little, "saving would have to swap bytes");

std::string read_text(const InputFile& input, std::uint64_t offset, std::size_t count) {
  std::string text(count, '\0');
  input.read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

Safetensors<HostArray> map(const char* operation, const std::filesystem::path& file) {
  const auto input = std::make_shared<const InputFile>(file);
  const std::string start =
      read_text(*input, 0, std::min<std::uint64_t>(input->size(), kSafetensorsLengthBytes));
  const std::string json = read_text(*input, start.size(), safetensors_json_bytes(start, input->size()));
  Safetensors<FileLayout> header = parse_safetensors_json(json, input->size());
  Safetensors<HostArray> content{.metadata = std::move(header.metadata)};
  for (const auto& [name, layout] : header.tensors) {
    content.tensors.emplace(name, host_array_of({operation, file, input, layout}));
  }
  return content;
}

/// Runs `action`, and puts a tensor's name before the message of whatever it throws.
template <class Action>
void naming_tensor(const std::string& name, const Action& action) try {
  action();
} catch (const Error& error) {
  refuse(error.code(), "tensor ", quote_name(name), ": ", error.what());
}

}  // namespace

Safetensors<HostArray> map_safetensors(const std::filesystem::path& file) {
  return naming("map_safetensors", file, [&] { return map("map_safetensors", file); });
}

Safetensors<Tensor> load_safetensors(const std::filesystem::path& file, const Device& device) {
  return naming("load_safetensors", file, [&] {
    Safetensors<HostArray> mapped = map("load_safetensors", file);
    Safetensors<Tensor> content{.metadata = std::move(mapped.metadata)};
    for (const auto& tensor : mapped.tensors) {
      naming_tensor(tensor.first, [&] {
        require_room(tensor.second.dtype(), tensor.second.shape(), device);
        content.tensors[tensor.first] = tensor.second.to_tensor(device);
      });
    }
    return content;
  });
}

void save_safetensors(const std::filesystem::path& file, const std::map<std::string, Tensor>& tensors,
                      const std::map<std::string, std::string>& metadata) {
  naming("save_safetensors", file, [&] {
    std::vector<SafetensorsEntry> entries;
    for (const auto& tensor : tensors) {
      naming_tensor(tensor.first, [&] {
        const Tensor& x = tensor.second;
        require_room(x.dtype(), x.shape(), x.device());  // a broadcast may be larger than any memory
        entries.push_back({tensor.first, x.dtype(), x.shape()});
      });
    }
    // With the widest types first, every tensor is aligned for a reader that maps it.
    std::ranges::stable_sort(entries, std::greater(),
                             [](const auto& entry) { return itemsize(entry.dtype); });
    const std::string header = format_safetensors_header(entries, metadata);

    ReplacementFile output(file);
    output.append(std::as_bytes(std::span(header)));
    for (const SafetensorsEntry& entry : entries) {
      const Tensor& x = tensors.at(entry.name);
      const auto memory = std::make_unique_for_overwrite<std::byte[]>(bytes_of(x));
      const std::span bytes(memory.get(), bytes_of(x));
      naming_tensor(entry.name, [&] { x.copy_to(bytes); });
      output.append(bytes);
    }
    output.commit();
  });
}

}  // namespace vkfuse
