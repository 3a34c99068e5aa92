// The headers that most files include, compiled once. No file may rely on it for an include.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/input_files.hpp"
#include "sim/policy.hpp"
#include "sim/random.hpp"
