# The runner, the store and the kernel with one world, for ThreadSanitizer. It takes the library's
# settings but only the sources that it needs.
set(patterns
    sim/*.cpp agents/transect/foraging.cpp agents/models/transect/lindley.cpp
    environments/class_lists.cpp environments/weighted_choice.cpp environments/transect/patchy*.cpp
    environments/formats/cell_text.cpp
    analysis/statistics/design.cpp
    analysis/metrics/transect.cpp analysis/report/report_files.cpp analysis/store/*.cpp
    scenarios/loading/*.cpp scenarios/running/*.cpp scenarios/worlds/transect*.cpp
    scenarios/worlds/given_reading.cpp environments/terrain/layer_options.cpp tests/support/*.cpp)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
list(FILTER sources EXCLUDE REGEX "/(episodes|loaded_campaign|reference|replay)\\.cpp$|/sim/(expedition|raster|numerics|kernel/simgrid)/")

# They are linted with the library, and not again here.
add_library(sortie-thread-parts OBJECT ${sources} ${PROJECT_BINARY_DIR}/build_identity.cpp)
set_target_properties(sortie-thread-parts PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(sortie-thread-parts sortie_identity)
set_source_files_properties(${PROJECT_BINARY_DIR}/build_identity.cpp PROPERTIES GENERATED ON)
add_executable(sortie-thread-tests runner_test.cpp $<TARGET_OBJECTS:sortie-thread-parts>)
foreach(target sortie-thread-parts sortie-thread-tests)
  sortie_warnings(${target})
  # Functions that the test never reaches may then call into sources that are left out.
  target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  target_link_libraries(${target} PRIVATE sortie_internals ${catch_library})
endforeach()
target_link_options(sortie-thread-tests PRIVATE LINKER:--gc-sections)

# These functions are entered on one fiber and left on another, which would unbalance the
# sanitizer's record of calls. Their reads and writes are still checked.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  set_source_files_properties(${PROJECT_SOURCE_DIR}/sim/kernel/fibers/fiber.cpp PROPERTIES
                              COMPILE_OPTIONS --param=tsan-instrument-func-entry-exit=0
                              SKIP_PRECOMPILE_HEADERS ON)
endif()
