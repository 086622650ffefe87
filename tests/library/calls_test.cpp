// What every call promises: errors, logs, cancellation, and leaving the process alone.

#include <csignal>

#include "library/handles.hpp"

namespace boostbin::test {
namespace {

using testing::HasSubstr;

boostbin_status training_status(const TableHandle& data, const SettingsHandle& settings,
                                const TableHandle& valid = {}) {
  boostbin_model* model = nullptr;
  const boostbin_status status = boostbin_train(data.get(), valid.get(), settings.get(), &model);
  EXPECT_EQ(model != nullptr, status == BOOSTBIN_OK);
  boostbin_model_free(model);
  return status;
}

TEST(Settings, ARefusedKeyChangesNothing) {
  const Numbers numbers(100, 1);
  const SettingsHandle settings = settings_of({{"rounds", "9"}, {"n_estimators", "2"}});
  const auto set = [&](const char* key, const char* value) {
    return boostbin_settings_set(settings.get(), key, value);
  };
  EXPECT_THAT(set("max_dept", "3"), fails_with(BOOSTBIN_USAGE_ERROR, "did you mean 'max_depth'?"));
  EXPECT_THAT(set("rounds", "many"), fails_with(BOOSTBIN_USAGE_ERROR, "many"));
  EXPECT_THAT(set("memory_limit", "1G"),
              fails_with(BOOSTBIN_USAGE_ERROR, "train with the program"));
  EXPECT_THAT(set("data", "t.csv"), fails_with(BOOSTBIN_USAGE_ERROR, "takes handles"));
  EXPECT_THAT(set(nullptr, "1"), fails_with(BOOSTBIN_USAGE_ERROR, "key is NULL"));
  EXPECT_EQ(boostbin_model_rounds(trained(numbers.table(), settings).get()), 2);
}

TEST(Errors, NameThePlaceAndTheRemedy) {
  Numbers numbers(100, 2);
  const TableHandle table = numbers.table();
  const SettingsHandle settings = settings_of({{"rounds", "1"}});
  EXPECT_THAT(training_status({}, settings), fails_with(BOOSTBIN_USAGE_ERROR, "data is NULL"));
  EXPECT_THAT(training_status(table, settings_of({{"weight", "w"}})),
              fails_with(BOOSTBIN_USAGE_ERROR, "<data>: there is no column 'w'"));
  EXPECT_THAT(boostbin_table_set_role(table.get(), "labels", table.get()),
              fails_with(BOOSTBIN_USAGE_ERROR, "'labels' is not a role"));
  EXPECT_THAT(boostbin_table_set_role_numbers(table.get(), "weight", numbers.weights.data(), 99),
              fails_with(BOOSTBIN_USAGE_ERROR, "99 rows, but the table has 100 rows"));
  const TableHandle weighted = numbers.table();
  set_numbers(weighted, "weight", numbers.weights);
  EXPECT_THAT(training_status(table, settings, weighted),
              fails_with(BOOSTBIN_USAGE_ERROR, "<valid>: it has the role weight"));
  numbers.labels[41] = NAN;
  EXPECT_THAT(training_status(table, settings),
              fails_with(BOOSTBIN_DATA_ERROR,
                         "<data>: row 42: column 'label': the label is missing; fill it in"));
  boostbin_table* made = table.get();
  EXPECT_THAT(boostbin_table_from_dense(numbers.values.data(), 9, 1, 1, 8, 8, nullptr, &made),
              fails_with(BOOSTBIN_USAGE_ERROR, "type is not one of its constants"));
  EXPECT_EQ(made, nullptr);
}

TEST(Errors, ScoringChecksItsOutputAndItsRoles) {
  const Numbers numbers(100, 3);
  const TableHandle table = numbers.table();
  const ModelHandle model =
      trained(table, settings_of({{"rounds", "1"}, {"objective", "squared"}}));
  std::vector<double> output(499);
  EXPECT_THAT(
      boostbin_predict(model.get(), table.get(), nullptr, BOOSTBIN_VALUE, output.data(), 99),
      fails_with(BOOSTBIN_USAGE_ERROR, "holds 99 values"));
  EXPECT_THAT(boostbin_explain(model.get(), table.get(), nullptr, output.data(), 499),
              fails_with(BOOSTBIN_USAGE_ERROR, "needs 5 for each of 100 rows"));
  const TableHandle empty =
      table_from(boostbin_table_from_dense, nullptr, BOOSTBIN_FLOAT64, 0, 4, 32, 8, nullptr);
  EXPECT_EQ(boostbin_predict(model.get(), empty.get(), nullptr, BOOSTBIN_VALUE, nullptr, 0),
            BOOSTBIN_OK);
  set_numbers(table, "offset", numbers.weights);
  EXPECT_THAT(
      boostbin_predict(model.get(), table.get(), nullptr, BOOSTBIN_VALUE, output.data(), 100),
      fails_with(BOOSTBIN_USAGE_ERROR, "trained without"));
}

TEST(Scoring, TakesTheKeysThatSayWhatACellMeans) {
  Numbers numbers(200, 4);
  const TableHandle table = numbers.table();
  const ModelHandle model = trained(table, settings_of({{"rounds", "3"}}));
  const std::vector<double> plain = predicted(model, table);
  const std::vector<double> zeros_missing =
      predicted(model, table, BOOSTBIN_VALUE, settings_of({{"missing", "0"}}));
  std::ranges::replace(numbers.values, 0, NAN);
  EXPECT_EQ(zeros_missing, predicted(model, table));
  EXPECT_NE(zeros_missing, plain);
}

TEST(Model, KeepsItsFactsThroughBytes) {
  const Numbers numbers(100, 5);
  const std::string bytes = bytes_of(
      trained(numbers.table(), settings_of({{"rounds", "2"}, {"objective", "multiclass"}})));
  boostbin_model* model = nullptr;
  EXPECT_THAT(boostbin_model_from_bytes(bytes.data(), bytes.size() - 1, &model),
              fails_with(BOOSTBIN_DATA_ERROR, "<bytes>"));
  EXPECT_THAT(boostbin_model_load("absent.bin", &model),
              fails_with(BOOSTBIN_DATA_ERROR, "absent.bin"));
  EXPECT_EQ(boostbin_model_outputs(model), 0);
  must(boostbin_model_from_bytes(bytes.data(), bytes.size(), &model));
  const ModelHandle owner(model, boostbin_model_free);
  EXPECT_EQ(boostbin_model_outputs(model), 3);
  EXPECT_EQ(boostbin_model_rounds(model), 2);
  EXPECT_EQ(boostbin_model_classes(model), 3);
  EXPECT_STREQ(boostbin_model_class_name(model, 2), "2");
  EXPECT_EQ(boostbin_model_columns(model), 4);
  EXPECT_STREQ(boostbin_model_column_name(model, 3), "f3");
  EXPECT_EQ(boostbin_model_column_name(model, 4), nullptr);
  EXPECT_STREQ(boostbin_model_objective(model), "multiclass");
  EXPECT_THAT(boostbin_model_settings(model), HasSubstr("rounds = 2"));
}

TEST(Log, GoesToTheCallbackAlone) {
  Numbers numbers(100, 6);
  numbers.labels[0] = NAN;
  const SettingsHandle settings = settings_of({{"rounds", "2"}, {"bad_rows", "skip"}});
  std::string text;
  testing::internal::CaptureStderr();
  log_to(settings, BOOSTBIN_LOG_INFO, text);
  trained(numbers.table(), settings);
  EXPECT_THAT(text, HasSubstr("1 data: 99 rows"));
  text.clear();
  log_to(settings, BOOSTBIN_LOG_WARNING, text);
  trained(numbers.table(), settings);
  EXPECT_EQ(text, "2 skipped 1 bad row\n");
  must(boostbin_settings_set_log(settings.get(), BOOSTBIN_LOG_WARNING, nullptr, nullptr));
  trained(numbers.table(), settings);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "warning: skipped 1 bad row\n");
}

/// Says to stop only once, when it has been asked `*user` times.
int count_down(void* user) { return --*static_cast<int*>(user) == 0 ? 1 : 0; }

TEST(Cancel, EndsTrainingWhereverItIsAsked) {
  const Numbers numbers(60, 7);
  for (const Flags& flags : {Flags{{"rounds", "1000000"}, {"threads", "2"}}, Flags{}}) {
    const SettingsHandle settings = settings_of(flags);
    for (const int asked : {1, 2, 3, 20}) {
      int left = asked;
      must(boostbin_settings_set_cancel(settings.get(), count_down, &left));
      EXPECT_EQ(training_status(numbers.table(), settings), BOOSTBIN_CANCELLED);
      EXPECT_EQ(left, 0);
    }
  }
  EXPECT_EQ(training_status(numbers.table(), settings_of({{"rounds", "1"}})), BOOSTBIN_OK);
}

TEST(Cancel, LeavesACheckpointThatMustBeResumed) {
  const Workspace folder;
  const Numbers numbers(60, 11);
  Flags flags{{"rounds", "40"}, {"objective", "squared"}};
  const std::string unbroken = bytes_of(trained(numbers.table(), settings_of(flags)));
  flags.emplace_back("checkpoint", folder.path("run.checkpoint"));
  const SettingsHandle settings = settings_of(flags);
  int left = 20;
  must(boostbin_settings_set_cancel(settings.get(), count_down, &left));
  EXPECT_EQ(training_status(numbers.table(), settings), BOOSTBIN_CANCELLED);
  EXPECT_THAT(training_status(numbers.table(), settings),
              fails_with(BOOSTBIN_USAGE_ERROR, "did not finish"));
  must(boostbin_settings_set(settings.get(), "resume", "true"));
  EXPECT_EQ(bytes_of(trained(numbers.table(), settings)), unbroken);
  EXPECT_EQ(training_status(numbers.table(), settings_of(flags)), BOOSTBIN_OK);
}

TEST(Cancel, EndsScoringBetweenBlocks) {
  const Numbers few(60, 8);
  const Numbers many(9000, 9);
  const SettingsHandle settings =
      settings_of({{"rounds", "1"}, {"objective", "squared"}, {"threads", "1"}});
  const ModelHandle model = trained(few.table(), settings);
  int left = 2;
  must(boostbin_settings_set_cancel(settings.get(), count_down, &left));
  std::vector<double> output(many.rows, -9);
  EXPECT_EQ(boostbin_predict(model.get(), many.table().get(), settings.get(), BOOSTBIN_VALUE,
                             output.data(), output.size()),
            BOOSTBIN_CANCELLED);
  EXPECT_NE(output.front(), -9);
  EXPECT_EQ(output.back(), -9);
}

std::vector<sighandler_t> signal_handlers() {
  std::vector<sighandler_t> handlers;
  for (int signal = 1; signal <= SIGSYS; ++signal) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    handlers.push_back(action.sa_handler);
  }
  return handlers;
}

TEST(Process, KeepsItsSignalHandlersThroughout) {
  const Workspace folder;
  const Numbers numbers(100, 10);
  std::vector<sighandler_t> before = signal_handlers();
  const SettingsHandle settings = settings_of(
      {{"rounds", "3"}, {"threads", "2"}, {"checkpoint", folder.path("run.checkpoint")}});
  const auto differ = [](void* user) {
    return signal_handlers() != *static_cast<std::vector<sighandler_t>*>(user) ? 1 : 0;
  };
  must(boostbin_settings_set_cancel(settings.get(), differ, &before));
  const ModelHandle model = trained(numbers.table(), settings);
  predicted(model, numbers.table(), BOOSTBIN_VALUE, settings);
  must(boostbin_model_save(model.get(), folder.path("model.bin").c_str()));
  EXPECT_EQ(signal_handlers(), before);
}

}  // namespace
}  // namespace boostbin::test
