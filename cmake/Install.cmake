# What `cmake --install` puts where, and the CMake package of an installation or a build tree.
# The worker and the examples lie beside the library, which is how it finds them.
set(library_folder lib/sortie)
set(package_folder lib/cmake/sortie)

set_property(TARGET sortie_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/../${library_folder})
install(TARGETS sortie_interface sortie_library sortie_cli EXPORT sortie-targets
        RUNTIME DESTINATION bin LIBRARY DESTINATION ${library_folder}
        INCLUDES DESTINATION include/sortie)
install(TARGETS sortie-gdal DESTINATION ${library_folder})
if(TARGET sortie-worker)
  install(TARGETS sortie-worker DESTINATION ${library_folder})
endif()
install(DIRECTORY scenarios/benchmarks scenarios/examples scenarios/paper DESTINATION ${library_folder}/scenarios)
install(DIRECTORY sim agents environments analysis scenarios DESTINATION include/sortie
        FILES_MATCHING PATTERN *.hpp REGEX "/scenarios/(benchmarks|examples|paper|templates)$" EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/sortie OPTIONAL)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/scenarios)
foreach(group benchmarks examples paper)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenarios/${group} ${PROJECT_BINARY_DIR}/scenarios/${group}
       SYMBOLIC)
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(sortie-config-version.cmake COMPATIBILITY SameMinorVersion)
foreach(file sortie-config.cmake PlugIn.cmake)
  configure_file(cmake/${file} ${file} COPYONLY)
endforeach()
export(EXPORT sortie-targets NAMESPACE sortie:: FILE ${PROJECT_BINARY_DIR}/sortie-targets.cmake)
install(EXPORT sortie-targets NAMESPACE sortie:: DESTINATION ${package_folder})
install(FILES cmake/sortie-config.cmake cmake/PlugIn.cmake
              ${PROJECT_BINARY_DIR}/sortie-config-version.cmake DESTINATION ${package_folder})
