#include "read/digest.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <deque>
#include <functional>

#include "boostbin/error.hpp"
#include "config/parameter_reader.hpp"
#include "support/reading.hpp"

namespace boostbin::test {
namespace {

std::string value_text(double value, const Names& names) {
  if (value == missing_cell) return "_";
  return names.empty() ? fmt::format("{}", static_cast<float>(value))
                       : '[' + names.at(static_cast<size_t>(value)) + ']';
}

std::string table_text(const Schema& schema, const PlainTable& table) {
  std::string text;
  for (const Column& column : schema.columns) text += column.name + ' ';
  if (!table.labels.empty()) text += schema.roles.label + ' ';
  for (size_t row = 0; row < table.rows.size(); ++row) {
    text += "| ";
    for (size_t column = 0; column < schema.columns.size(); ++column) {
      text += value_text(table.rows[row][column], schema.columns[column].categories) + ' ';
    }
    if (!table.labels.empty()) text += value_text(table.labels[row], schema.classes) + ' ';
    if (!table.weights.empty()) text += fmt::format("weight={} ", table.weights[row]);
    if (!table.groups.empty()) text += fmt::format("group={} ", table.groups[row]);
  }
  text.pop_back();
  return text;
}

Parameters parameters_of(const std::string& config) {
  ParameterReader reader;
  reader.read_text(config, "config");
  Parameters parameters = reader.parameters();
  parameters.columns.label.suggest("y");
  if (!parameters.columns.derive.given()) parameters.columns.derive = Names{"none"};
  return parameters;
}

Digest digest_of(const std::function<std::string()>& read) {
  Digest digest;
  testing::internal::CaptureStderr();
  try {
    digest.table = read();
  } catch (const Error& error) {
    digest.table =
        fmt::format("refused {}: {} / {}", error.exit_status(), error.what(), error.remedy());
  } catch (const std::logic_error& error) {
    ADD_FAILURE() << error.what();
  }
  digest.log = testing::internal::GetCapturedStderr();
  return digest;
}

}  // namespace

Digest digest_of_training(const Names& files, const std::string& config) {
  std::deque<MemoryFile> held;
  Names paths;
  for (const std::string& text : files) paths.push_back(held.emplace_back(text).path());
  return digest_of([&] {
    const Trained trained = read_for_training(paths, parameters_of(config));
    return table_text(trained.survey.schema, trained.table);
  });
}

Digest digest_of_scoring(const std::string& training, const std::string& text,
                         const std::string& config, bool labelled) {
  const Parameters parameters = parameters_of(config);
  Survey survey;
  digest_of([&] {
    survey = read_for_training({MemoryFile(training).path()}, parameters).survey;
    return "";
  });
  const StreamOptions options{
      .dialect = parameters.dialect, .labelled = labelled, .objective = survey.objective};
  return digest_of([&] {
    return table_text(survey.schema,
                      read_as_stream({MemoryFile(text).path()}, survey.schema, options));
  });
}

}  // namespace boostbin::test
