find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Suites run side by side, and threads that spin while they wait would take each other's cores.
set(test_environment RC_PARAMS=seed=1 OMP_WAIT_POLICY=passive)

function(add_tests name)
    add_executable(${name} ${ARGN})
    target_include_directories(${name} PRIVATE . ${PROJECT_SOURCE_DIR}/shaders)
    target_compile_definitions(${name} PRIVATE TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
    # The library does the work, and tests compile much sooner without optimisation.
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE motes fmt::fmt GTest::gmock_main rapidcheck)
    target_precompile_headers(${name} PRIVATE support.hpp)
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}")
endfunction()

file(GLOB library_tests CONFIGURE_DEPENDS library/*.cpp)
add_tests(library_tests ${library_tests} fuzz/parsers.cpp)
foreach(isa avx2 baseline)
    add_test(NAME library_tests_${isa} COMMAND library_tests --gtest_brief=1)
    set_tests_properties(library_tests_${isa} PROPERTIES ENVIRONMENT "${test_environment};MOTES_SIMD=${isa}")
endforeach()

if(MOTES_VIEWER)
    file(GLOB graphics_tests CONFIGURE_DEPENDS graphics/*.cpp)
    add_tests(graphics_tests ${graphics_tests})
    target_link_libraries(graphics_tests PRIVATE motes_viewer_internals)
    add_test(NAME graphics_tests_opengl33 COMMAND graphics_tests --gtest_brief=1 --gtest_filter=Drawing.*)
    set_tests_properties(graphics_tests_opengl33 PROPERTIES ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3)
    add_test(NAME graphics_tests_opengl41 COMMAND graphics_tests --gtest_brief=1 --gtest_filter=Drawing.*)
    set_tests_properties(graphics_tests_opengl41 PROPERTIES ENVIRONMENT MESA_GL_VERSION_OVERRIDE=4.1FC)
    # OpenGL on Vulkan, less the tests whose many shaders of contact take it minutes to compile.
    add_test(NAME graphics_tests_zink COMMAND graphics_tests --gtest_brief=1
        --gtest_filter=Gpu.*:Drawing.*:CallOrder.Late*:-*EveryCollider*)
    set_tests_properties(graphics_tests_zink PROPERTIES
        ENVIRONMENT "${test_environment};LIBGL_ALWAYS_SOFTWARE=1;GALLIUM_DRIVER=zink")

    add_executable(sketch_driver program/sketch_driver.cpp)
    target_link_libraries(sketch_driver PRIVATE motes::viewer)
endif()

add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)

# With clang, -DMOTES_FUZZER=ON and -fsanitize=fuzzer-no-link: see scripts/fuzz.
if(MOTES_FUZZER)
    add_executable(fuzz_parsers fuzz/parsers.cpp)
    target_link_libraries(fuzz_parsers PRIVATE motes -fsanitize=fuzzer)
endif()
