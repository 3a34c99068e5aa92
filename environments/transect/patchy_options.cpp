#include "environments/transect/patchy_options.hpp"

#include "environments/class_lists.hpp"

namespace sortie {

void PatchyOptions::Change::declare(Declarations& options) {
  options.add("at_time", at_time, "Encounters from this time on meet the new rates.")
      .required()
      .in_words("time of change");
  options.add("arrival", arrival, "New arrival weights.").at_least(0);
  options.add("success", success, "New success rates.").between(0, 1);
}

void PatchyOptions::declare(Declarations& options) {
  options.add("classes", classes, "Names for the classes.");
  options.add("arrival", arrival, "How often each class is met, as weights. Equal if not given.")
      .at_least(0);
  options.add("success", success, "Each class's chance that a sample succeeds.")
      .required()
      .between(0, 1);
  options.add("persistence", persistence, "The chance that a site repeats the last one's class.")
      .between(0, 1);
  options.add("confusion", confusion, "Row i weighs what a site of class i is taken for.")
      .at_least(0);
  options.add("change", change, "Changes of the world, each as [[environment.change]].");
}

void PatchyOptions::check(const Section& table) const {
  const Section rates = table["success"];
  if (success.empty()) rates.expected("a success rate for at least one class");
  check_weights(table["arrival"], rates);

  check_names(table["classes"], rates);

  check_length(table["confusion"], rates);
  for (std::size_t row = 0; confusion && row < confusion->size(); ++row) {
    check_weights(table["confusion"].item(row), rates);
  }

  for (std::size_t i = 0; i < change.size(); ++i) {
    const Section entry = table["change"].item(i);
    if (!change[i].arrival && !change[i].success) entry.fail("give `success`, `arrival` or both");
    check_weights(entry["arrival"], rates);
    check_length(entry["success"], rates);
  }
}

}  // namespace sortie
