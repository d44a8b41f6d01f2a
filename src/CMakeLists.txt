set(library_folders
    platform model expression particles spatial contact generators forces interactions integrators engine cpu io scene analysis)
list(TRANSFORM library_folders APPEND /*.cpp)
file(GLOB library_sources CONFIGURE_DEPENDS ${library_folders})
# Nearly every file reads these, which would take a third of the build.
set(common_headers <filesystem> <fmt/format.h> <glm/glm.hpp> <motes/simulation.hpp>)

add_library(motes STATIC ${library_sources})
target_precompile_headers(motes PRIVATE ${common_headers})
add_library(motes::motes ALIAS motes)
target_compile_features(motes PUBLIC cxx_std_20)
target_include_directories(motes
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/shaders)
target_link_libraries(motes PUBLIC glm::glm PRIVATE fmt::fmt OpenMP::OpenMP_CXX PNG::PNG ZLIB::ZLIB)
# toml++ as headers alone: its shared library reads numbers through streams, and takes three times as long over a list.
target_include_directories(motes SYSTEM PRIVATE $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(motes SYSTEM PRIVATE $<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>)
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.toml ${PROJECT_SOURCE_DIR}/scenes/*.txt)
embed_files(motes embedded_scenes ${PROJECT_SOURCE_DIR}/scenes ${scenes})

# The kernels, once for each instruction set. They are optimised in every build type: see MOTES_KERNEL.
file(GLOB kernel_sources CONFIGURE_DEPENDS cpu/kernels/*.cpp)
list(TRANSFORM kernel_sources REPLACE ".*/(.+)\\.cpp$" "EACH(isa, \\1)" OUTPUT_VARIABLE kernel_files)
list(JOIN kernel_files " " kernel_files)
file(CONFIGURE OUTPUT ${generated_folder}/parts/kernel_files.hpp
    CONTENT "#pragma once\n#define MOTES_KERNEL_FILES(EACH, isa) ${kernel_files}\n" @ONLY)
function(add_kernels isa)
    add_library(kernels_${isa} OBJECT ${kernel_sources})
    target_compile_definitions(kernels_${isa} PRIVATE MOTES_ISA=${isa})
    target_compile_options(kernels_${isa} PRIVATE
        -O3 -fopenmp-simd -fno-math-errno -fno-trapping-math -fno-strict-aliasing -fno-lto
        -Wno-unused-parameter ${ARGN})
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # The parameters move a formula's tests of its own arguments out of the loop, and keep its structs in registers.
        # GCC's own intrinsics raise the warnings.
        target_compile_options(kernels_${isa} PRIVATE
            -ffp-contract=fast -funroll-loops -fschedule-insns -fsched-pressure
            --param=max-unswitch-insns=400 --param=sra-max-scalarization-size-Ospeed=4096
            -Wno-ignored-attributes -Wno-uninitialized -Wno-maybe-uninitialized)
    else()
        # Clang fuses multiplications differently in each copy of a loop, so bits would depend on a particle's place.
        # The warning is of a loop left scalar, as under a sanitizer.
        target_compile_options(kernels_${isa} PRIVATE -ffp-contract=off -Wno-pass-failed)
    endif()
    target_include_directories(kernels_${isa} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/shaders)
    target_link_libraries(kernels_${isa} PRIVATE glm::glm xsimd)
    target_sources(motes PRIVATE $<TARGET_OBJECTS:kernels_${isa}>)
endfunction()
add_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_kernels(avx2 -mavx2 -mfma -mbmi -mpopcnt)
    add_kernels(avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl -mfma -mbmi -mpopcnt -mprefer-vector-width=512)
endif()

if(MOTES_VIEWER)
    file(GLOB viewer_sources CONFIGURE_DEPENDS gl/*.cpp gpu/*.cpp render/*.cpp viewer/*.cpp viewer/panels/*.cpp)
    add_library(motes_viewer STATIC ${viewer_sources} $<TARGET_OBJECTS:glad>)
    target_precompile_headers(motes_viewer PRIVATE ${common_headers})
    add_library(motes::viewer ALIAS motes_viewer)
    set_target_properties(motes_viewer PROPERTIES EXPORT_NAME viewer)
    target_link_libraries(motes_viewer
        PUBLIC motes imgui::imgui
        PRIVATE fmt::fmt glfw OpenGL::EGL $<BUILD_INTERFACE:glad> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
    target_compile_definitions(motes_viewer PRIVATE GLFW_INCLUDE_NONE)
    target_include_directories(motes_viewer PRIVATE ${PROJECT_SOURCE_DIR}/shaders)
    file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.glsl ${PROJECT_SOURCE_DIR}/shaders/*.comp)
    embed_files(motes_viewer embedded_shaders "${PROJECT_SOURCE_DIR}/shaders;${PROJECT_SOURCE_DIR}/src;${generated_folder}"
        ${shaders} ${part_formulas} ${generated_folder}/parts/formulas.glsl)
    cmake_path(GET MOTES_FONT PARENT_PATH font_folder)
    embed_files(motes_viewer embedded_fonts ${font_folder} ${MOTES_FONT})

    # For the program, the tests and the benchmarks, which include headers from src/.
    add_library(motes_viewer_internals INTERFACE)
    target_link_libraries(motes_viewer_internals INTERFACE motes_viewer fmt::fmt)
    target_include_directories(motes_viewer_internals SYSTEM INTERFACE ${glad_folder}/include)
endif()

if(MOTES_PROGRAM)
    file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
    if(NOT MOTES_VIEWER)
        list(FILTER program_sources EXCLUDE REGEX "/cli/(view|render)\\.cpp$")
    endif()
    add_executable(motes_program ${program_sources})
    set_target_properties(motes_program PROPERTIES OUTPUT_NAME motes)
    target_compile_definitions(motes_program PRIVATE MOTES_VERSION="${PROJECT_VERSION}")
    target_link_libraries(motes_program PRIVATE motes fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
    if(MOTES_VIEWER)
        target_compile_definitions(motes_program PRIVATE MOTES_VIEWER)
        target_link_libraries(motes_program PRIVATE motes_viewer_internals)
    endif()
endif()
