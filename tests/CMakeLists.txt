# One Catch2 program holds the unit, contract and paper tests. The tests of the commands, in
# tests/cli, run under pytest.
find_package(Catch2 REQUIRED)
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS unit/*.cpp contract/*.cpp paper/*.cpp support/*.cpp)

add_executable(sortie-tests ${test_sources})
sortie_warnings(sortie-tests)
# The work under test is in the library; optimising the tests themselves only slows the build.
target_compile_options(sortie-tests PRIVATE -O0)
set(catch_library $<IF:$<VERSION_LESS:${Catch2_VERSION},3>,Catch2::Catch2,Catch2::Catch2WithMain>)
target_link_libraries(sortie-tests PRIVATE sortie::sortie ${catch_library})
add_test(NAME sortie-tests COMMAND sortie-tests)

add_subdirectory(threads EXCLUDE_FROM_ALL)
set_source_files_properties(support/files.cpp DIRECTORY . threads PROPERTIES
                            COMPILE_DEFINITIONS SORTIE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(queue_benchmark benchmarks/queue.cpp)
sortie_warnings(queue_benchmark)
target_link_libraries(queue_benchmark PRIVATE sortie::sortie)

add_library(cluster_disk MODULE mocks/cluster_disk.cpp)
sortie_warnings(cluster_disk)
target_compile_options(cluster_disk PRIVATE -fno-sanitize=all -Wno-shadow)  # flock is a struct too.
target_link_options(cluster_disk PRIVATE -fno-sanitize=all)

# The plug-ins that tests/cli loads, in build/plug_ins.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plug_ins)
set(CMAKE_INSTALL_RPATH $ORIGIN/..)
sortie_add_plugin(foraging plug_ins/foraging.cpp)
sortie_add_plugin(edited plug_ins/foraging.cpp)
sortie_add_plugin(stripes plug_ins/stripes.cpp)
file(GLOB drills_sources CONFIGURE_DEPENDS plug_ins/drills/*.cpp)
sortie_add_plugin(drills ${drills_sources})
sortie_add_plugin(faulty plug_ins/faulty.cpp)
target_compile_definitions(edited PRIVATE EDITED)
foreach(target foraging edited stripes drills faulty)
  sortie_warnings(${target})
endforeach()

# fuzz/run builds the fuzzers with clang. Here they only compile, which keeps them current and linted.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(sortie_fuzz_targets OBJECT ${fuzz_sources})
sortie_warnings(sortie_fuzz_targets)
target_compile_options(sortie_fuzz_targets PRIVATE -O0)
target_link_libraries(sortie_fuzz_targets PRIVATE sortie::sortie)
