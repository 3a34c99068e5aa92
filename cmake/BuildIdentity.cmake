# Writes OUTPUT, a source file that states VERSION and a hash of FILES. SYMBOL_VERSIONS, a linker
# script, gives every symbol the same identity, so that a plug-in records which build it is for.
foreach(file IN LISTS FILES)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 hash)
file(WRITE ${OUTPUT} "#include \"sim/system/build.hpp\"
const char* sortie::version() { return \"${VERSION}\"; }
const char* sortie::build_identity() { return \"${VERSION}+${hash}\"; }
")
file(WRITE ${SYMBOL_VERSIONS} "SORTIE_BUILD_${VERSION}_${hash} { global: *; };\n")
