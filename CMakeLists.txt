cmake_minimum_required(VERSION 4.4)
project(sortie VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A discrete-event simulator for science-exploration missions")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Sortie needs GCC 16, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Set CXX to a newer one, and delete the build folder.")
endif()

option(SORTIE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SORTIE_BUILD_PYTHON "Build the Python package, if pybind11 is found" ${PROJECT_IS_TOP_LEVEL})
option(SORTIE_UNITY_BUILD "Compile each folder as one file" ON)
option(SORTIE_WARNINGS_AS_ERRORS "Fail the build on any warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CMake would otherwise pad the search path with empty entries, which mean the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Inside a project that has chosen no build type, Sortie alone is optimised.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")

include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)
include(cmake/PlugIn.cmake)

add_subdirectory(apps)
if(SORTIE_BUILD_PYTHON)
  add_subdirectory(apps/python)
endif()
include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/DebianPackage.cmake)
endif()
if(SORTIE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
