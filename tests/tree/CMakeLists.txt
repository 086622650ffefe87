boostbin_test(tree SOURCES grower_test.cpp precision_test.cpp tree_plan_test.cpp
  USES boostbin_cpu test_oracles)
