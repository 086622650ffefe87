add_executable(boostbin-mpi main.cpp mpi_cluster.cpp)
target_link_libraries(boostbin-mpi PRIVATE boostbin_commands MPI::MPI_CXX)
