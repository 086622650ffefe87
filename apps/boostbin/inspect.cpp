#include "boostbin/inspect.hpp"

#include <memory>

#include "boostbin/error.hpp"
#include "options.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

struct InspectRequest {
  std::string model;
  std::string output = "-";
  std::optional<size_t> tree;
  bool json = false;
  bool dot = false;
};

void run_inspect(const InspectRequest& request) {
  if (request.json && request.dot) throw UsageError("--json and --dot exclude each other");
  check_output_path(request.output, {request.model});
  Notation notation = Notation::text;
  if (request.json) notation = Notation::json;
  if (request.dot) notation = Notation::dot;
  write_file(request.output, request.tree ? describe_tree(request.model, *request.tree, notation)
                                          : describe_model(request.model, notation));
}

}  // namespace

Command inspect_command() {
  const auto request = std::make_shared<InspectRequest>();
  return {.name = "inspect",
          .summary = "Show a model's schema, settings and importances, or one of its trees.",
          .examples =
              "  boostbin inspect model.bin\n"
              "  boostbin inspect model.bin --tree 0 --dot | dot -Tsvg > tree.svg\n",
          .options = {model_argument(request->model),
                      count_option("--tree", "Show this tree, counted from 0.", request->tree),
                      switch_option("--dot", "Write the tree for Graphviz.", request->dot),
                      switch_option("--json", "Write JSON.", request->json),
                      output_option(request->output)},
          .run = [request] { run_inspect(*request); }};
}

}  // namespace boostbin
