// Decides whether two catalogs describe one study, so that their missions may share a store.
#pragma once

#include <span>
#include <string>

#include "analysis/store/catalog.hpp"

namespace sortie {

/// The study that holds both: all their trials, policies, cases and sweep values, with those of
/// `incoming` first unless it only picks some of the stored cases or values. Throws an InputError
/// that lists what else differs, unless that concerns only policies in `redo`. `place` names the
/// store in that message. Its verdicts cover only what `incoming` asks for.
Catalog extend(const Catalog& stored, const Catalog& incoming, std::span<const std::string> redo,
               const std::string& place);

/// The same for two parts of a study, whose verdicts cover what either asked for.
Catalog join(const Catalog& first, const Catalog& second, const std::string& place);

}  // namespace sortie
