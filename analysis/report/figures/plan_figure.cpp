#include "analysis/report/figures/plan_figure.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "analysis/report/drawing/drawing.hpp"
#include "sim/config/errors.hpp"
#include "sim/input_files.hpp"

namespace sortie {

void check_figure_name(const std::filesystem::path& file) {
  if (boost::iends_with(file.string(), ".svg") || boost::iends_with(file.string(), ".pdf")) return;
  throw InputError(
      fmt::format("--figure: found {}, expected a name that ends in .svg or .pdf", file.string()));
}

void write_plan_figure(const Catalog& catalog, const Value& preview, const Value::List& picks,
                       const std::filesystem::path& file) {
  const Entry* entry = Registry::instance().find(Role::plan_figure, catalog.world);
  if (entry == nullptr)
    throw InputError(fmt::format("the {} world has no figure of a plan", catalog.world));
  Figure figure = entry->as<DrawPlan>()(preview, picks);
  figure.panels.front().title = {"The plan of " + catalog.policies().front()};
  Fonts fonts;
  const Drawing drawing = draw({&figure, 1}, fonts).front();
  if (!drawing.failure.empty())
    throw std::runtime_error("the figure was not drawn: " + drawing.failure);
  write_file(file, boost::iends_with(file.string(), ".svg") ? drawing.svg : drawing.pdf);
}

}  // namespace sortie
