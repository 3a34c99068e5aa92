# libsortie holds every layer below apps/. It is shared, so that self-registering files stay in it
# and plug-ins meet the same registry. Sources are globbed: a new policy is one file.

# Warnings for this project's own targets.
function(sortie_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                         $<$<BOOL:${SORTIE_WARNINGS_AS_ERRORS}>:-Werror>)
  # GCC 12 reports overlaps inside std::string that cannot happen (its bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()

file(GLOB_RECURSE library_files CONFIGURE_DEPENDS
     sim/*.?pp agents/*.?pp environments/*.?pp analysis/*.?pp scenarios/*.?pp)
set(library_sources ${library_files})
# SimGrid takes over signals and the command line, so only the worker program links it.
list(FILTER library_sources EXCLUDE REGEX "/sim/simgrid/")

# The build's identity is a hash of its sources, so that builds on different machines agree.
set(symbol_versions ${PROJECT_BINARY_DIR}/symbol_versions.map)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/build_identity.cpp ${symbol_versions}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${library_files}" -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${PROJECT_BINARY_DIR}/build_identity.cpp -DSYMBOL_VERSIONS=${symbol_versions}
          -P ${CMAKE_CURRENT_LIST_DIR}/BuildIdentity.cmake
  DEPENDS ${library_files} ${CMAKE_CURRENT_LIST_DIR}/BuildIdentity.cmake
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

add_library(sortie_library SHARED ${library_sources} ${PROJECT_BINARY_DIR}/build_identity.cpp
            ${PROJECT_BINARY_DIR}/templates.cpp)
add_dependencies(sortie_library sortie_identity)
add_library(sortie::sortie ALIAS sortie_library)
set_target_properties(sortie_library PROPERTIES OUTPUT_NAME sortie EXPORT_NAME sortie)
sortie_warnings(sortie_library)
target_link_options(sortie_library PRIVATE LINKER:--version-script=${symbol_versions})
target_compile_features(sortie_library PUBLIC cxx_std_20)
target_include_directories(sortie_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(sortie_library SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(sortie_library
  PUBLIC Boost::headers Eigen3::Eigen fmt::fmt Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus TIFF::TIFF PkgConfig::muparser
          FastFloat::fast_float PkgConfig::utf8proc
          PkgConfig::xxhash ${CSV_LIBRARY} ${SQLITECPP_LIBRARY} SQLite::SQLite3 ${CMAKE_DL_LIBS})

# One instruction set, no fused operations of the compiler's choosing, and fixed blocking in Eigen:
# every machine then computes the same bits.
target_compile_options(sortie_library PUBLIC -ffp-contract=off -fno-math-errno
                       PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_compile_definitions(sortie_library PUBLIC EIGEN_NO_CPUID EIGEN_DONT_PARALLELIZE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(sortie_library PUBLIC -march=x86-64-v3)
  set_source_files_properties(sim/system/build.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64)
endif()
