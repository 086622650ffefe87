boostbin_test(cli
  SOURCES
    usage_test.cpp
  USES test_command)
add_dependencies(cli_test boostbin)
