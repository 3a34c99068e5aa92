// The figure of `sortie plan`: a campaign's next picks on its ground. Each world registers its own.
#pragma once

#include <filesystem>

#include "analysis/report/drawing/figure.hpp"
#include "analysis/store/catalog.hpp"
#include "sim/config/registry.hpp"

namespace sortie {

/// `preview` is the campaign's. It gives a figure of one panel.
using DrawPlan = Figure (*)(const Value& preview, const Value::List& picks);

struct RegisterPlanFigure {
  RegisterPlanFigure(const std::string& world, DrawPlan draw) {
    Registry::instance().add(Entry::holding(Role::plan_figure, world, {world, ""}, draw));
  }
};

/// Throws an InputError unless it ends in .svg or .pdf.
void check_figure_name(const std::filesystem::path& file);

void write_plan_figure(const Catalog& catalog, const Value& preview, const Value::List& picks,
                       const std::filesystem::path& file);

}  // namespace sortie
