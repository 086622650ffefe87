boostbin_test(model
  SOURCES explainer_test.cpp link_test.cpp model_file_test.cpp predictor_test.cpp random_model.cpp
  USES boostbin_model)
