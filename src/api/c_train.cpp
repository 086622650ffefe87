#include <fmt/core.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "api/c_handles.hpp"
#include "boostbin/error.hpp"
#include "boosting/checkpoint_file.hpp"
#include "config/settings.hpp"
#include "model/model_file.hpp"
#include "read/source.hpp"
#include "read/table.hpp"
#include "runtime/parallel.hpp"
#include "runtime/stage_timer.hpp"
#include "storage/output_file.hpp"
#include "training/open_device.hpp"
#include "training/train.hpp"

namespace boostbin {
namespace {

void check_table_roles(const MemoryTable& table, std::string_view name, const Roles& roles) {
  if (table.sparse && !table.roles.contains("label")) {
    throw UsageError(fmt::format("{}: no label is given", name),
                     "put one beside it with boostbin_table_set_role");
  }
  for_each_role(
      [&](std::string_view key, const std::string& role) {
        if (key == "label" || !role.empty() || !table.roles.contains(key)) return;
        throw UsageError(fmt::format("{}: it has the role {}, but <data> has not", name, key),
                         "give both tables the same roles");
      },
      roles);
}

/// Sets the keys that name the roles beside `data`, and paths that stand for the tables.
GivenTables open_tables(const MemoryTable& data, const MemoryTable* valid, Parameters& parameters) {
  std::optional<Schema> earlier;
  if (const std::string& path = *parameters.boosting.init_model; !path.empty())
    earlier = load_model(path).schema;
  const Roles roles = name_roles(data, earlier ? earlier->roles : Roles{}, parameters.columns);
  const auto open = [&](const MemoryTable& table, const std::string& name, Setting<Names>& paths) {
    check_table_roles(table, name, roles);
    paths = Names{name};
    return open_memory(table, name, roles, earlier ? &*earlier : nullptr);
  };
  GivenTables tables{.data = open(data, "<data>", parameters.data)};
  if (valid != nullptr) tables.valid = open(*valid, "<valid>", parameters.valid);
  return tables;
}

std::string train_to_bytes(const MemoryTable& data, const MemoryTable* valid,
                           Parameters parameters) {
  const GivenTables tables = open_tables(data, valid, parameters);
  validate(parameters);
  if (const std::string& path = *parameters.boosting.checkpoint; !path.empty()) {
    check_output_path(path, {*parameters.boosting.init_model});
    protect_unfinished_checkpoint(parameters);
  }
  const std::unique_ptr<Device> device = open_device(*parameters.machine.device);
  std::string bytes;
  with_threads(*parameters.machine.threads, [&] {
    bytes = encode_model(train_model(parameters, *device, lone_process(), tables).model);
  });
  mark_checkpoint_finished(*parameters.boosting.checkpoint);
  log_stage_times();
  return bytes;
}

}  // namespace
}  // namespace boostbin

boostbin_status boostbin_train(const boostbin_table* data, const boostbin_table* valid,
                               const boostbin_settings* settings, boostbin_model** model) {
  return boostbin::make_handle(model, [&] {
    const boostbin::CallScope call(settings);
    return new boostbin_model(
        boostbin::train_to_bytes(*boostbin::required(data, "data"), valid, call.parameters()),
        "the trained model");
  });
}
