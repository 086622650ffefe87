#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "boostbin/exchange.hpp"
#include "exchange/code_table.hpp"
#include "exchange/formats.hpp"
#include "exchange/frame_categories.hpp"
#include "exchange/limits.hpp"
#include "model/model_file.hpp"
#include "runtime/log.hpp"
#include "storage/output_file.hpp"
#include "storage/whole_file.hpp"
#include "text/cells.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

/// Without a byte-order mark or leading blanks.
std::string_view text_proper(std::string_view text) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  return text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
}

using FormatReader = ForeignModel (*)(std::string_view);

FormatReader reader_for(std::string_view start) {
  if (start.starts_with("tree\n") || start.starts_with("tree\r")) return read_lightgbm;
  if (start.starts_with("binf")) {
    throw DataError("this is the binary format of XGBoost before 2.1",
                    "load it in XGBoost, and save it under a name that ends in .json");
  }
  if (start.starts_with('{') || start.starts_with('[')) return read_xgboost;
  throw DataError("this is neither XGBoost's JSON or UBJSON nor LightGBM's text",
                  "give the uncompressed file that save_model wrote, not a pickle or a dump");
}

/// `look` sees the first bytes, so that a large file of another kind is refused at once.
std::string read_imported(const std::string& path, auto&& look) {
  WholeFile file(path);
  std::string text;
  file.read_up_to(4096, text);
  within(path, [&] { look(text_proper(text)); });
  file.read_up_to(max_imported_bytes + 1, text);
  if (text.size() > max_imported_bytes) {
    throw DataError(fmt::format("{}: the file is larger than the limit of {} GiB", path,
                                max_imported_bytes >> 30));
  }
  return text.erase(0, text.size() - text_proper(text).size());
}

ForeignModel read_foreign(const Import& request) {
  FormatReader reader = nullptr;
  const std::string text =
      read_imported(request.file, [&](std::string_view start) { reader = reader_for(start); });
  ForeignModel foreign = within(request.file, [&] { return reader(text); });
  foreign.model.schema.missing = *CellParameters().missing;
  if (!foreign.code_table.empty()) {
    within(request.file, [&] { apply_code_table(foreign.code_table, foreign); });
  }
  if (!request.codes.empty()) {
    const std::string table = read_imported(request.codes, [](std::string_view start) {
      if (!start.starts_with('{')) throw DataError("a code table is a JSON object");
    });
    within(request.codes, [&] { apply_code_table(table, foreign); });
  }
  return foreign;
}

void check_name_count(std::string_view flag, const Names& names, size_t wanted) {
  if (names.size() != wanted || std::set(names.begin(), names.end()).size() != wanted) {
    throw UsageError(fmt::format("{}: the model needs {} different names", flag, wanted));
  }
}

void name_classes(const Names& given, Model& model) {
  size_t count = model.task().kind == TaskKind::binary ? 2 : 0;
  if (model.task().kind == TaskKind::multiclass) count = model.outputs();
  Names& classes = model.schema.classes;
  if (!given.empty()) {
    check_name_count("--classes", given, count);
    classes = given;
  } else if (classes.empty()) {
    while (classes.size() < count) classes.push_back(std::to_string(classes.size()));
  } else if (std::set(classes.begin(), classes.end()).size() != count || classes.size() != count) {
    throw DataError(fmt::format("the code table needs {} different classes", count));
  }
}

/// The files do not name these columns, which only `eval` and further training read.
void name_roles(const Import& request, Model& model) {
  const std::vector<Column>& columns = model.schema.columns;
  const auto is_feature = [&](const std::string& name) {
    return std::ranges::count(columns, name, &Column::name) > 0;
  };
  const auto name = [&](std::string& role, const std::string& given, const char* usual) {
    if (!given.empty()) {
      if (is_feature(given)) throw UsageError(fmt::format("column {} is a feature", shown(given)));
      role = given;
    } else if (role.empty() && usual != nullptr) {
      for (role = usual; is_feature(role);) role += '_';
    }
  };
  const bool reads_libsvm = std::ranges::all_of(
      columns, [](const Column& column) { return numbered_name(column.name, 'f').has_value(); });
  Roles& roles = model.schema.roles;
  name(roles.label, request.label, reads_libsvm ? nullptr : "label");
  name(roles.group, request.group, model.task().kind == TaskKind::ranking ? "qid" : nullptr);
  if (model.task().kind == TaskKind::survival) {
    name(roles.event, request.event, reads_libsvm ? nullptr : "event");
  } else if (!request.event.empty()) {
    throw UsageError("--event applies only to a Cox model");
  }
}

}  // namespace

void import_model(const Import& request) {
  if (request.file == "-" && request.codes == "-") {
    throw UsageError("standard input is wanted twice, but can be read only once");
  }
  Names inputs{request.file};
  if (!request.codes.empty()) inputs.push_back(request.codes);
  check_output_path(request.model, inputs);

  ForeignModel foreign = read_foreign(request);
  if (!request.columns.empty()) {
    check_name_count("--columns", request.columns, foreign.columns.size());
    for (size_t index = 0; index < foreign.columns.size(); ++index) {
      foreign.columns[index].name = request.columns[index];
    }
  }
  Model model = within(request.file, [&] {
    match_category_lists(request.categorical, foreign);
    name_classes(request.classes, foreign.model);
    return adopt(std::move(foreign));
  });
  name_roles(request, model);
  save_model(model, request.model);
  log::info("saved {} rounds with the objective {} to {}", model.rounds(), name_of(model.objective),
            request.model);
}

}  // namespace boostbin
