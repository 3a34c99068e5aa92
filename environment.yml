# All that `./dev demo` and `./dev test` need, for a machine without root. `./dev` installs it in
# build/env. SimGrid and Chromium are not on conda-forge, so the tests that need them are skipped.
name: sortie
channels: [conda-forge]
dependencies:
  # To build
  - gxx >=16
  - binutils
  - cmake >=4.4
  - ninja
  - pkg-config
  - catch2
  - cli11
  - eigen
  - fast_float
  - fmt
  - libboost-devel
  - libgdal-core
  - libgdal-hdf5
  - libgdal-netcdf
  - libiconv
  - libsqlite
  - libtiff
  - libutf8proc
  - muparser
  - nanoflann
  - nlohmann_json
  - sqlitecpp
  - tomlplusplus
  - xxhash
  # To draw
  - gnuplot
  - fonts-conda-forge
  # For the Python package and the tests
  - python
  - pybind11
  - numpy
  - pandas
  - gymnasium >=1.1
  - pytest
  - pytest-xdist
  - scipy
  - gdal
  - h5py
  - openpyxl
  - tifffile
  - make
  - openmpi
  - poppler
