# Writes OUTPUT, a source file that states VERSION and hashes of FILES (see sim/system/build.hpp).
# SYMBOL_VERSIONS, a linker script, gives every symbol the same identity, so that a plug-in records
# which build it is for. FILES are relative to the working directory.
cmake_minimum_required(VERSION 4.4)

function(hash_files result)
  set(hashes "")
  foreach(file IN LISTS ARGN)
    file(SHA256 ${file} hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 hash "${hashes}")
  string(SUBSTRING ${hash} 0 12 hash)
  set(${result} ${hash} PARENT_SCOPE)
endfunction()

# Adds to `used` a file, the headers under agents/ that it includes, and their sources.
function(add_used file)
  if(file IN_LIST used OR NOT file IN_LIST FILES)
    return()
  endif()
  list(APPEND used ${file})
  file(STRINGS ${file} includes REGEX "^#include \"agents/")
  foreach(line IN LISTS includes)
    string(REGEX MATCH "agents/[^.]*" stem "${line}")
    add_used(${stem}.hpp)
    add_used(${stem}.cpp)
  endforeach()
  set(used ${used} PARENT_SCOPE)
endfunction()

hash_files(build ${FILES})

set(simulation_files ${FILES})
list(FILTER simulation_files INCLUDE REGEX "^(sim|environments|analysis/metrics|scenarios/(loading|worlds))/")
# These only start processes, draw, describe, or serve real campaigns.
list(FILTER simulation_files EXCLUDE REGEX
     "^sim/system/|/(errors|overview|map_picture|raster_image|raster_summary|reference|swept_keys)\\.|(campaign|given_reading|_dwells|_expectation|_retracing|expedition_measurements)\\.")
hash_files(simulation ${simulation_files})

set(policy_files ${FILES})
list(FILTER policy_files INCLUDE REGEX "^agents/.*\\.cpp$")
list(FILTER policy_files EXCLUDE REGEX "^agents/models/")
foreach(file IN LISTS policy_files)
  set(used "")
  add_used(${file})
  hash_files(hash ${used})
  string(APPEND policies "    {\"${file}\", \"${hash}\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"sim/system/build.hpp\"
const char* sortie::version() { return \"${VERSION}\"; }
const char* sortie::build_identity() { return \"${VERSION}+${build}\"; }
const char* sortie::simulation_checksum() { return \"${simulation}\"; }
std::span<const sortie::SourceChecksum> sortie::policy_checksums() {
  static constexpr SourceChecksum all[] = {
${policies}  };
  return all;
}
")
file(WRITE ${SYMBOL_VERSIONS} "SORTIE_BUILD_${VERSION}_${build} { global: *; };\n")
