// `sortie plan`: what a policy would measure next in a real campaign.

#include <fmt/format.h>

#include "analysis/report/figures/plan_figure.hpp"
#include "analysis/tables/plan_text.hpp"
#include "apps/cli/commands.hpp"
#include "scenarios/running/loaded_campaign.hpp"

namespace sortie {

void plan_command(const Arguments& arguments) {
  if (!arguments.figure.empty()) check_figure_name(arguments.figure);
  LoadedCampaign campaign(given_scenario(arguments), arguments.policy, arguments.trial);
  const std::string left_out =
      arguments.readings.empty() ? "" : campaign.tell_file(arguments.readings);
  Value::List picks;
  while (picks.size() < arguments.count) {
    Value pick = campaign->ask({});
    if (pick.is_null()) break;
    picks.push_back(std::move(pick));
  }

  std::vector<std::string> notes = campaign->notes();
  if (!left_out.empty()) notes.push_back(left_out);
  if (const Grid& grid = campaign.catalog().grid(); !grid.axes().empty())
    notes.push_back("at " + grid.label(0));
  if (picks.empty())
    notes.emplace_back(
        "there is nothing more to measure: the policy is done, or a budget is spent");
  for (const std::string& note : notes) fmt::print(stderr, "  {}\n", note);

  if (arguments.format == "geojson") {
    fmt::print("{}", picks_as_geojson(picks, campaign->coordinate_system()));
  } else {
    CsvWriter csv([](std::string_view text) { fmt::print("{}", text); });
    export_picks(campaign->pick_fields(), picks, csv);
    csv.flush();
  }
  if (!arguments.figure.empty())
    write_plan_figure(campaign.catalog(), campaign->preview(), picks, arguments.figure);
}

}  // namespace sortie
