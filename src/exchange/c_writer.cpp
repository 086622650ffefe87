// The C file is a few tables and a fixed traversal of them, which compiles quickly at any size.

#include <fmt/core.h>

#include <utility>

#include "exchange/c_derived.hpp"
#include "exchange/c_file.hpp"
#include "exchange/formats.hpp"
#include "exchange/rewrite.hpp"
#include "exchange/text.hpp"

namespace boostbin {
namespace {

constexpr std::string_view c_interface =
    R"(/* A model exported by boostbin, in C99. Link with -lm, and do not compile with -ffast-math. */

#include <math.h>
#include <stdint.h>
#include <string.h>

/* A row has a $ for each column: a number, a date as days since 1970, a category's code, or
   NAN if it is missing. The lists of names end with a null pointer. */
extern const int @_column_count;
extern const int @_output_count;
extern const char *const @_columns[];
extern const char *const @_classes[];

/* The code of a category, or NAN if training never saw it. */
float @_category(int column, const char *name);

/* Each writes a double for each output. The offset is the row's offset plus the logarithm of its
   exposure, or 0 for a model that has neither. */
)";

constexpr std::string_view c_text_comment =
    R"(/* `texts` has a UTF-8 string for each column, or NULL if it is missing or is not text. For free
   text the row's number is ignored, and a category that is also read as words needs both. */
)";

constexpr std::string_view c_float64_comment = R"(
/* Rows are doubles, because a float cannot tell apart some numbers that this model does. */
)";

constexpr std::string_view c_structures = R"(
/* A leaf has left == 0. A split has either a threshold, or set_size words of bits that list the
   categories that go left. Its right child is left + 1. */
struct @_node {
  uint32_t left, feature, missing_goes_left, set_start, set_size;
  double value;
};

/* A target encoding of one or two categorical columns, found by a key made of their codes. */
struct @_lookup {
  uint32_t column_count, columns[2], start, end;
  float fallback;
};
)";

constexpr std::string_view c_functions = R"(
float @_category(int column, const char *name) {
  uint32_t first, low, high;
  if (column < 0 || column >= @_column_count || !name) return NAN;
  first = low = @_category_starts[column];
  high = @_category_starts[column + 1];
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    const int order = strcmp(@_categories[middle], name);
    if (order == 0) return (float)(middle - first);
    if (order < 0) low = middle + 1; else high = middle;
  }
  return NAN;
}

/* 0 for a missing or unknown code, and otherwise the code plus 1. */
static uint32_t @_digit(const float *row, uint32_t column) {
  const uint32_t count = @_category_starts[column + 1] - @_category_starts[column];
  return row[column] >= 0 && row[column] < (float)count ? (uint32_t)row[column] + 1 : 0;
}

static float @_look_up(const struct @_lookup *lookup, const float *row) {
  uint32_t index, low = lookup->start, high = lookup->end;
  uint64_t key = 0;
  for (index = 0; index < lookup->column_count; ++index) {
    key = key << 32 | @_digit(row, lookup->columns[index]);
  }
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (@_keys[middle] == key) return @_values[middle];
    if (@_keys[middle] < key) low = middle + 1; else high = middle;
  }
  return lookup->fallback;
}

static int @_goes_left(const struct @_node *node, const float *row, const float *looked_up) {
)";

constexpr std::string_view c_split =
    R"(  const float cell = node->feature < columns ? row[node->feature] : looked_up[node->feature - columns];
  if (node->set_size > 0) {
    const uint32_t code = @_digit(row, node->feature) - 1;
    return code / 32 < node->set_size && (@_sets[node->set_start + code / 32] >> code % 32 & 1);
  }
  return isnan(cell) ? node->missing_goes_left != 0 : cell <= (float)node->value;
}

)";

constexpr std::string_view c_trees = R"(  float looked_up[@_lookup_count + 1] = {0};
  int index;
  for (index = 0; index < @_lookup_count; ++index) {
    looked_up[index] = @_look_up(&@_lookups[index], row);
  }
  for (index = 0; index < @_output_count; ++index) outputs[index] = @_intercepts[index] + offset;
  for (index = 0; index < @_tree_count; ++index) {
    const struct @_node *const root = &@_nodes[@_roots[index]], *node = root;
    while (node->left) node = root + node->left + !@_goes_left(node, row, looked_up);
    outputs[index % @_output_count] += node->value;
  }
}
)";

constexpr std::string_view c_softmax = R"(  double largest = outputs[0], sum = 0;
  for (int index = 0; index < @_output_count; ++index) largest = fmax(largest, outputs[index]);
  for (int index = 0; index < @_output_count; ++index) sum += outputs[index] = exp(outputs[index] - largest);
  for (int index = 0; index < @_output_count; ++index) outputs[index] /= sum;
)";

constexpr std::string_view c_sort = R"(  for (int next = 1; next < @_output_count; ++next) {
    const double value = outputs[next];
    int index = next;
    for (; index > 0 && outputs[index - 1] > value; --index) outputs[index] = outputs[index - 1];
    outputs[index] = value;
  }
)";

std::string_view c_link(const Model& model) {
  switch (model.task().link) {
    case Link::identity:
      break;
    case Link::log:
      return "  *outputs = exp(*outputs);\n";
    case Link::logit:
      return "  *outputs = 1 / (1 + exp(-*outputs));\n";
    case Link::softmax:
      return c_softmax;
    case Link::sorted:
      if (model.outputs() > 1) return c_sort;
  }
  return "";
}

void add_c_names(const ExportedModel& model, CFile& file) {
  const Schema& schema = model.schema;
  Names columns;
  Names categories;
  Names starts{"0"};
  for (const uint32_t index : model.given) {
    const Column& column = schema.columns[index];
    columns.push_back(c_string(column.name));
    for (const std::string& name : column.categories) categories.push_back(c_string(name));
    starts.push_back(std::to_string(categories.size()));
  }
  Names classes;
  for (const std::string& name : schema.classes) classes.push_back(c_string(name));
  file.add_array("const char *const @_columns", columns);
  file.add_array("const char *const @_classes", classes);
  file.add_array("static const char *const @_categories", categories, R"("")");
  file.add_array("static const uint32_t @_category_starts", starts);
}

void add_c_lookups(const Model& model, CFile& file) {
  Names lookups;
  Names keys;
  Names values;
  for (const LookupFeature& lookup : model.lookups) {
    lookups.push_back(fmt::format("{{{}, {{{}}}, {}, {}, {}}}", lookup.columns.size(),
                                  listed(lookup.columns, ", "), keys.size(),
                                  keys.size() + lookup.keys.size(), c_float(lookup.fallback)));
    for (const uint64_t key : lookup.keys) keys.push_back(fmt::format("{:#x}", key));
    for (const float value : lookup.values) values.push_back(c_float(value));
  }
  file.add_array("static const struct @_lookup @_lookups", lookups, "{0, {0}, 0, 0, 0}");
  file.add_array("static const uint64_t @_keys", keys);
  file.add_array("static const float @_values", values);
}

void add_c_trees(const Model& model, CFile& file) {
  Names roots;
  Names nodes;
  Names sets;
  for (const Tree& tree : model.trees) {
    roots.push_back(std::to_string(nodes.size()));
    for (const Node& node : tree) {
      const auto words = node.categories.words();
      nodes.push_back(
          fmt::format("{{{}, {}, {:d}, {}, {}, {}}}", node.left, node.feature,
                      node.missing_goes_left, words.empty() ? 0 : sets.size(), words.size(),
                      node.is_leaf() ? real_text(node.value) : c_float(node.threshold)));
      for (const uint32_t word : words) sets.push_back(fmt::format("{:#x}", word));
    }
  }
  Names intercepts;
  for (const double intercept : model.intercepts) intercepts.push_back(real_text(intercept));
  file.add_array("static const double @_intercepts", intercepts);
  file.add_array("static const uint32_t @_roots", roots);
  file.add_array("static const uint32_t @_sets", sets);
  file.add_array("static const struct @_node @_nodes", nodes, "{0, 0, 0, 0, 0, 0}");
}

std::string c_signature(std::string_view name, bool has_text) {
  return fmt::format("void @_{}{}(const $ *row, {}double offset, double *outputs)", name,
                     has_text ? "_text" : "", has_text ? "const char *const *texts, " : "");
}

void add_c_margins(const ExportedModel& model, bool has_text, CFile& file) {
  const size_t cells = model.schema.columns.size();
  const bool derives = has_text || model.needs_float64() || model.given.size() < cells;
  file.add_code(c_functions);
  file.add_code(fmt::format("  const uint32_t columns = (uint32_t){};\n",
                            derives ? std::to_string(cells) : "@_column_count"));
  file.add_code(c_split);
  const std::string margins = c_signature("margins", has_text);
  file.add_code(derives
                    ? "static void @_add_trees(const float *row, double offset, double *outputs)"
                    : margins);
  file.add_code(" {\n");
  file.add_code(c_trees);
  if (!derives) return;
  add_c_derived(model, file);
  if (has_text) add_c_text(model, file);
  file.add_code(
      fmt::format("\n{} {{\n  float cells[{}];\n  @_derive(row, cells);\n{}"
                  "  @_add_trees(cells, offset, outputs);\n}}\n",
                  margins, cells, has_text ? "  @_read_texts(texts, cells);\n" : ""));
}

}  // namespace

std::string write_c(ExportedModel model, std::string_view prefix) {
  list_categories_against_missing(model);
  const bool has_text = reads_text(model);
  CFile file(prefix, model.needs_float64() ? "double" : "float");
  file.add_code(c_interface);
  if (has_text) file.add_code(c_text_comment);
  file.add_code(c_signature("margins", has_text) + ";\n" + c_signature("predict", has_text) +
                ";\n");
  if (model.needs_float64()) file.add_code(c_float64_comment);
  file.add_code(c_structures);
  file.add_code(
      fmt::format("\nconst int @_column_count = {};\nconst int @_output_count = {};\n"
                  "enum {{ @_tree_count = {}, @_lookup_count = {} }};\n",
                  model.given.size(), model.outputs(), model.trees.size(), model.lookups.size()));
  add_c_names(model, file);
  add_c_lookups(model, file);
  add_c_trees(model, file);
  add_c_margins(model, has_text, file);
  file.add_code(fmt::format("\n{} {{\n  @_margins{}, offset, outputs);\n",
                            c_signature("predict", has_text),
                            has_text ? "_text(row, texts" : "(row"));
  file.add_code(c_link(model));
  file.add_code("}\n");
  return std::move(file).finish();
}

}  // namespace boostbin
