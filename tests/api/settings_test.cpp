#include "api/settings.hpp"

#include <cstdlib>

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

using detail::resolve;

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs
class Variable {
 public:
  Variable(const char* name, const char* value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value, 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};
// NOLINTEND(concurrency-mt-unsafe)

TEST_CASE("an option beats its variable", "[host][api]") {
  const Variable name("VKFUSE_DEVICE", "null");
  const Variable fusion("VKFUSE_FUSION", " Off");
  const Variable emulate("VKFUSE_EMULATE", "minimal");
  CHECK(Device::open({}).info().type == DeviceType::Null);
  CHECK(Device::open({.name = "reference"}).info().type == DeviceType::Reference);
  CHECK_FALSE(resolve({}).fusion);
  CHECK(resolve({.fusion = true}).fusion);
  CHECK(resolve({}).emulate == Emulate::Minimal);
  CHECK(resolve({.emulate = Emulate::None}).emulate == Emulate::None);
}

TEST_CASE("a budget takes binary units", "[host][api]") {
  const auto budget = [](const char* text) {
    const Variable variable("VKFUSE_MEMORY_BUDGET", text);
    return resolve({}).memory_budget;
  };
  CHECK(budget("4096") == 4096);
  CHECK(budget("512MiB") == 512 << 20);
  CHECK(budget("1 g") == 1 << 30);
  for (const char* text : {"0", "-1", "1.5G", "lots", "12 parsecs", "99999999999999999999999"}) {
    CHECK_FAILS(budget(text), InvalidArgument, std::string("VKFUSE_MEMORY_BUDGET is '") + text + "'");
  }
  CHECK_FAILS(resolve({.memory_budget = 0}), InvalidArgument, "leave it unset");
}

TEST_CASE("a misspelt variable is an error that lists the choices", "[host][api]") {
  const Variable fusion("VKFUSE_FUSION", "of");
  const Variable emulate("VKFUSE_EMULATE", "cpu");
  CHECK_FAILS(resolve({.emulate = Emulate::None}), InvalidArgument,
              "VKFUSE_FUSION is 'of', but must be on or off");
  CHECK_FAILS(resolve({.fusion = true}), InvalidArgument, "must be gpu, minimal or none");
}

TEST_CASE("the kernel cache follows XDG and can be switched off", "[host][api]") {
  const Variable unset("VKFUSE_CACHE_DIR", "");
  const Variable base("XDG_CACHE_HOME", "/cache");
  CHECK(resolve({}).cache_dir == "/cache/vkfuse/kernels");
  CHECK(resolve({.cache_dir = ""}).cache_dir.empty());
  const Variable off("VKFUSE_CACHE_DIR", "off");
  CHECK(resolve({}).cache_dir.empty());
}

TEST_CASE("opening without options gives the default device, and with them a new one", "[api]") {
  CHECK(Device::open() == default_device());
  CHECK(Device::open({}) != default_device());
  CHECK(asarray({1.0F}).device() == default_device());
}

}  // namespace
}  // namespace vkfuse::test
