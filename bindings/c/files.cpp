// .npy and safetensors files.

#include <map>

#include "bindings/c/call.hpp"
#include "vkfuse/io.hpp"
#include "vkfuse/safetensors.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

namespace {

/// A file, and the lists that its handle points to.
struct OpenFile {
  explicit OpenFile(const char* file) : contents(map_safetensors(file)) {
    for (const auto& [name, array] : contents.tensors) names.push_back(name.c_str());
    for (const auto& [key, value] : contents.metadata)
      metadata.insert(metadata.end(), {key.c_str(), value.c_str()});
  }

  Safetensors<HostArray> contents;
  std::vector<const char*> names;
  std::vector<const char*> metadata;
};

const char* to_path(const char* file) { return to_chars(file, "the file's name"); }

template <class Value>
void add_once(std::map<std::string, Value>& map, const char* name, Value value) {
  if (!map.emplace(to_chars(name, "a name"), std::move(value)).second)
    refuse("\"", name, "\" is given twice");
}

}  // namespace

template <>
struct c_api::TableOf<vkfuse_safetensors> : Table<std::shared_ptr<const OpenFile>, Kind::File> {};

vkfuse_status vkfuse_load(vkfuse_context* c, const char* file, vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] { return load(to_path(file), get(device)); });
}

vkfuse_status vkfuse_save(vkfuse_context* c, const char* file, vkfuse_tensor x) {
  return guard(c, [&] { save(to_path(file), get(x)); });
}

vkfuse_status vkfuse_map_safetensors(vkfuse_context* c, const char* file, vkfuse_safetensors* out) {
  return guard(c, [&] {
    vkfuse_safetensors& place = at(out);
    const auto open = std::make_shared<const OpenFile>(to_path(file));
    place = {.id = TableOf<vkfuse_safetensors>::add(open),
             .count = open->names.size(),
             .names = open->names.data(),
             .metadata_count = open->contents.metadata.size(),
             .metadata = open->metadata.data()};
  });
}

vkfuse_status vkfuse_load_safetensors(vkfuse_context* c, vkfuse_safetensors file, const char* name,
                                      vkfuse_device device, vkfuse_tensor* out) {
  return result(c, out, [&] {
    const std::shared_ptr<const OpenFile> open = get(file);
    const auto found = open->contents.tensors.find(to_chars(name, "the name"));
    if (found == open->contents.tensors.end()) refuse("the file has no tensor named \"", name, "\"");
    return found->second.to_tensor(get(device));
  });
}

vkfuse_status vkfuse_save_safetensors(vkfuse_context* c, const char* file, const char* const* names,
                                      const vkfuse_tensor* tensors, size_t count, const char* const* metadata,
                                      size_t metadata_count) {
  return guard(c, [&] {
    const std::vector<Tensor> values = get(tensors, count);
    std::map<std::string, Tensor> named;
    for (size_t k = 0; const char* name : span_of(names, count)) add_once(named, name, values[k++]);
    std::map<std::string, std::string> pairs;
    for (size_t k = 0; k < span_of(metadata, metadata_count).size(); ++k) {
      add_once<std::string>(pairs, metadata[2 * k],
                            to_chars(metadata[(2 * k) + 1], "a value of the metadata"));
    }
    save_safetensors(to_path(file), named, pairs);
  });
}

vkfuse_status vkfuse_safetensors_free(vkfuse_safetensors file) { return release(file); }
