// Calls that run at once in one process. `scripts/test --threads` runs these under ThreadSanitizer.

#include <array>
#include <future>
#include <latch>

#include "boostbin/train.hpp"
#include "library/handles.hpp"

namespace boostbin::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The results of `job(0)` and `job(1)`, which start together.
auto at_once(const auto& job) {
  std::latch start(2);
  const auto run = [&](size_t index) {
    start.arrive_and_wait();
    return job(index);
  };
  auto other = std::async(std::launch::async, run, 1);
  return std::array{run(0), other.get()};
}

TEST(Threads, TwoTrainingsKeepTheirOwnBytesAndLogs) {
  const std::array numbers{Numbers(9000, 1), Numbers(150, 2)};
  // The second is left to choose its settings.
  const std::array flags{Flags{{"threads", "2"},
                               {"rounds", "8"},
                               {"subsample", "0.7"},
                               {"objective", "multiclass"},
                               {"categorical", "f1"}},
                         Flags{{"threads", "2"}, {"objective", "absolute"}}};
  std::array<std::string, 2> logs;
  const auto train_one = [&](size_t index) {
    const SettingsHandle settings = settings_of(flags[index]);
    log_to(settings, BOOSTBIN_LOG_DETAIL, logs[index]);
    return bytes_of(trained(numbers[index].table(), settings));
  };
  const auto bytes = at_once(train_one);
  EXPECT_THAT(logs[0], AllOf(HasSubstr("data: 9000 rows"), Not(HasSubstr("absolute"))));
  EXPECT_THAT(logs[1], AllOf(HasSubstr("data: 150 rows"), Not(HasSubstr("multiclass"))));
  EXPECT_EQ(bytes[0], train_one(0));
  EXPECT_EQ(bytes[1], train_one(1));
}

TEST(Threads, CancellingOneTrainingLeavesTheOtherWithTheSharedTable) {
  const Numbers numbers(300, 3);
  const TableHandle table = numbers.table();
  const auto statuses = at_once([&](size_t index) {
    const SettingsHandle settings = settings_of({{"threads", "2"}, {"rounds", "10"}});
    int left = index == 0 ? 6 : -1;
    const auto count_down = [](void* user) { return --*static_cast<int*>(user) == 0 ? 1 : 0; };
    must(boostbin_settings_set_cancel(settings.get(), count_down, &left));
    boostbin_model* model = nullptr;
    const boostbin_status status = boostbin_train(table.get(), table.get(), settings.get(), &model);
    boostbin_model_free(model);
    return std::pair(status, std::string(boostbin_error_message()));
  });
  EXPECT_EQ(statuses[0].first, BOOSTBIN_CANCELLED);
  EXPECT_EQ(statuses[1], std::pair(int{BOOSTBIN_OK}, std::string()));
}

TEST(Threads, ShareAModel) {
  const Numbers numbers(1100, 4);
  const TableHandle table = numbers.table();
  const SettingsHandle settings =
      settings_of({{"threads", "2"}, {"rounds", "2"}, {"max_depth", "3"}, {"categorical", "f1"}});
  const ModelHandle model = trained(table, settings);
  const auto score = [&](size_t /*index*/) {
    return std::pair(predicted(model, table, BOOSTBIN_VALUE, settings),
                     explained(model, table, settings));
  };
  const auto scores = at_once(score);
  EXPECT_EQ(scores[0], score(0));
  EXPECT_EQ(scores[1], scores[0]);
}

TEST(Threads, TrainOnFilesThroughTheCppFunction) {
  const Workspace folder;
  folder.write("t.csv", Numbers(300, 5).csv());
  const auto bytes = at_once([&](size_t index) {
    Parameters parameters;
    parameters.data = {folder.path("t.csv")};
    parameters.model = folder.path(std::to_string(index));
    parameters.columns.label = "label";
    parameters.boosting.rounds = 3;
    parameters.machine.threads = 2;
    train(parameters);
    return folder.read(std::to_string(index));
  });
  EXPECT_EQ(bytes[0], bytes[1]);
}

}  // namespace
}  // namespace boostbin::test
