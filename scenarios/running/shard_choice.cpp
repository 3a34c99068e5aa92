#include "scenarios/running/shard_choice.hpp"

#include <charconv>
#include <cstdlib>
#include <optional>

#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr std::uint64_t most_shards = 100'000;

std::optional<std::uint32_t> whole_number(std::string_view text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<std::uint32_t> variable(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? whole_number(text) : std::nullopt;
}

std::optional<Shard> place_in_array() {
  const auto id = variable("SLURM_ARRAY_TASK_ID");
  const auto count = variable("SLURM_ARRAY_TASK_COUNT");
  if (!id || !count) return std::nullopt;
  const std::uint32_t lowest = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
  const std::uint32_t step = std::max(1U, variable("SLURM_ARRAY_TASK_STEP").value_or(1));
  const std::uint32_t evenly_spaced_end = lowest + step * (*count - 1);
  if (variable("SLURM_ARRAY_TASK_MAX").value_or(evenly_spaced_end) != evenly_spaced_end) {
    throw InputError("--shard auto: this job array has gaps; give --shard I/N instead");
  }
  return Shard{(*id - lowest) / step, *count};
}

std::optional<Shard> place_among_tasks() {
  // A batch script sees SLURM_NTASKS too, but only the tasks of `srun` see SLURM_STEP_NUM_TASKS.
  for (const auto& [rank, size] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        std::pair("PMI_RANK", "PMI_SIZE"), std::pair("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")}) {
    if (variable(rank) && variable(size)) return Shard{*variable(rank), *variable(size)};
  }
  return std::nullopt;
}

Shard checked(std::optional<std::uint64_t> index, std::optional<std::uint64_t> count,
              const std::string& text) {
  if (index && count && *index < *count && *count <= most_shards) {
    return {static_cast<std::uint32_t>(*index), static_cast<std::uint32_t>(*count)};
  }
  throw InputError(fmt::format(
      "--shard: found {}, expected auto, or I/N with I from 0 to N - 1 and N up to 100,000", text));
}

}  // namespace

Shard choose_shard(const std::string& text) {
  if (text != "auto") {
    const std::size_t slash = std::min(text.find('/'), text.size());
    return checked(whole_number(text.substr(0, slash)),
                   whole_number(text.substr(std::min(slash + 1, text.size()))), text);
  }
  const std::optional<Shard> in_array = place_in_array();
  const std::optional<Shard> among_tasks = place_among_tasks();
  if (!in_array && !among_tasks) {
    throw InputError("--shard auto works under a Slurm job array, srun or mpirun; give I/N here");
  }
  const Shard outer = in_array.value_or(Shard());
  const Shard inner = among_tasks.value_or(Shard());
  const std::uint64_t index = std::uint64_t{outer.index} * inner.count + inner.index;
  const std::uint64_t count = std::uint64_t{outer.count} * inner.count;
  return checked(index, count, fmt::format("{}/{}", index, count));
}

}  // namespace sortie
