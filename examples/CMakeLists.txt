# A project that uses Motes: an installed copy, or with -DMOTES_URL=..., one fetched from git.
cmake_minimum_required(VERSION 3.22)
project(motes_examples CXX)

if(MOTES_URL)
    include(FetchContent)
    FetchContent_Declare(motes GIT_REPOSITORY ${MOTES_URL} GIT_TAG main)
    FetchContent_MakeAvailable(motes)  # set MOTES_VIEWER for motes::viewer
elseif(NOT TARGET motes::motes)
    find_package(motes REQUIRED COMPONENTS viewer)
endif()

foreach(example no_window soft_balls)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE motes::motes)
endforeach()

if(TARGET motes::viewer)
    foreach(example assignment custom_force sketch)
        add_executable(${example} ${example}.cpp)
        target_link_libraries(${example} PRIVATE motes::viewer)
    endforeach()
endif()
