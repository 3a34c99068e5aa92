#include <charconv>

#include <fmt/format.h>

#include "environments/formats/delimited_text.hpp"
#include "environments/formats/raster_limits.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/environment_files.hpp"

namespace sortie::test {
namespace {

using Counts = std::vector<double>;
using Names = std::vector<std::string>;

TEST_CASE_METHOD(EnvironmentFiles, "A point table reads the same however it was saved") {
  const std::string saved = GENERATE(
      "x,y,Si,Fe\n0,0.5,1234.5,7\n1,0.5,20,8\n",
      "\xEF\xBB\xBFX,Y,SI,FE\r\n0,0.5,1234.5,7\r\n1,0.5,20,8",
      "x,y,Si,Fe\r0,0.5,1234.5,7\r1,0.5,20,8\r", "x;y;Si;Fe\n0;0,5;1234,5;7\n1;0,5;20;8\n",
      "sep=;\nx;y;Si;Fe;\n0;0,5;1.234,5;7;\n;;;;\n1;0,5;20;8;\n",
      "x\ty\tSi\tFe\n0\t0,5\t1\u00a0234,5\t7\n1\t0,5\t20\t8\n",
      "# x y Si Fe\n0 0.5   1.2345e3 7\n  1 0.5 20 8\n",
      "# x,y,Si,Fe\n0,0.5,1234.5,7\n# a pause\n1,0.5,20,8\n",
      "Scan of \"Dourbes\", day 3,,\n,,,\nDwell,10\nx, y, Si, Fe\n\n0, 0.5, 1234.5, 7,\n1, "
      ".5, "
      "+20, 8\n",
      "\"x\",\"y\",\"Si\",\"Fe\"\n\"0\",\"0,5\",\"1234,5\",\"7\"\n\"1\",\"0,5\",\"20\",\"8\"\n",
      "x,y,Si,Fe,notes\n0,0.5,\"1,234.5\",7,\"wet;\nsoft\"\n1,0.5,20,8,5\" core; dry\n",
      "Place,,Counts,\nx,y,Si,Fe\nmm,mm,counts,counts\n0,0.5,1234.5,7\n1,0.5,20,8\nTotal,,1254.5,"
      "15\n",
      ",Fe,Si,y,x\n0,7,1234.5,0.5,0\n1,8,20,0.5,1\n",
      "```\nx,y,Si,Fe\n0,0.5,1234.5,7\n1,0.5,20,8\n```\n");
  CAPTURE(saved);
  const auto raster = table(saved)->draw({});
  CHECK(raster->counts == Counts{1234.5, 7, 20, 8});
  REQUIRE(raster->positions.size() == 2);
  CHECK(raster->positions[1].x == 1);
  CHECK(raster->positions[1].y == 0.5);
}

TEST_CASE_METHOD(EnvironmentFiles, "The other numbers in a file decide what 1.234 means") {
  CHECK(table("Si;Fe\n1.234;0.5\n")->draw({})->counts[0] == 1.234);
  CHECK(table("Si;Fe\n1.234;0,5\n")->draw({})->counts[0] == 1234);
  CHECK(table("Si;Fe\n1,234;0,5\n")->draw({})->counts[0] == 1.234);
  CHECK(table("Si,Fe\n1.234,5\n")->draw({})->counts[0] == 1.234);
  CHECK(table("Si\tFe\n5.000\t12.000\n7.000\t119.000\n")->draw({})->counts[0] == 5);
  CHECK_THROWS_WITH(table("Si;Fe\n7;5\n1.234;5\n"), says(":3: \"1.234\" may mean 1.234 or 1234"));
  CHECK(table("Si;Fe\n1.234;5\n", R"("decimal": ",")")->draw({})->counts[0] == 1234);
}

TEST_CASE("The fast way through a row reads every number as the standard library does") {
  RandomStream random({}, Purpose("decimals"));
  std::string row = "0.5";
  Counts expected{0.5};
  while (expected.size() < 20'000) {
    std::string cell;
    for (std::size_t digits = 1 + random.index_below(10); digits > 0; --digits) {
      cell += static_cast<char>('0' + random.index_below(10));
    }
    if (random.index_below(3) > 0) cell.insert(random.index_below(cell.size() + 1), ".");
    std::from_chars(cell.data(), cell.data() + cell.size(), expected.emplace_back());
    row += "," + cell;
  }
  DelimitedText text("row", row, ".");
  Counts found;
  REQUIRE((text.next() && text.plain_numbers(found)));
  CHECK((found == expected));
}

TEST_CASE_METHOD(EnvironmentFiles, "A bad table is refused with its file, line and cause") {
  const auto [saved, cause] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"", "data.csv: is empty"},
      {"x,y,Si\n", "data.csv:1: no rows follow"},
      {"1,2,3\n4,5,6\n", "has no header row"},
      {"Title\n1,2,3\n4,5,6\n", "has no header row"},
      {"Si,Fe\r\n\r\n1,2\r\n3\r\n4,5\r\n", "data.csv:4: found 1 cell, but the header on line 1"},
      {"Si,Fe,Ca\n1,2,3\n4,5", "cut short"},
      {"Si,Fe\n1,2\n3,4,5\n", "data.csv:3: found 3 cells"},
      {"Si,Fe\n1,5,2,5\n3,5,4,5\n", "Commas inside a number"},
      {"Si,Fe\n1,2\n3,lots\n", "data.csv:3: column Fe: found \"lots\""},
      {"red,green\nlots,2\n3,4\n", "data.csv:2: column red: found \"lots\""},
      {"red\n1\nlots\n3\n", "data.csv:3: column red"},
      {"Si,Fe\n1,inf\n", "data.csv:2: column Fe"},
      {"Si,Fe\n1,1e30\n", "past the limit of 2^53"},
      {"Si,Fe,note\n1,2,\"a\" b\n3,4,c\n5,6,\"d\"\n", "data.csv:2: a quote opens here"},
      {"Si,si\n1,2\n", "comes twice"},
      {"x,y,element,counts\n0,0,Si,5\n0,0,Fe,7\n", "one column per element"},
      {"# units: ppm\nSi,Fe\n1,2\n", "`counts_per_unit`"},
      {"x,y,PMC\n1,2,3\n", "holds no counts"},
      {"Si,Fe\n0,0\n", "no point is usable"},
      {"x (\xB5m),Si\n1,2\n", "is not UTF-8"},
      {std::string("\xFF\xFEx\0,\0y\0", 8), "is not UTF-8"},
      {"PMC,x,y,z\n1,0.1,0.1,0.2\npi1,pi2\n3,4\n", "are not counts"},
      {"PMC,x,y,z,geom_corr\n1,0.1,0.1,0.2,1\n", "Give it as `positions`"},
  }));
  CAPTURE(saved);
  CHECK_THROWS_WITH(table(saved), says(cause));
}

TEST_CASE_METHOD(EnvironmentFiles,
                 "Ids, coordinates, errors and housekeeping are channels only on request") {
  const std::string heading =
      GENERATE("PointID", "PMC", "Unnamed: 0", "z (mm)", "Stage Z", "Fe_err", "FeErr", "Fe ±",
               "Fe 2sigma", "LiveTime", "time_in_s", "temp_K", "total_counts", "Sample No.", "row");
  const std::string saved = fmt::format("x,y,red,green,{}\n0,0,1,2,3\n", heading);
  CAPTURE(heading);
  CHECK(table(saved)->draw({})->channels == Names{"red", "green"});
  CHECK(table(saved)->draw({})->ids.empty() == description(table(saved)).contains("): " + heading));
  CHECK(table(saved, R"("channels": [")" + heading + "\"]")->draw({})->counts == Counts{3});
}

TEST_CASE_METHOD(EnvironmentFiles, "Beside elements, other columns are channels only on request") {
  const std::string saved = "X,Y,Fe Ka,Y,SiKa,gimbal\n0,0,1,2,3,4\n";
  CHECK(table(saved)->draw({})->channels == Names{"SiKa", "Fe Ka", "Y"});
  CHECK(table(saved, R"("channels": ["gimbal", "fe", "Y"])")->draw({})->counts == Counts{4, 1, 2});
  CHECK_THROWS_WITH(table(saved, R"("channels": ["gimble"])"), says("Did you mean `gimbal`?"));
  CHECK(table("Sr,Y,Zr\n1,2,3\n")->draw({})->counts == Counts{1, 2, 3});
  CHECK(table("a,b,c,d\n1,2,3,4\n")->draw({})->counts == Counts{1, 2, 3, 4});
  CHECK(table("x,y,0,1,2\n0,0,5,6,7\n")->draw({})->counts == Counts{5, 6, 7});
}

TEST_CASE_METHOD(EnvironmentFiles, "A column that is not named like the rest is no channel") {
  const auto [header, channels] = GENERATE(Catch::Generators::table<std::string, Names>({
      {"Si,Fe Ka,Si_sig,Fe_sig,V_bias", {"Si", "Fe Ka"}},
      {"Si,Fe,Fe/K,Mg#,log(Fe)", {"Si", "Fe"}},
      {"u,v,Si,Fe,K", {"Si", "K", "Fe"}},
      {"si,fe,k,v,s(si)", {"si", "k", "v", "fe"}},
      {"xrf_Si,xrf_K,xrf_Fe,tube_V,He flow", {"xrf_Si", "xrf_K", "xrf_Fe"}},
      {"Si_A,Si_B,PbM,KK,shot", {"Si_A", "Si_B", "KK", "PbM"}},
      {"Iron,Silicon,Sulfur,shot,site", {"Silicon", "Sulfur", "Iron"}},
      {"Si_fit,Si_sig,Fe_fit,Fe_sig,Fe_lo", {"Si_fit", "Fe_fit"}},
      {"K,P,S,V,shot", {"P", "S", "K", "V"}},
      {"ch0,ch1,ch2,ch3,shot", {"ch0", "ch1", "ch2", "ch3"}},
      {"X_loc,Y_loc,Si (silica),Ca (lime),Fe (rust)", {"Si (silica)", "Ca (lime)", "Fe (rust)"}},
  }));
  CAPTURE(header);
  CHECK(table(header + "\n1,2,3,4,5\n")->draw({})->channels == channels);
}

TEST_CASE_METHOD(EnvironmentFiles, "Placeholders and padding are left out and counted") {
  const std::string saved = "Mg,Si,Fe\n-1,1,2\n,-1,2\nNaN,3,\n-1,0,0\n-1,0,5\n-1,1,2\n";
  CHECK(table(saved)->draw({})->counts == Counts{1, 2, 0, 5, 1, 2});
  CHECK_THAT(description(table(saved)), says("(nothing but placeholders or text): Mg") &&
                                            says("2 points: a chosen channel is -1") &&
                                            says("1 point: zero in every channel"));
  CHECK(table(saved, R"("channels": ["Si"])")->draw({})->counts == Counts{1, 3, 0, 1});
}

TEST_CASE_METHOD(EnvironmentFiles, "Weight percentages ask for counts_per_unit") {
  const std::string saved =
      GENERATE("PMC,SiO2_wt%,FeO-T_wt%,SiO2_wt%_err\n1,40.5,20,2\n", "SiO2,Cl,FeO\n40.5,1,20\n",
               "Si,Fe\nwt%,wt%\n40.5,20\n", "Map in weight percent\nSi,Fe\n40.5,20\n",
               "Si,Fe\n40.5,59\n", "Si (ppm),Fe (ppm)\n40.5,20\n", "Si µg/cm2,Fe µg/cm2\n40.5,20\n",
               "Si (mass),Fe (mass)\n40.5,20\n");
  CAPTURE(saved);
  CHECK_THROWS_WITH(table(saved), says("`counts_per_unit`"));
  CHECK(table(saved, R"("counts_per_unit": 100)")->draw({})->counts[0] == 4050);
}

TEST_CASE_METHOD(EnvironmentFiles, "Unmarked percentages of elements ask for counts_per_unit") {
  std::string saved = "id,Si,Fe\n";
  for (int row = 0; row < 20; ++row) saved += fmt::format("{},{}.5,15\n", row, 20 + row);
  CHECK_THROWS_WITH(table(saved), says("`counts_per_unit`"));
  for (int row = 20; row < 26; ++row) saved += fmt::format("{},200,15\n", row);
  CHECK(table(saved + "Std. dev.,1,1\nMax,200,15\n")->draw({})->points() == 26);
}

TEST_CASE_METHOD(EnvironmentFiles, "PIQUANT's detectors are summed, and joined to positions") {
  const std::string saved =
      "PIQUANT version: 3.2.8\nPMC, SiO2_%, FeO_%, SiO2_int, FeO_int, SiO2_err, livetime, "
      "filename\n"
      "9, 40, 20, 100, 200, 1, 9, Normal_B,\n7, 30, 10, 1, 2, 1, 8, Normal_A,\n"
      "9, 42, 22, 300, 400, 1, 9, Normal_A,\n9, 42, 22, 900, 900, 1, 30, Dwell_A,\n"
      "8, 42, 22, 5, 5, 1, 9, Normal_A,\n7, 30, 10, 3, 4, 1, 8, Normal_B,\n";
  const std::string joined = R"("positions": "where.csv")";
  write("where.csv", "PMC,X,Y,Z\n5,0,0,0.25\n7,0.125,0.5,0.25\n9,-0.25,0.5,0.25\n");
  const auto raster = table(saved, joined)->draw({});
  CHECK(raster->channels == Names{"SiO2", "FeO"});
  CHECK(raster->counts == Counts{400, 600, 4, 6});
  CHECK(raster->file_dwell == to_ticks(8.5));
  CHECK(raster->positions.at(0).x == -250);
  CHECK_THAT(description(table(saved)), says("1 point: one detector") && says("dwell_a"));
  CHECK(table(saved, R"("counts_per_unit": 10)")->draw({})->counts == Counts{410, 210, 300, 100});

  write("where.csv", "PMC,X,Y,Z\n7,0.125,0.5,0.25\n");
  CHECK_THROWS_WITH(table(saved, joined), says("where.csv:2: ends with no position for 1 of 2"));
}

/// One set of an RFS product. Bin b of point p holds p + b on detector A, and 1 on detector B.
std::string raw_spectra(int points, const std::string& live_time) {
  std::string text = "SCLK_A,SCLK_B,PMC,live_time_A,live_time_B,XPERCHAN_A\r\n";
  for (int p = 0; p < points; ++p)
    text += fmt::format("1,1,{0},{1},{1},7.9\r\n", 70 + p, live_time);
  text += "PMC,x,y,z\r\n";
  for (int p = 0; p < points; ++p) text += fmt::format("{},{},0.125,0.25\r\n", 70 + p, p / 4.0);
  for (const char detector : {'A', 'B'}) {
    for (int p = -1; p < points; ++p) {
      for (int bin = 0; bin < 4096; ++bin) {
        text += p < 0 ? fmt::format("{}_{}", detector, bin + 1)
                      : std::to_string(detector == 'A' ? p + bin : 1);
        text += bin < 4095 ? "," : "\r\n";
      }
    }
  }
  return text;
}

TEST_CASE_METHOD(EnvironmentFiles, "Raw spectra are summed over windows with both ends included") {
  const std::string saved = raw_spectra(2, "9.5") + raw_spectra(1, "28");
  const auto raster = table(saved)->draw({});
  CHECK(raster->channels == Names{"Mg", "Al", "Si", "S", "Cl", "Ca", "Ti", "Mn", "Fe"});
  CHECK(raster->spectra()[1][2] == 27 * (220 + 1 + 1));
  CHECK(raster->positions.at(1).x == 250);
  CHECK(raster->file_dwell == to_ticks(9.5));
  CHECK_THAT(description(table(saved)), says("left out 1 long dwell"));
  CHECK(table(saved, R"("file_dwell": "3s")")->draw({})->file_dwell == to_ticks(3));
  CHECK(table(saved, R"("channels": ["na"])")->draw({})->counts[0] == 21 * (132 + 1));
  CHECK(table(saved, R"("all_bins": true)")->draw({})->spectra()[1][4095] == 4097);

  write("windows.csv", "Name, StartChannel, EndChannel\nlow, 0, 1\n");
  CHECK(table(saved, R"("element_windows": "windows.csv")")->draw({})->counts == Counts{3, 5});
  CHECK(table(saved, R"("element_windows": {"low": [0, 1]})")->draw({})->counts == Counts{3, 5});
  CHECK_THROWS_WITH(table(saved, R"("element_windows": {"low": [0, 4096]})"), says("0 to 4095"));
  CHECK_THROWS_WITH(table("Si\n1\n", R"("all_bins": true)"), says("are for the raw spectra"));
}

TEST_CASE_METHOD(EnvironmentFiles, "Raw spectra that are cut anywhere are refused") {
  const std::string saved = raw_spectra(2, "9.5");
  for (const std::size_t size : {saved.find("PMC,x"), saved.find("A_1,"), saved.find("B_1,"),
                                 saved.rfind('\n', saved.size() - 2), saved.size() - 100}) {
    CHECK_THROWS_WITH(table(saved.substr(0, size)), says("cut short"));
  }
}

TEST_CASE_METHOD(EnvironmentFiles, "The limits are 8,192 channels and 2^28 values") {
  CHECK_NOTHROW(check_raster_size("", 32768, 8192));
  std::string header = "band0";
  for (int i = 1; i < 8192; ++i) header += fmt::format(",band{}", i);
  CHECK_THROWS_WITH(table(header + ",band8192\n"), says("8,193 channels are past the limit"));
  for (int row = 0; row < 32769; ++row) header += "\n1";
  CHECK_THROWS_WITH(table(header), says("32,769 points of 8,192 channels are past the limit"));
}

}  // namespace
}  // namespace sortie::test
