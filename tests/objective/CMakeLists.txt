boostbin_test(objective
  SOURCES class_weights_test.cpp objective_test.cpp ranking_test.cpp row_order_test.cpp
  USES boostbin_objective)
