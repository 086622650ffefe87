find_package(GTest REQUIRED)
include(GoogleTest)

foreach(folder support base config io model binning objective metric tree cpu cuda training exchange cli)
  add_subdirectory(${folder})
endforeach()
if(BOOSTBIN_FUZZ)
  add_subdirectory(fuzz)
endif()
