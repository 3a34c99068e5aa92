# sortie_add_plugin(NAME SOURCE...) builds libNAME.so, for `sortie run --plugin`.
function(sortie_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE sortie::sortie)
  # Hidden symbols cannot be mistaken for the library's, and calls to them can be inlined.
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden
                        VISIBILITY_INLINES_HIDDEN ON CXX_SCAN_FOR_MODULES OFF)
  # The mission loop is compiled into the plug-in, so optimise unless a build type says otherwise.
  target_compile_options(${name} PRIVATE "$<$<CONFIG:>:-O3;-DNDEBUG>")
endfunction()
