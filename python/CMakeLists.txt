find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_motes NO_EXTRAS module.cpp scene_bindings.cpp simulation_bindings.cpp viewer_bindings.cpp
    own_code.cpp python_force.cpp python_generator.cpp python_integrator.cpp
    arrays.cpp guarded_simulation.cpp interruption.cpp)
target_link_libraries(_motes PRIVATE motes_viewer_internals)
target_compile_definitions(_motes PRIVATE MOTES_VERSION="${PROJECT_VERSION}")
if(SKBUILD)
    install(TARGETS _motes DESTINATION motes)
    return()
endif()

# With build/python on its path, Python imports the package without installing it.
set(package ${PROJECT_BINARY_DIR}/python/motes)
set_target_properties(_motes PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/motes motes/*.py motes/*.pyi motes/py.typed)
foreach(name IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/motes/${name} ${package}/${name} SYMBOLIC)
endforeach()
