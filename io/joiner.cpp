#include "io/joiner.hpp"

#include <cmath>
#include <cstdlib>
#include <new>
#include <type_traits>
#include <vector>

#include "io/arrays.hpp"

namespace vkfuse::detail {
namespace {

/// What a result was in the first chunk.
struct Model {
  std::size_t number;
  DType dtype;
  Shape shape;

  void check(const Tensor& part, bool shape_fits, const char* rule) const {
    if (part.dtype() == dtype && shape_fits) return;
    refuse(part.dtype() == dtype ? ErrorCode::InvalidArgument : ErrorCode::InvalidType,
           "ChunkedRunner: result ", number, " is ", describe_array(part.dtype(), part.shape()), ", but was ",
           describe_array(dtype, shape), " in the first chunk; ", rule);
  }
};

class Concatenation final : public Joiner {
 public:
  explicit Concatenation(const Model& model) : model_(model) {
    if (model.shape.empty()) {
      refuse(ErrorCode::InvalidArgument, "ChunkedRunner: result ", model.number,
             " has no axis to concatenate along; give it one with expand_dims");
    }
  }

  [[nodiscard]] Tensor prepare(const Tensor& part) const override {
    model_.check(part, part.ndim() > 0 && row_shape(part.shape()) == row_shape(model_.shape),
                 "only the length of its first axis may vary");
    return part;
  }

  void read(const Tensor& part) override {
    reserve(size_ + bytes_of(part));
    part.copy_to({block_->get() + size_, bytes_of(part)});
  }

  void commit(const Tensor& part) noexcept override {
    size_ += bytes_of(part);
    rows_ += part.shape()[0];
  }

  HostArray result() override {
    shared_ = true;
    return {{block_->get(), size_}, model_.dtype, with_rows(rows_, row_shape(model_.shape)), block_};
  }

 private:
  struct Free {
    void operator()(std::byte* bytes) const { std::free(bytes); }
  };
  using Block = std::unique_ptr<std::byte, Free>;

  // `realloc` moves a large block by its pages, where a vector would need room for a second copy.
  void reserve(std::size_t bytes) {
    if (bytes <= capacity_) return;
    const std::size_t capacity = std::max(bytes, capacity_ + (capacity_ / 2));
    const std::shared_ptr<Block> block = shared_ ? std::make_shared<Block>() : block_;
    std::byte* const old = block->release();
    auto* const grown = static_cast<std::byte*>(std::realloc(old, capacity));
    block->reset(grown == nullptr ? old : grown);
    if (grown == nullptr) throw std::bad_alloc();
    if (shared_) std::copy_n(block_->get(), size_, grown);
    block_ = block;
    shared_ = false;
    capacity_ = capacity;
  }

  Model model_;
  std::shared_ptr<Block> block_ = std::make_shared<Block>();
  bool shared_ = false;  // with a result, so that it must not move
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
  std::int64_t rows_ = 0;
};

/// A sum, product, minimum or maximum of elements that are stored as `T`, computed in the 64-bit type `Wide`.
template <class T, class Wide>
class Reduction final : public Joiner {
 public:
  Reduction(const Model& model, Join join) : model_(model), join_(join) {}

  [[nodiscard]] Tensor prepare(const Tensor& part) const override {
    model_.check(part, part.shape() == model_.shape, "only Join::Concat lets a length vary");
    return part;
  }

  void read(const Tensor& part) override {
    part_.resize(part.size());
    totals_.resize(part_.size());
    if (kFloat && join_ == Join::Sum) errors_.resize(part_.size());
    part.copy_to(std::as_writable_bytes(std::span(part_)));
  }

  void commit(const Tensor& /*part*/) noexcept override {
    for (std::size_t i = 0; i < part_.size(); ++i) {
      totals_[i] = started_ ? combine(i, static_cast<Wide>(part_[i])) : static_cast<Wide>(part_[i]);
    }
    started_ = true;
  }

  HostArray result() override {
    if (!kFloat && (join_ == Join::Sum || join_ == Join::Prod)) return {std::vector(totals_), model_.shape};
    const auto values = std::make_shared<std::vector<T>>(totals_.size());
    for (std::size_t i = 0; i < totals_.size(); ++i) {
      const bool corrected = !errors_.empty() && errors_[i] != 0 && std::isfinite(totals_[i]);
      (*values)[i] = static_cast<T>(corrected ? totals_[i] + errors_[i] : totals_[i]);
    }
    return {std::as_bytes(std::span(*values)), model_.dtype, model_.shape, values};
  }

 private:
  static constexpr bool kFloat = std::is_same_v<Wide, double>;
  using Wrapping = std::conditional_t<kFloat, double, std::uint64_t>;

  Wide combine(std::size_t i, Wide next) {
    const Wide total = totals_[i];
    if (join_ == Join::Prod) return static_cast<Wide>(static_cast<Wrapping>(total) * next);
    if (join_ == Join::Sum) {
      const auto sum = static_cast<Wide>(static_cast<Wrapping>(total) + next);
      // Neumaier's summation: what each addition rounds away is added up apart.
      if constexpr (kFloat) {
        errors_[i] += std::abs(total) >= std::abs(next) ? (total - sum) + next : (next - sum) + total;
      }
      return sum;
    }
    if (std::isnan(total) || std::isnan(next)) return std::isnan(total) ? total : next;
    const bool lower = next < total || (next == total && std::signbit(next));
    return lower == (join_ == Join::Min) ? next : total;
  }

  Model model_;
  Join join_;
  bool started_ = false;
  std::vector<T> part_;
  std::vector<Wide> totals_;
  std::vector<Wide> errors_;
};

/// The total is read after every chunk, which finds a bad index at once and outlives a lost device.
class UserJoin final : public Joiner {
 public:
  explicit UserJoin(const JoinFunction& join) : join_(&join) {}

  [[nodiscard]] Tensor prepare(const Tensor& part) const override {
    return total_ ? (*join_)(*total_, part) : part;
  }

  void read(const Tensor& total) override {
    const auto bytes = std::make_shared<std::vector<std::byte>>(bytes_of(total));
    total.copy_to(*bytes);
    read_.emplace(*bytes, total.dtype(), total.shape(), bytes);
  }

  void commit(const Tensor& total) noexcept override {
    total_ = total;
    result_ = read_;
  }

  HostArray result() override { return *result_; }
  [[nodiscard]] std::uint64_t device_bytes() const override { return total_ ? bytes_of(*total_) : 0; }

 private:
  const JoinFunction* join_;
  std::optional<Tensor> total_;
  std::optional<HostArray> read_;
  std::optional<HostArray> result_;
};

std::unique_ptr<Joiner> make_reduction(const Model& model, Join join) {
  switch (model.dtype) {
    case DType::Bool:
    case DType::Int8: return std::make_unique<Reduction<std::int8_t, std::int64_t>>(model, join);
    case DType::Int16: return std::make_unique<Reduction<std::int16_t, std::int64_t>>(model, join);
    case DType::Int32: return std::make_unique<Reduction<std::int32_t, std::int64_t>>(model, join);
    case DType::Int64: return std::make_unique<Reduction<std::int64_t, std::int64_t>>(model, join);
    case DType::UInt8: return std::make_unique<Reduction<std::uint8_t, std::uint64_t>>(model, join);
    case DType::UInt16: return std::make_unique<Reduction<std::uint16_t, std::uint64_t>>(model, join);
    case DType::UInt32: return std::make_unique<Reduction<std::uint32_t, std::uint64_t>>(model, join);
    case DType::UInt64: return std::make_unique<Reduction<std::uint64_t, std::uint64_t>>(model, join);
    case DType::Float16: return std::make_unique<Reduction<Float16, double>>(model, join);
    case DType::BFloat16: return std::make_unique<Reduction<BFloat16, double>>(model, join);
    case DType::Float32: return std::make_unique<Reduction<float, double>>(model, join);
    case DType::Float64: return std::make_unique<Reduction<double, double>>(model, join);
  }
  refuse(ErrorCode::Internal, "ChunkedRunner: result ", model.number, " has an unknown type");
}

}  // namespace

std::unique_ptr<Joiner> make_joiner(const JoinRule& rule, std::size_t number, const Tensor& first) {
  if (const auto* function = std::get_if<JoinFunction>(&rule)) return std::make_unique<UserJoin>(*function);
  const Model model = {.number = number, .dtype = first.dtype(), .shape = first.shape()};
  if (std::get<Join>(rule) == Join::Concat) return std::make_unique<Concatenation>(model);
  return make_reduction(model, std::get<Join>(rule));
}

}  // namespace vkfuse::detail
