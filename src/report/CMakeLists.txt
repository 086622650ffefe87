boostbin_library(report
  SOURCES axis.cpp chart.cpp dependence.cpp fit.cpp html.cpp learning.cpp page.cpp rows.cpp
    shap_summary.cpp split_importance.cpp style.cpp
  USES boostbin_config boostbin_metric boostbin_model)
