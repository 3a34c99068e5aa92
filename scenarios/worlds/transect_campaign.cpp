#include "scenarios/worlds/transect_campaign.hpp"

#include "scenarios/worlds/given_reading.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

/// Transect policies take late readings, so a pending one is simply waited for.
class TransectCampaign final : public Campaign {
 public:
  TransectCampaign(TransectPlan plan, std::unique_ptr<TransectPolicy> policy)
      : plan_(plan), budget_(plan.time, plan.samples), policy_(std::move(policy)) {}

  Value ask(const Value& cue) override {
    if (cue.is_null()) {
      throw InputError(
          "on a transect the policy must see each site. In Python, give its class to Agent.ask");
    }
    if (is_over()) return {};
    const Situation situation =
        budget_.situation(now_ + plan_.search_cost, plan_.search_cost, plan_.sample_cost);
    const bool samples = policy_->decide({class_id(cue)}, situation).sample;
    now_ += plan_.search_cost + (samples ? plan_.sample_cost : Ticks(0));
    ++sites_;
    if (!samples) return {};
    budget_.take_sample();
    is_pending_.push_back(true);
    return Value::Table{{"order", is_pending_.size()}, {"site", sites_ - 1}, {"cue", cue}};
  }

  bool tell(const Value& fields) override {
    const GivenReading given(fields);
    if (!given.has("cue")) given["cue"].expected("the site's class");
    const bool success = yes_or_no(given["value"]);
    if (given.has("order")) {
      if (is_pending_.empty()) {
        throw InputError(
            "a transect cannot be resumed from its picks, which leave out the sites that it "
            "passed. Without `order`, readings count as known before the start");
      }
      const std::size_t pick = whole_number(given["order"], 1, is_pending_.size()) - 1;
      if (!is_pending_[pick]) throw InputError("that pick has a reading already");
      is_pending_[pick] = false;
    }
    policy_->learn({class_id(given["cue"].value()), success});
    return true;
  }

  bool is_over() const override {
    return !budget_.allows(now_ + plan_.search_cost + plan_.sample_cost) || !budget_.has_samples();
  }
  std::vector<std::string> pick_fields() const override { return {"order", "site", "cue"}; }
  std::vector<std::string> reading_fields() const override { return {"cue", "value"}; }

 private:
  std::size_t class_id(const Value& cue) {
    return class_ids_.try_emplace(to_label(cue), class_ids_.size()).first->second;
  }

  TransectPlan plan_;
  Budget budget_;
  std::unique_ptr<TransectPolicy> policy_;
  Ticks now_{0};
  std::size_t sites_ = 0;
  std::map<std::string, std::size_t> class_ids_;
  std::vector<bool> is_pending_;
};

}  // namespace

std::unique_ptr<Campaign> make_transect_campaign(TransectPlan plan,
                                                 std::unique_ptr<TransectPolicy> policy) {
  return std::make_unique<TransectCampaign>(plan, std::move(policy));
}

}  // namespace sortie
