// A checkpoint is a safetensors file. Its tensors are "parameters/NAME" and "optimizer/KIND/NAME". Its
// metadata has "vkfuse.checkpoint", the version of this format, and the numbers "steps", "seed" and "draws"
// in decimal.

#include "absl/strings/numbers.h"
#include "vkfuse/error.hpp"
#include "vkfuse/safetensors.hpp"
#include "vkfuse/training.hpp"

namespace vkfuse {
namespace {

constexpr const char* kVersionKey = "vkfuse.checkpoint";
constexpr int kVersion = 1;
constexpr std::string_view kParameters = "parameters/";
constexpr std::string_view kOptimizer = "optimizer/";

}  // namespace

void save_checkpoint(const std::filesystem::path& file, const Checkpoint& checkpoint) {
  NamedTensors tensors;
  for (const auto& [name, x] : checkpoint.parameters) tensors[std::string(kParameters) + name] = x;
  for (const auto& [name, x] : checkpoint.optimizer.moments) tensors[std::string(kOptimizer) + name] = x;
  save_safetensors(file, tensors,
                   {{kVersionKey, std::to_string(kVersion)},
                    {"steps", std::to_string(checkpoint.optimizer.steps)},
                    {"seed", std::to_string(checkpoint.generator.seed)},
                    {"draws", std::to_string(checkpoint.generator.draws)}});
}

Checkpoint load_checkpoint(const std::filesystem::path& file, const Device& device) {
  const Safetensors<HostArray> stored = map_safetensors(file);
  const auto refuse = [&](ErrorCode code, const std::string& why) {
    throw Error(code, "load_checkpoint: " + file.string() + " " + why);
  };
  const auto read = [&](const std::string& key, auto& number) {
    const auto found = stored.metadata.find(key);
    if (found == stored.metadata.end() || found->second.starts_with('-') ||
        !absl::SimpleAtoi(found->second, &number)) {
      refuse(ErrorCode::Io, "is no checkpoint: its metadata lacks the number '" + key +
                                "'; load_safetensors reads plain weights");
    }
  };
  int version = 0;
  read(kVersionKey, version);
  if (version != kVersion)
    refuse(ErrorCode::Unsupported, "has format " + std::to_string(version) + "; a newer vkfuse wrote it");

  Checkpoint checkpoint;
  read("steps", checkpoint.optimizer.steps);
  read("seed", checkpoint.generator.seed);
  read("draws", checkpoint.generator.draws);
  for (const auto& [name, array] : stored.tensors) {
    const bool parameter = name.starts_with(kParameters);
    if (!parameter && !name.starts_with(kOptimizer))
      refuse(ErrorCode::Io, "has the unknown tensor '" + name + "'");
    (parameter ? checkpoint.parameters : checkpoint.optimizer.moments)[name.substr(name.find('/') + 1)] =
        array.to_tensor(device);
  }
  return checkpoint;
}

}  // namespace vkfuse
