#pragma once

// The C API with owning handles, and a small table of numbers to use it on.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "boostbin/boostbin.h"
#include "support/command.hpp"

namespace boostbin::test {

using SettingsHandle = std::shared_ptr<boostbin_settings>;
using TableHandle = std::shared_ptr<boostbin_table>;
using ModelHandle = std::shared_ptr<boostbin_model>;
using Flags = std::vector<std::pair<std::string, std::string>>;

inline void must(boostbin_status status) {
  if (status != BOOSTBIN_OK) throw std::runtime_error(boostbin_error_message());
}

MATCHER_P2(fails_with, status, words, "") {
  const std::string text = fmt::format("{}; {}", boostbin_error_message(), boostbin_error_remedy());
  *result_listener << text;
  return arg == status && text.find(words) != std::string::npos;
}

inline SettingsHandle settings_of(const Flags& flags) {
  boostbin_settings* settings = nullptr;
  must(boostbin_settings_new(&settings));
  SettingsHandle handle(settings, boostbin_settings_free);
  for (const auto& [key, value] : flags)
    must(boostbin_settings_set(settings, key.c_str(), value.c_str()));
  return handle;
}

inline void log_to(const SettingsHandle& settings, boostbin_level least, std::string& text) {
  const auto append = [](void* user, boostbin_level level, const char* line) {
    *static_cast<std::string*>(user) += fmt::format("{} {}\n", level, line);
  };
  must(boostbin_settings_set_log(settings.get(), least, append, &text));
}

TableHandle table_from(auto make, auto... arguments) {
  boostbin_table* table = nullptr;
  must(make(arguments..., &table));
  return {table, boostbin_table_free};
}

inline void set_numbers(const TableHandle& table, const char* role,
                        const std::vector<double>& values) {
  must(boostbin_table_set_role_numbers(table.get(), role, values.data(), values.size()));
}

inline ModelHandle trained(const TableHandle& data, const SettingsHandle& settings,
                           const TableHandle& valid = {}) {
  boostbin_model* model = nullptr;
  must(boostbin_train(data.get(), valid.get(), settings.get(), &model));
  return {model, boostbin_model_free};
}

inline std::string bytes_of(const ModelHandle& model) {
  const void* bytes = nullptr;
  size_t size = 0;
  must(boostbin_model_bytes(model.get(), &bytes, &size));
  return {static_cast<const char*>(bytes), size};
}

inline std::vector<double> predicted(const ModelHandle& model, const TableHandle& table,
                                     boostbin_kind kind = BOOSTBIN_VALUE,
                                     const SettingsHandle& settings = {}) {
  std::vector<double> output(boostbin_table_rows(table.get()) *
                             boostbin_model_outputs(model.get()));
  must(boostbin_predict(model.get(), table.get(), settings.get(), kind, output.data(),
                        output.size()));
  return output;
}

inline std::vector<double> explained(const ModelHandle& model, const TableHandle& table,
                                     const SettingsHandle& settings = {}) {
  std::vector<double> output(boostbin_table_rows(table.get()) *
                             boostbin_model_outputs(model.get()) *
                             (boostbin_model_columns(model.get()) + 1));
  must(boostbin_explain(model.get(), table.get(), settings.get(), output.data(), output.size()));
  return output;
}

/// The bytes of the model that the program writes to model.bin.
inline std::string program_bytes(const Workspace& folder, const std::string& arguments,
                                 const Flags& flags) {
  std::string line = "train --threads 1 " + arguments;
  for (auto [key, value] : flags) {
    std::ranges::replace(key, '_', '-');
    line += fmt::format(" --{}={}", key, value);
  }
  folder.output_of(line);
  return folder.read("model.bin");
}

/// Row by row. A third of the values are 0, a few are missing, and the labels are 0, 1 and 2.
struct Numbers {
  static constexpr size_t width = 4;

  Numbers(size_t count, unsigned seed) : rows(count) {
    std::mt19937 random(seed);
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < width; ++column) {
        values.push_back(random() % 3 == 0 ? 0 : static_cast<double>(random() % 1000) / 10);
      }
      const double signal = values[row * width] + values[(row * width) + 2];
      labels.push_back(std::floor((signal + static_cast<double>(random() % 40)) / 80));
      weights.push_back(static_cast<double>(1 + (random() % 4)) / 2);
      if (random() % 9 == 0) values.back() = NAN;
    }
  }

  /// With its labels beside it.
  [[nodiscard]] TableHandle table(const char* const* names = nullptr) const {
    TableHandle table = table_from(boostbin_table_from_dense, values.data(), BOOSTBIN_FLOAT64, rows,
                                   width, width * sizeof(double), sizeof(double), names);
    set_numbers(table, "label", labels);
    return table;
  }

  /// The labels follow the values, and then any weights.
  [[nodiscard]] std::string csv(std::string header = "f0,f1,f2,f3,label",
                                bool weighted = false) const {
    for (size_t row = 0; row < rows; ++row) {
      const double* const first = &values[row * width];
      header += fmt::format("\n{},{}", fmt::join(first, first + width, ","), labels[row]);
      if (weighted) header += fmt::format(",{}", weights[row]);
    }
    return header + '\n';
  }

  size_t rows;
  std::vector<double> values;
  std::vector<double> labels;
  std::vector<double> weights;
};

}  // namespace boostbin::test
