find_package(Eigen3 REQUIRED NO_MODULE)

# The peers get their best: this machine's full instruction set, and all threads.
add_executable(motes_peers peers/main.cpp peers/stars.cpp peers/sheet.cpp)
target_compile_options(motes_peers PRIVATE -march=native -fno-math-errno -ffp-contract=fast -funroll-loops
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(motes_peers PRIVATE -mprefer-vector-width=512)
endif()
target_link_libraries(motes_peers PRIVATE Boost::headers Eigen3::Eigen glm::glm OpenMP::OpenMP_CXX)

add_executable(motes_bench library.cpp)
target_link_libraries(motes_bench PRIVATE motes_viewer_internals)
