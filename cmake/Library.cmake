# libsortie holds every layer below apps/. It is shared, so that self-registering files stay in it
# and plug-ins meet the same registry. Sources are globbed: a new policy is one file.

# Warnings for this project's own targets.
function(sortie_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                         $<$<BOOL:${SORTIE_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

file(GLOB_RECURSE library_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     sim/*.?pp agents/*.?pp environments/*.?pp analysis/*.?pp scenarios/*.?pp)
set(library_sources ${library_files})
# SimGrid takes over signals and the command line, so only the worker program links it.
# GDAL is slow to load, and has a module of its own.
list(FILTER library_sources EXCLUDE REGEX "^(sim/kernel/simgrid|environments/formats/gdal)/")

# The build's identity is a hash of its sources, so that builds on different machines agree.
set(symbol_versions ${PROJECT_BINARY_DIR}/symbol_versions.map)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/build_identity.cpp ${symbol_versions}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${library_files}" -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${PROJECT_BINARY_DIR}/build_identity.cpp -DSYMBOL_VERSIONS=${symbol_versions}
          -P ${CMAKE_CURRENT_LIST_DIR}/BuildIdentity.cmake
  DEPENDS ${library_files} ${CMAKE_CURRENT_LIST_DIR}/BuildIdentity.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
add_custom_target(sortie_identity DEPENDS ${PROJECT_BINARY_DIR}/build_identity.cpp)

# The scenarios that `sortie new` prints are compiled in.
file(GLOB template_files CONFIGURE_DEPENDS scenarios/templates/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template_files})
set(templates "")
foreach(file IN LISTS template_files)
  cmake_path(GET file STEM kind)
  file(READ ${file} text)
  string(APPEND templates "{\"${kind}\", R\"toml(${text})toml\"},\n")
endforeach()
configure_file(scenarios/loading/templates.cpp.in templates.cpp @ONLY)

# What plug-ins must be compiled with too. One instruction set, no fused operations of the compiler's
# choosing, and fixed blocking in Eigen: every machine then computes the same bits.
add_library(sortie_interface INTERFACE)
set_target_properties(sortie_interface PROPERTIES EXPORT_NAME interface)
target_compile_features(sortie_interface INTERFACE cxx_std_23)
target_include_directories(sortie_interface INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(sortie_interface INTERFACE Boost::headers Eigen3::Eigen fmt::fmt Threads::Threads)
target_compile_options(sortie_interface INTERFACE -ffp-contract=off -fno-math-errno -fno-trapping-math)
target_compile_definitions(sortie_interface INTERFACE EIGEN_NO_CPUID EIGEN_DONT_PARALLELIZE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(sortie_interface INTERFACE -march=x86-64-v3)
  set_source_files_properties(sim/system/build.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64
                              SKIP_PRECOMPILE_HEADERS ON)
endif()

# What the library's own sources need besides.
add_library(sortie_internals INTERFACE)
target_link_libraries(sortie_internals INTERFACE sortie_interface
  Boost::context nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PkgConfig::muparser
  FastFloat::fast_float PkgConfig::utf8proc PkgConfig::xxhash ${SQLITECPP_LIBRARY}
  SQLite3::SQLite3 Iconv::Iconv ${CMAKE_DL_LIBS})
target_compile_options(sortie_internals INTERFACE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_precompile_headers(sortie_internals INTERFACE ${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp)

include(${CMAKE_CURRENT_LIST_DIR}/CompileTime.cmake)
split_by_heat("${library_sources}" hot_sources cold_sources)
add_library(sortie_cold STATIC ${cold_sources})
optimise_lightly(sortie_cold)

add_library(sortie_library SHARED ${hot_sources} ${PROJECT_BINARY_DIR}/build_identity.cpp
            ${PROJECT_BINARY_DIR}/templates.cpp)
add_dependencies(sortie_library sortie_identity)
set_source_files_properties(${PROJECT_BINARY_DIR}/build_identity.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_library(sortie::sortie ALIAS sortie_library)
set_target_properties(sortie_library PROPERTIES OUTPUT_NAME sortie EXPORT_NAME sortie)
# Last, so that the linker takes the optimised copy of an inline function that both have.
target_link_libraries(sortie_library PUBLIC sortie_interface PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,sortie_cold>)
# Its calls stay inside it, and never go to a program's unoptimised copy of a template.
target_link_options(sortie_library PRIVATE LINKER:--version-script=${symbol_versions}
                    LINKER:-Bsymbolic-functions)
foreach(target sortie_cold sortie_library)
  target_link_libraries(${target} PRIVATE sortie_internals)
  sortie_warnings(${target})
  compile_folders_whole(${target})
endforeach()

set(gdal_sources ${library_files})
list(FILTER gdal_sources INCLUDE REGEX "^environments/formats/gdal/")
add_library(sortie-gdal MODULE ${gdal_sources})
target_link_libraries(sortie-gdal PRIVATE sortie_library PkgConfig::gdal TIFF::TIFF)
sortie_warnings(sortie-gdal)
optimise_lightly(sortie-gdal)
set_target_properties(sortie-gdal PROPERTIES UNITY_BUILD ${SORTIE_UNITY_BUILD})
