#include <algorithm>
#include <map>
#include <mutex>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "api/custom_code.hpp"
#include "codegen/operators.hpp"
#include "ops/apply.hpp"
#include "ops/axes.hpp"
#include "runtime/custom_call.hpp"
#include "vkfuse/custom.hpp"

namespace vkfuse {
namespace detail {
namespace {

constexpr std::size_t kMaxParameters = 16;

bool is_in_word(char c) { return absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '_'; }

// Whether a word could make the result depend on more than the arguments, or clash with a generated name.
bool is_reserved(const std::string& word) {
  const std::string lower = absl::AsciiStrToLower(word);
  return absl::StartsWith(lower, "gl_") || absl::StartsWith(lower, "vf_") || absl::StrContains(lower, "__") ||
         absl::StrContains(lower, "barrier");
}

// The text goes between parentheses in a generated kernel, and must not get out of them.
void check_expression(const std::string& name, const std::string& expression) {
  const auto refuse = [&](const std::string& what) {
    fail(ErrorCode::InvalidArgument, name, ": the body must be one GLSL expression, but it has ", what, ": ",
         clean_name(expression));
  };
  if (absl::StripAsciiWhitespace(expression).empty()) refuse("nothing");
  if (absl::StrContains(expression, "//") || absl::StrContains(expression, "/*")) refuse("a comment");
  int depth = 0;
  std::string word;
  for (const char c : expression + " ") {
    if (is_in_word(c)) {
      word += c;
      continue;
    }
    if (is_reserved(word)) refuse(cat("the reserved name ", word));
    word.clear();
    if (std::string_view(" \t\r\n()[].,+-*/%<>=!&|^~?:").find(c) == std::string_view::npos) {
      refuse(cat("the character '", clean_name({c}), "'"));
    }
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (depth < 0) break;
  }
  if (depth != 0) refuse("unbalanced parentheses");
}

}  // namespace

class FunctionDefinition {
 public:
  FunctionDefinition(std::vector<std::string> names, std::string_view body, CustomFunctionOptions given)
      : parameters(std::move(names)), options(std::move(given)), expression_(body) {
    options.name = clean_name(options.name);
    if (parameters.empty() || parameters.size() > kMaxParameters) {
      fail(ErrorCode::InvalidArgument, options.name, ": a function takes 1 to ", kMaxParameters,
           " parameters, not ", parameters.size());
    }
    for (const std::string& name : parameters) {
      const bool word = !name.empty() && std::ranges::all_of(name, is_in_word) &&
                        !absl::ascii_isdigit(static_cast<unsigned char>(name[0]));
      if (!word || is_reserved(name) || std::ranges::count(parameters, name) > 1) {
        fail(ErrorCode::InvalidArgument, options.name, ": '", clean_name(name),
             "' cannot name a parameter: it must be a GLSL identifier, unreserved, and given once");
      }
    }
    check_expression(options.name, expression_);
  }

  const CheckedProgram& program_for(const Runtime& runtime, DType argument, DType result) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = programs_.find(argument); known != programs_.end()) return known->second;
    return programs_[argument] = compile(runtime, argument, result);
  }

  std::vector<std::string> parameters;
  CustomFunctionOptions options;

 private:
  // Kernels hold a bool in a uint.
  [[nodiscard]] std::string define(const std::string& symbol, DType argument, DType result) const {
    const std::string type = glsl_type(argument, false);
    std::vector<std::string> formals;
    std::string bools;
    for (const std::string& name : parameters) {
      formals.push_back(cat(type, argument == bool_ ? " vf_" : " ", name));
      if (argument == bool_) append(bools, " bool ", name, " = vf_", name, " != 0u;");
    }
    const std::string returned = glsl_type(result, false);
    return cat(returned, " ", symbol, "(", absl::StrJoin(formals, ", "), ") {", bools, " ",
               variable_type(result, false), " vf_result = ", returned,
               result == bool_ ? "(bool((\n" : "(((\n", expression_, "\n))); return vf_result; }");
  }

  // Compiled on its own first, so that an error comes from the call and not from a later drain.
  [[nodiscard]] CheckedProgram compile(const Runtime& runtime, DType argument, DType result) const {
    const std::string nameless = define("", argument, result);
    auto program = std::make_shared<CustomProgram>();
    program->name = options.name;
    program->symbol = cat("vf_custom_", to_hex(id_of(std::as_bytes(std::span(nameless)))));
    program->glsl = define(program->symbol, argument, result);
    program->function_rule = options.reference;
    identify(*program);

    const std::size_t first_line = program->glsl.find('\n') + 1;
    const std::string preamble =
        cat("#extension ", kInt64Extension, " : require\n", program->glsl.substr(0, first_line));
    const std::vector<std::string> zeros(parameters.size(), cat(glsl_type(argument, false), "(0)"));
    const std::string rest = cat(program->glsl.substr(first_line), " void main() { ", program->symbol, "(",
                                 absl::StrJoin(zeros, ", "), "); }");
    const Spirv spirv =
        compile_for(runtime, options.name, cat("#version 450\n", preamble, "#line 1\n", rest), "");
    return {std::move(program), reflect(options.name, spirv::Module(spirv))};
  }

  std::string expression_;
  std::mutex mutex_;
  std::map<DType, CheckedProgram> programs_;
};

}  // namespace detail

CustomFunction::CustomFunction(const std::vector<std::string>& parameters, std::string_view expression,
                               const CustomFunctionOptions& options)
    : definition_(std::make_shared<detail::FunctionDefinition>(parameters, expression, options)) {}

Tensor CustomFunction::apply(std::span<const TensorOrScalar> arguments) const {
  using namespace detail;
  const CustomFunctionOptions& options = definition_->options;
  const char* name = options.name.c_str();
  if (arguments.size() != definition_->parameters.size()) {
    fail(ErrorCode::InvalidArgument, name, ": it takes ", definition_->parameters.size(), " arguments, not ",
         arguments.size());
  }
  Runtime* runtime = nullptr;
  Shape shape;
  std::vector<DType> dtypes;
  for (const TensorOrScalar x : arguments) {
    const Value* value = value_of(name, x);
    if (value == nullptr) continue;
    runtime = value->runtime;
    shape = broadcast_shapes(name, shape, value->shape);
    dtypes.push_back(value->dtype);
  }
  if (runtime == nullptr)
    fail(ErrorCode::InvalidArgument, name, ": all its arguments are scalars; make one a tensor with asarray");

  DType dtype = options.argument_dtype ? *options.argument_dtype : promote(name, dtypes);
  for (const TensorOrScalar x : arguments) {
    if (options.argument_dtype || ScalarAccess::is_tensor(x)) continue;
    if (const Scalar scalar = ScalarAccess::scalar(x); !adopts(scalar, dtype)) dtype = default_type(scalar);
  }
  stored_type(name, *runtime, dtype, {});
  const ValueType result = stored_type(name, *runtime, options.result_dtype.value_or(dtype), shape);
  const CheckedProgram& checked = definition_->program_for(*runtime, dtype, result.dtype);
  checked.check_runs_on(*runtime);
  if (result.size == 0) return fill(name, *runtime, shape, false, result.dtype);

  const auto& id = checked.program->id;
  CustomCall call{
      .program = checked.program, .op = Op::Function, .attributes = {id[0], id[1]}, .outputs = {result}};
  std::vector<Tensor> converted;
  for (const TensorOrScalar x : arguments) {
    if (const Tensor* tensor = ScalarAccess::tensor(x)) {
      call.arguments.push_back(
          {{.value = &Access::value(name, converted.emplace_back(cast(name, *tensor, dtype)))}});
    } else {
      call.arguments.push_back({encode(name, ScalarAccess::scalar(x), dtype)});
    }
  }
  return record(name, *runtime, call)[0];
}

}  // namespace vkfuse
