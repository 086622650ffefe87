boostbin_test(config SOURCES config_test.cpp USES boostbin_config test_command)
