boostbin_test(exchange
  SOURCES command_test.cpp round_trip_test.cpp ../model/random_model.cpp
  USES boostbin_exchange test_command)
add_dependencies(exchange_test boostbin)

if(NOT BOOSTBIN_SANITIZE)
  add_test(NAME Exchange.AgreesWithTheRealTools
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:boostbin>)
  set_tests_properties(Exchange.AgreesWithTheRealTools PROPERTIES LABELS exchange)
endif()
