#include "runtime/context.hpp"

#include <utility>

namespace boostbin {
namespace {

thread_local const Context* innermost_context = nullptr;

}  // namespace

const Context& context() {
  return innermost_context != nullptr ? *innermost_context : default_context();
}

Context& default_context() {
  static Context standard;
  return standard;
}

ContextScope::ContextScope(const Context& context)
    : outer_(std::exchange(innermost_context, &context)) {}

ContextScope::~ContextScope() { innermost_context = outer_; }

}  // namespace boostbin
