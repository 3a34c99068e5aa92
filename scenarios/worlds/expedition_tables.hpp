// An expedition's tables of single readings, and of the rocks that were collected.
#pragma once

#include <vector>

#include "sim/expedition/ground.hpp"
#include "sim/expedition/log.hpp"
#include "sim/results.hpp"

namespace sortie {

TableLayout readings_layout(const ExpeditionPlan& plan);
void list_readings(const ExpeditionPlan& plan, Ground& ground, const ExpeditionLog& log,
                   std::vector<double>& rows);

TableLayout rocks_layout(const ExpeditionPlan& plan);
void list_rocks(const ExpeditionPlan& plan, Ground& ground, const ExpeditionLog& log,
                std::vector<double>& rows);

}  // namespace sortie
