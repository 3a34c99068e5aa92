// Tables with one row per point: the user's own, PIXL's RQA, RQB and RQC, and PIQUANT's.
#pragma once

#include "environments/formats/scan.hpp"
#include "environments/formats/table.hpp"

namespace sortie {

LoadedScan read_point_table(Table table, const ScanRequest& request);

}  // namespace sortie
