boostbin_library(model
  SOURCES container.cpp explainer.cpp facts.cpp flat_forest.cpp importance.cpp mean_margins.cpp
    model_file.cpp predictor.cpp quadrature.cpp shap_kernel.cpp shap_tree.cpp sweep.cpp
    sweep_kernel.cpp tile.cpp
  USES boostbin_base hwy::hwy PkgConfig::xxhash)
set_source_files_properties(shap_kernel.cpp sweep_kernel.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
