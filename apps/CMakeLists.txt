file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(sortie_commands STATIC ${command_sources})
target_link_libraries(sortie_commands PUBLIC sortie::sortie PRIVATE CLI11::CLI11)
# The commands only call the library, and CLI11 is slow to optimise.
target_compile_options(sortie_commands PRIVATE -O0)

add_executable(sortie_cli cli/main.cpp)
add_executable(sortie::cli ALIAS sortie_cli)
set_target_properties(sortie_cli PROPERTIES OUTPUT_NAME sortie EXPORT_NAME cli)
target_link_libraries(sortie_cli PRIVATE sortie_commands)
add_dependencies(sortie_commands sortie-gdal)

file(GLOB simgrid_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sim/kernel/simgrid/*.cpp)
add_executable(sortie-worker worker/main.cpp ${simgrid_sources})
target_link_libraries(sortie-worker PRIVATE sortie::sortie PkgConfig::simgrid)
# Each mission is a fork, which would otherwise look up the same symbols again.
target_link_options(sortie-worker PRIVATE LINKER:-z,now)
target_link_options(sortie_library PRIVATE LINKER:-z,now)

foreach(target sortie_commands sortie_cli sortie-worker)
  sortie_warnings(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SORTIE_UNITY_BUILD})
endforeach()
