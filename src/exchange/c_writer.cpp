// The C file is a few tables and a fixed traversal of them, which compiles quickly at any size.

#include <fmt/core.h>

#include <cmath>

#include "exchange/formats.hpp"
#include "exchange/rewrite.hpp"
#include "exchange/text.hpp"

namespace boostbin {
namespace {

// In these, @ stands for the prefix. No name of the user's ever goes in a comment.

constexpr std::string_view c_interface =
    R"(/* A model exported by boostbin, in C99. Link with -lm, and do not compile with -ffast-math. */

#include <math.h>
#include <stdint.h>
#include <string.h>

/* A row has a float for each column: a number, a date as days since 1970, a category's code, or
   NAN if it is missing. The lists of names end with a null pointer. */
extern const int @_column_count;
extern const int @_output_count;
extern const char *const @_columns[];
extern const char *const @_classes[];

/* The code of a category, or NAN if training never saw it. */
float @_category(int column, const char *name);

/* Each writes a double for each output. The offset is the row's offset plus the logarithm of its
   exposure, or 0 for a model that has neither. */
void @_margins(const float *row, double offset, double *outputs);
void @_predict(const float *row, double offset, double *outputs);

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
  const uint32_t columns = (uint32_t)@_column_count;
  const float cell = node->feature < columns ? row[node->feature] : looked_up[node->feature - columns];
  if (node->set_size > 0) {
    const uint32_t code = @_digit(row, node->feature) - 1;
    return code / 32 < node->set_size && (@_sets[node->set_start + code / 32] >> code % 32 & 1);
  }
  return isnan(cell) ? node->missing_goes_left != 0 : cell <= (float)node->value;
}

void @_margins(const float *row, double offset, double *outputs) {
  float looked_up[@_lookup_count + 1] = {0};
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

void @_predict(const float *row, double offset, double *outputs) {
  @_margins(row, offset, outputs);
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

/// All but the plainest characters are escaped, so no name can end a string or form a trigraph.
std::string c_string(const std::string& text) {
  std::string literal = "\"";
  for (const uint8_t byte : text) {
    const bool is_plain = byte >= ' ' && byte <= '~' &&
                          std::string_view(R"("\?/)").find(byte) == std::string_view::npos;
    literal += is_plain ? std::string(1, byte) : fmt::format("\\{:03o}", byte);
  }
  return literal + '"';
}

std::string c_float(float number) {
  if (std::isnan(number)) return "NAN";
  if (std::isinf(number)) return number < 0 ? "-INFINITY" : "INFINITY";
  return real_text(number) + 'f';
}

class CFile {
 public:
  explicit CFile(std::string_view prefix) : prefix_(prefix) {}

  void add_code(std::string_view code) {
    for (const char letter : code) text_ += letter == '@' ? prefix_ : std::string_view(&letter, 1);
  }

  /// C has no empty array, so every one ends with a `spare` item.
  void add_array(std::string_view declaration, const Names& items, std::string_view spare = "0") {
    constexpr size_t width = 100;
    add_code(fmt::format("\n{}[] = {{", declaration));
    size_t column = width;
    for (const std::string& item : items) {
      column += item.size() + 2;
      if (column > width) {
        text_ += "\n ";
        column = item.size() + 3;
      }
      text_.append(" ").append(item).append(",");
    }
    text_ += fmt::format("\n  {}}};\n", spare);
  }

  std::string finish() && { return std::move(text_); }

 private:
  std::string_view prefix_;
  std::string text_;
};

void add_c_names(const Schema& schema, CFile& file) {
  Names columns;
  Names categories;
  Names starts{"0"};
  for (const Column& column : schema.columns) {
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

}  // namespace

std::string write_c(Model model, std::string_view prefix) {
  list_categories_against_missing(model);
  CFile file(prefix);
  file.add_code(c_interface);
  file.add_code(fmt::format(
      "\nconst int @_column_count = {};\nconst int @_output_count = {};\n"
      "enum {{ @_tree_count = {}, @_lookup_count = {} }};\n",
      model.schema.columns.size(), model.outputs(), model.trees.size(), model.lookups.size()));
  add_c_names(model.schema, file);
  add_c_lookups(model, file);
  add_c_trees(model, file);
  file.add_code(c_functions);
  file.add_code(c_link(model));
  file.add_code("}\n");
  return std::move(file).finish();
}

}  // namespace boostbin
