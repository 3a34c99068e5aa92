#include "sim/system/build.hpp"

#include <cstdio>
#include <cstdlib>

#ifdef __x86_64__
namespace {

// This file alone is compiled for any x86-64, and this runs before the library's other
// initialisers. An older processor would otherwise die of an illegal instruction, with nobody to
// catch an exception.
[[gnu::constructor(101)]] void refuse_older_processors() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    return;
  }
  std::fputs("sortie: this processor lacks AVX2, FMA or BMI2; Sortie needs x86-64-v3\n", stderr);
  std::_Exit(1);
}

}  // namespace
#endif
