# The Python package. It is built wherever pybind11 and Python's headers are found, into
# python/sortie of the build tree; scikit-build-core makes a wheel of it.
if(SKBUILD)
  set(need REQUIRED)
  set(library_path $ORIGIN/lib/sortie)
else()
  set(need QUIET)
  set(library_path $ORIGIN/../..)
endif()
find_package(Python 3.11 ${need} COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(pybind11 2.10 ${need} CONFIG)
endif()
if(NOT pybind11_FOUND)
  message(STATUS "No Python package: pybind11 or Python's headers are missing")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/sortie)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pybind11_add_module(sortie_python NO_EXTRAS ${sources})
sortie_warnings(sortie_python)
target_link_libraries(sortie_python PRIVATE sortie_commands)
set_target_properties(sortie_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                      INSTALL_RPATH ${library_path} UNITY_BUILD ${SORTIE_UNITY_BUILD})
# A RUNPATH, unlike an RPATH, would hide conda's own libstdc++, which its other packages need.
target_link_options(sortie_python PRIVATE LINKER:--disable-new-dtags)
# The bindings are no hot path, and pybind11 is slow to optimise.
set_source_files_properties(module.cpp PROPERTIES COMPILE_OPTIONS -O1)

file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/sortie sortie/*.py*
     sortie/py.typed)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/sortie/${file} ${package}/${file} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS sortie_python DESTINATION .)
endif()
