// Seeded choices that are the same under every library.
#pragma once

#include <cstdint>
#include <cstring>
#include <iostream>

inline uint32_t below(uint32_t limit) {
  static uint64_t state = 14;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return uint32_t(state >> 32) % limit;
}

template <class T, size_t N> T pick(const T (&all)[N]) { return all[below(N)]; }

// Of any length, and often at the edge of some type.
inline uint64_t any_bits() {
  uint64_t high = below(UINT32_MAX), bits = high << 32 | below(UINT32_MAX);
  if (below(3) == 0) bits = (uint64_t(1) << pick({0, 15, 16, 31, 32, 63})), bits += below(3) - uint64_t(1);
  else bits >>= below(64);
  return below(3) ? bits : -bits;
}

inline double any_double() {
  uint64_t bits = any_bits();
  double x;
  switch (below(4)) {
    case 0: return memcpy(&x, &bits, sizeof x), x;
    case 1:
      return pick(
          {0.0, -0.0, 0.5, 2.5, 1e5, 999999.5, 1e6, 1e-4, 1e-5, 1e21, 0x1p-44, __builtin_inf(), -__builtin_inf()});
    default: return int64_t(bits) / pick({1.0, 8.0, 100.0, 3.0, 1e9, 1e25});
  }
}

inline void choose_flags(std::ios &stream) {
  using std::ios;
  const ios::fmtflags none{};
  ios::fmtflags flags = pick({ios::dec, ios::dec, ios::hex, ios::oct, none});
  flags |= pick({none, ios::left, ios::right, ios::internal});
  flags |= pick({none, none, ios::fixed, ios::scientific, ios::floatfield});
  for (auto flag : {ios::boolalpha, ios::showbase, ios::showpoint, ios::showpos, ios::uppercase})
    if (below(3) == 0) flags |= flag;
  stream.flags(below(8) ? flags | ios::skipws : flags);
}
