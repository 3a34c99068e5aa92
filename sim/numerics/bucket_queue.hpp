// The queue of a search for fastest paths (Dial, 1969). Nodes wait in buckets of time that are no
// wider than the shortest step, so their order within a bucket does not matter. Where steps differ
// too much for that, a node may come out again with a better time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace sortie {

class BucketQueue {
 public:
  /// A key is never pushed more than `longest` beyond that of the node being visited.
  BucketQueue(std::int64_t shortest = 1, std::int64_t longest = 1)
      : shift_(std::bit_width<std::uint64_t>(
                   std::max({shortest, longest / most_buckets, std::int64_t{1}})) -
               1),
        buckets_(std::bit_ceil<std::uint64_t>((longest >> shift_) + 2)) {}

  /// `time` is the node's, by which `drain` tells that it has been pushed again since.
  void push(std::int64_t key, std::uint32_t node, std::int64_t time) {
    if (waiting_++ == 0) current_ = key >> shift_;
    bucket(key >> shift_).push_back({node, static_cast<std::uint32_t>(time)});
  }

  /// Visits nodes by rising key, and ends empty. It stops at keys beyond `limit`, which `visit` may
  /// lower.
  template <class Visit>
  void drain(const std::int64_t* times, const std::int64_t& limit, const Visit& visit) {
    for (; waiting_ > 0; ++current_) {
      std::vector<Entry>& entries = bucket(current_);
      const bool is_wanted = current_ << shift_ <= limit;
      for (std::size_t i = 0; is_wanted && i < entries.size(); ++i) {
        const Entry entry = entries[i];
        if (entry.stamp == static_cast<std::uint32_t>(times[entry.node])) visit(entry.node);
      }
      waiting_ -= entries.size();
      entries.clear();
    }
  }

 private:
  static constexpr std::int64_t most_buckets = 1024;

  struct Entry {
    std::uint32_t node;
    std::uint32_t stamp;
  };

  std::vector<Entry>& bucket(std::int64_t number) {
    return buckets_[number & (buckets_.size() - 1)];
  }

  int shift_;
  std::vector<std::vector<Entry>> buckets_;
  std::int64_t current_ = 0;
  std::size_t waiting_ = 0;
};

}  // namespace sortie
