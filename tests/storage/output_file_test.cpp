#include "storage/output_file.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "support/command.hpp"

namespace boostbin {
namespace {

using testing::ElementsAre;

TEST(OutputFile, ChangesNothingUntilItIsCommitted) {
  const Workspace folder;
  folder.write("out", "old");
  OutputFile(folder.path("out")).write("abandoned");
  EXPECT_THAT(folder.files(), ElementsAre("out"));

  OutputFile file(folder.path("out"));
  file.write("new");
  EXPECT_EQ(folder.read("out"), "old");
  file.commit();
  EXPECT_EQ(folder.read("out"), "new");
  EXPECT_THAT(folder.files(), ElementsAre("out"));
}

TEST(OutputFile, KeepsLinksAndPermissions) {
  namespace fs = std::filesystem;
  const Workspace folder;
  folder.write("real/private", "old");
  fs::permissions(folder.path("real/private"), fs::perms{0600});
  fs::create_symlink("real/private", folder.path("link"));
  fs::create_symlink("real/absent", folder.path("dangling"));
  write_file(folder.path("link"), "one");
  write_file(folder.path("dangling"), "two");
  EXPECT_EQ(folder.read("real/private"), "one");
  EXPECT_EQ(folder.read("real/absent"), "two");
  EXPECT_EQ(fs::status(folder.path("real/private")).permissions(), fs::perms{0600});
}

TEST(OutputFile, IsRefusedEarlyIfItIsAnInputUnderAnyName) {
  const Workspace folder;
  folder.write("in", "data");
  std::filesystem::create_symlink("in", folder.path("soft"));
  std::filesystem::create_hard_link(folder.path("in"), folder.path("hard"));
  for (const char* name : {"in", "./in", "soft", "hard"}) {
    EXPECT_THROW(check_output_path(folder.path(name), {folder.path("in")}), UsageError) << name;
  }
  EXPECT_THROW(check_output_path(folder.path("new"), {folder.path("./new")}), UsageError);
  EXPECT_NO_THROW(check_output_path(folder.path("new"), {folder.path("in"), folder.path("gone")}));
}

TEST(OutputFile, IsRefusedEarlyIfItCannotBeWritten) {
  const Workspace folder;
  folder.write("file", "");
  std::filesystem::create_symlink("loop", folder.path("loop"));
  for (const char* name : {"", "absent/out", "file/out", "loop"}) {
    EXPECT_THROW(check_output_path(folder.path(name), {}), DataError) << name;
  }
}

TEST(InterruptDeathTest, RemovesTemporaryFilesAndEndsAtOnce) {
  const Workspace folder;
  const auto interrupt = [&](int signal) {
    install_signal_handlers();
    const TemporaryPath temporary(folder.path("temporary"));
    folder.write("temporary", "half");
    std::raise(signal);
  };
  EXPECT_EXIT(interrupt(SIGINT), testing::ExitedWithCode(130), "");
  EXPECT_EXIT(interrupt(SIGTERM), testing::ExitedWithCode(143), "");
  EXPECT_THAT(folder.files(), ElementsAre());
}

TEST(InterruptDeathTest, WaitsForTheLoopThatDeferredItUnlessRepeated) {
  const auto interrupt = [](int times) {
    install_signal_handlers();
    const DeferredInterrupts deferred;
    throw_if_interrupted();
    for (int time = 0; time < times; ++time) std::raise(SIGTERM);
    try {
      throw_if_interrupted();
    } catch (const Error& error) {
      std::_Exit(error.exit_status() - 100);
    }
  };
  EXPECT_EXIT(interrupt(1), testing::ExitedWithCode(43), "");
  EXPECT_EXIT(interrupt(2), testing::ExitedWithCode(143), "");
}

}  // namespace
}  // namespace boostbin
