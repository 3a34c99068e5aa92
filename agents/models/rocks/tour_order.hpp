// The order in which to take rocks. A change moves one rock, or turns a stretch of the tour round.
#pragma once

#include "agents/models/rocks/tour_value.hpp"

namespace sortie {

/// Makes the drive through all of its rocks, and on to a finish, short.
void shorten(const Outlook& outlook, RockTour& tour);

/// Raises its value by changes within its first `reach` rocks, and returns that value.
float improve_order(const Outlook& outlook, RockTour& tour, std::size_t reach = most_shortlisted);

}  // namespace sortie
