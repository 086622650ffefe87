#include "exchange/formats.hpp"

namespace boostbin {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real writer changes its copy.
std::string write_onnx(ExportedModel /*model*/) {
  throw UsageError("this boostbin was built without ONNX",
                   "install libonnx-dev, libprotobuf-dev and protobuf-compiler, and build again");
}

}  // namespace boostbin
