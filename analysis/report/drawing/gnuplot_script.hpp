// Lays a figure out, and writes the gnuplot commands that draw it.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/report/drawing/figure.hpp"
#include "analysis/report/drawing/lettering.hpp"

namespace sortie {

enum class FigureFormat { svg, pdf };

std::string gnuplot_script(const Figure& figure, FigureFormat format, Fonts& fonts,
                           const std::filesystem::path& output);

}  // namespace sortie
