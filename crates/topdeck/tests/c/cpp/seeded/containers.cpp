// Random changes to containers whose elements have every size and mixture, to try the layouts that their memory gets.
#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <vector>

#include "cases.h"

using namespace std;

int targets[200];

struct Mixed {
  short low;
  char flag;
  int *target;
  long long key;
  Mixed(int n = 0) : low(-n), flag(n % 2), target(targets + n), key(n * 5000000000) {}
  operator int() const { return key / 5000000000 + low + (target - targets) + flag - (target - targets) % 2; }
};

struct Triple {
  unsigned char parts[3];
  Triple(int n = 0) : parts{uint8_t(n), uint8_t(n / 2), uint8_t(n / 3)} {}
  operator int() const { return parts[0] + parts[1] - parts[0] / 2 + parts[2] - parts[0] / 3; }
};

struct Nested {
  vector<short> parts;
  Nested(int n = 0) : parts(n % 4 + 1, n) {}
  operator int() const { return parts.back(); }
};

template <class Container> void churn() {
  Container all, other;
  multimap<int, typename Container::value_type> kept;
  auto less = [](int a, int b) { return a / 4 < b / 4; };
  for (int round = 0; round < 120; round++) {
    size_t from = below(all.size() + 1), count = below(all.size() - from + 1);
    int value = below(128);
    auto first = next(all.begin(), from), last = next(first, count);
    switch (below(11)) {
      case 0: all.push_back(value); break;
      case 1: all.insert(first, value % 9, value); break;
      case 2: all.emplace(first, value); break;
      case 3: all.erase(first, next(first, count / 2)); break;
      case 4: other.assign(first, last); break;
      case 5: all.insert(first, other.begin(), next(other.begin(), min<size_t>(other.size(), 20))); break;
      case 6: rotate(all.begin(), first, last); break;
      case 7: count ? copy_backward(all.begin(), first, last) : last; break;
      case 8: all.resize(value / 3), all.swap(other); break;
      case 9: all.insert(all.end(), {value, value / 2, value / 3}); break;
      default:
        if constexpr (is_same_v<Container, list<Mixed>>) all.sort(less);
        else stable_sort(first, last, less);
    }
    if (!all.empty()) kept.emplace(value % 16, all.back());
    if (kept.size() > 12) kept.erase(next(kept.begin(), value % 12));
    uint32_t sum = all.size();
    for (int element : all) sum = sum * 31 + element;
    for (auto &[key, element] : kept) sum = sum * 31 + key + int(element);
    cout << sum << (round % 8 == 7 ? '\n' : ' ');
  }
}

int main() {
  churn<vector<int>>();
  churn<vector<Mixed>>();
  churn<vector<Triple>>();
  churn<vector<Nested>>();
  churn<deque<Mixed>>();
  churn<list<Mixed>>();
}
