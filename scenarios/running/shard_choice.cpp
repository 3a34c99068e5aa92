#include "scenarios/running/shard_choice.hpp"

#include <charconv>
#include <cstdlib>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include "analysis/store/store.hpp"
#include "sim/config/errors.hpp"
#include "sim/input_files.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_shards = 100'000;
constexpr const char* numbering_name = ".task-numbers";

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

/// The arrays that have left shards in `out`, if each of their tasks ran `ranks` processes.
std::set<TaskNumbers> earlier_arrays(const fs::path& out, std::uint32_t ranks) {
  std::set<TaskNumbers> arrays;
  for (const fs::path& folder : shard_folders(out)) {
    const std::string name = folder.filename();
    const std::optional<std::uint32_t> shards = whole_number(name.substr(name.rfind('-') + 1));
    if (!shards || *shards % ranks != 0) continue;
    TaskNumbers array{.count = *shards / ranks};
    std::ifstream(folder / numbering_name) >> array.first >> array.step;
    if (array.step > 0) arrays.insert(array);
  }
  return arrays;
}

/// The array that divides the study: this one, or the earlier one that it repeats a part of.
TaskNumbers dividing_array(std::uint32_t task, std::uint32_t count, std::set<TaskNumbers> earlier) {
  const TaskNumbers own{variable("SLURM_ARRAY_TASK_MIN").value_or(0),
                        std::max(1U, variable("SLURM_ARRAY_TASK_STEP").value_or(1)), count};
  const std::uint32_t even_last = own.first + own.step * (count - 1);
  const std::uint32_t last = variable("SLURM_ARRAY_TASK_MAX").value_or(even_last);
  if (last == even_last && earlier.contains(own)) return own;
  std::erase_if(earlier, [&](const TaskNumbers& array) {
    return array.count < count || !array.contains(own.first) || !array.contains(task) ||
           !array.contains(last);
  });
  if (earlier.size() == 1) return *earlier.begin();
  if (earlier.empty() && last == even_last) return own;
  throw InputError(fmt::format("--shard auto: {}; give --shard I/N instead",
                               earlier.empty()
                                   ? "this job array has gaps, and repeats no earlier one"
                                   : "these tasks fit several earlier divisions of the study"));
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

std::optional<Shard> parse_shard(const std::string& text) {
  if (text.empty()) return Shard();
  if (text == "auto") return std::nullopt;
  const std::size_t slash = std::min(text.find('/'), text.size());
  return checked(whole_number(text.substr(0, slash)),
                 whole_number(text.substr(std::min(slash + 1, text.size()))), text);
}

ShardChoice::ShardChoice(const std::string& text, const fs::path& out) {
  if (const std::optional<Shard> given = parse_shard(text)) {
    shard_ = *given;
    return;
  }
  const auto task = variable("SLURM_ARRAY_TASK_ID");
  const auto tasks = variable("SLURM_ARRAY_TASK_COUNT");
  const std::optional<Shard> among_tasks = place_among_tasks();
  if (!(task && tasks) && !among_tasks) {
    throw InputError("--shard auto works under a Slurm job array, srun or mpirun; give I/N here");
  }
  const Shard inner = among_tasks.value_or(Shard());
  std::uint64_t index = inner.index;
  if (task && tasks) {
    array_ = dividing_array(*task, *tasks, earlier_arrays(out, std::max(1U, inner.count)));
    index += std::uint64_t{(*task - array_.first) / array_.step} * inner.count;
  }
  const std::uint64_t count = std::uint64_t{array_.count} * inner.count;
  shard_ = checked(index, count, fmt::format("{}/{}", index, count));
}

void ShardChoice::remember_in(const fs::path& folder) const {
  if (shard_.count == 1 || (array_.first == 0 && array_.step == 1)) return;
  write_file(folder / numbering_name, fmt::format("{} {}\n", array_.first, array_.step));
}

fs::path shard_folder(const fs::path& out, Shard shard) {
  return shard.count == 1 ? out : out / fmt::format("shard-{}-of-{}", shard.index, shard.count);
}

}  // namespace sortie
