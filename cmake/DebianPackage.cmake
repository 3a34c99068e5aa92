# `cpack` in the build folder writes a .deb. dpkg-shlibdeps finds the libraries that it depends on.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Sortie project")
set(CPACK_PACKAGE_DESCRIPTION "Runs paired, time-budgeted missions and compares sampling policies.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-qt | gnuplot-x11, fonts-dejavu-core")
# For building plug-ins, which also takes GCC 16 and CMake 4.4.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "make, libboost-dev, libeigen3-dev, libfmt-dev")
include(CPack)
