boostbin_test(model
  SOURCES link_test.cpp model_file_test.cpp predictor_test.cpp random_model.cpp
  USES boostbin_model)
