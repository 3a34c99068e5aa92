#include <numeric>

#include "tests/support/catch.hpp"
#include "tests/support/environment_files.hpp"

namespace sortie::test {
namespace {

using Counts = std::vector<double>;
using Names = std::vector<std::string>;

struct Folder : EnvironmentFiles {
  Folder() { write("maps/Si.TXT", "1.000,2.000,3.000\n4.000,5.000,6.000\n"); }
};

TEST_CASE_METHOD(Folder, "A matrix reads the same however it was saved") {
  const std::string saved =
      GENERATE("10,20.5,30\n40,50,60", "10,20.5,30,\r\n40,50,60,\r\n",
               "\xEF\xBB\xBF"
               "10;20,5;30\n\n40;50;60\n;;\n",
               "10\t20.5\t30\n40\t50\t60\n", "1.0e+01  2.05e+01  3.0e+01\n40 50 60\n",
               "Iron map,,\nWidth,3\n10,20.5,30\n40,50,60\n", ",0,1,2\n0,10,20.5,30\n1,40,50,60\n");
  CAPTURE(saved);
  write("maps/Fe K series.csv", saved);
  const auto raster = scan("maps")->draw({});
  CHECK(raster->channels == Names{"Si", "Fe"});
  CHECK(raster->counts == Counts{1, 10, 2, 20.5, 3, 30, 4, 40, 5, 50, 6, 60});
  CHECK(raster->positions.at(5).x == 2);
  CHECK(raster->positions.at(5).y == 1);
}

TEST_CASE_METHOD(Folder, "A bad matrix is refused with its file, line and cause") {
  const auto [saved, cause] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"", "Fe.txt: holds no matrix"},
      {"1,2,3\n4,5", "Fe.txt:2: found 2 cells, but line 1 has 3"},
      {"1,2,3,\n4,5,", "Fe.txt:2: found 2 cells"},
      {"1,2,3\n4,5,6,7\n", "Fe.txt:2: found 4 cells"},
      {"1,2,3\n4,five,6\n", "Fe.txt:2: column 2: found \"five\""},
      {"1,2\n3,4\n5,6\n", "Fe.txt: has 3 rows of 2 columns, but Si.TXT has 2 of 3"},
      {"1,2,3\n", "Fe.txt: has 1 row of 3 columns"},
  }));
  write("maps/Fe.txt", saved);
  CHECK_THROWS_WITH(scan("maps"), says(cause));
  CHECK(scan("maps", R"("channels": ["si"])")->most_points() == 6);
}

TEST_CASE_METHOD(Folder, "Stray files are left out and named") {
  for (const char* name : {"scan_B_Fe.txt", "K K series.csv", "Video.txt", "Fe_err.txt",
                           "Si - Copy.txt", "._Si.TXT", "Si.png"}) {
    write(std::string("maps/") + name, "1,2,3\n4,5,6\n");
  }
  write("maps/about Ca.txt", "Calcium was not mapped.\n");
  CHECK(scan("maps")->draw({})->channels == Names{"Si", "K", "Fe"});
  CHECK_THAT(description(scan("maps")), says("Video.txt") && says("Fe_err.txt") &&
                                            says("Si - Copy.txt") && says("Si.png") &&
                                            says(": Ca"));
}

TEST_CASE_METHOD(Folder, "A pixel is padding only if the unchosen channels are zero too") {
  write("maps/Si.TXT", "0,0,\n4,5,6\n");
  write("maps/Fe.txt", "0,7,1\n1,1,1\n");
  CHECK(scan("maps", R"("channels": ["Si"])")->draw({})->counts == Counts{0, 4, 5, 6});
}

TEST_CASE_METHOD(EnvironmentFiles, "Row and column numbers are never taken for counts") {
  write("maps/Si.csv", "0,1,2,3\n9,9,9,9\n");
  write("maps/Fe.csv", "0,1,2,3\n8,8,8,8\n");
  CHECK_THROWS_WITH(scan("maps"), says("column numbers"));
  write("maps/Si.csv", "1,0,9\n2,0,9\n3,0,9\n4,0,9\n");
  write("maps/Fe.csv", "1,0,8\n2,0,8\n3,0,8\n4,0,8\n");
  CHECK_THROWS_WITH(scan("maps"), says("row numbers or coordinates"));
}

TEST_CASE_METHOD(EnvironmentFiles, "A map's title can mark it as weight percentages") {
  write("maps/Si.csv", "Si in wt.%\n2.5,3\n");
  CHECK_THROWS_WITH(scan("maps"), says("`counts_per_unit`"));
}

/// An .npy file whose 12 values count up from 1, whatever its header claims.
std::string numpy_file(const std::string& shape, const std::string& type = "<f8",
                       const std::string& fortran = "False") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  Counts values(12);
  std::iota(values.begin(), values.end(), 1);
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(reinterpret_cast<const char*>(values.data()), 96);
}

TEST_CASE_METHOD(EnvironmentFiles, "A NumPy array is a list of points or an image") {
  const auto image = table(numpy_file("(2, 3, 2)"))->draw({});
  CHECK(image->spectra()[4][1] == 10);
  CHECK(image->positions.at(4).x == 1);
  CHECK(image->positions.at(4).y == 1);
  CHECK(table(numpy_file("(3, 4)"))->draw({})->positions.empty());
  const auto points =
      table(numpy_file("(3, 4)"), R"("channel_names": ["x", "y", "Fe", "Si"])")->draw({});
  CHECK(points->channels == Names{"Fe", "Si"});
  CHECK(points->counts == Counts{3, 4, 7, 8, 11, 12});
  CHECK(points->positions.at(2).y == 10);
}

TEST_CASE_METHOD(EnvironmentFiles, "Other NumPy arrays are refused with the cure") {
  CHECK_THROWS_WITH(table(numpy_file("(12,)")), says("expected (points, channels)"));
  CHECK_THROWS_WITH(table(numpy_file("(0, 4)")), says("none of them 0"));
  CHECK_THROWS_WITH(table(numpy_file("(4, 4)")), says("cut short"));
  CHECK_THROWS_WITH(table(numpy_file("(100000, 100000, 9)")), says("past the limit"));
  CHECK_THROWS_WITH(table(numpy_file("(3, 4)", "<c8")), says("astype(float)"));
  CHECK_THROWS_WITH(table(numpy_file("(3, 4)"), R"("channel_names": ["Fe"])"),
                    says("has 4 channels"));
}

}  // namespace
}  // namespace sortie::test
