// A tour of <algorithm> and <numeric>, and sorts long enough to partition.
#include <algorithm>
#include <forward_list>
#include <functional>
#include <iostream>
#include <iterator>
#include <numeric>
#include <vector>
using namespace std;

template <class Range> void show(const char *what, const Range &all) {
  cout << what;
  for (auto x : all) cout << ' ' << x;
  cout << '\n';
}

int main() {
  vector<int> v(90), odd, both;
  generate(v.begin(), v.end(), [x = 7u]() mutable { return int((x = x * 1103515245 + 12345) >> 16) % 199 - 99; });
  vector<double> halves(v.begin(), v.end());
  sort(halves.begin(), halves.end(), greater<double>());
  show("down", halves);
  nth_element(v.begin(), v.begin() + 45, v.end());
  cout << "median " << v[45] << '\n';
  sort(v.begin(), v.end());
  copy_if(v.begin(), v.end(), back_inserter(odd), [](int x) { return x % 2; });
  set_difference(v.begin(), v.end(), odd.begin(), odd.end(), back_inserter(both));
  show("even", both);
  inplace_merge(v.begin(), stable_partition(v.begin(), v.end(), [](int x) { return x % 3; }), v.end());
  adjacent_difference(v.begin(), v.end(), v.begin());
  show("gaps", v);
  partial_sort(v.begin(), v.begin() + 5, v.end(), greater<>());
  v.resize(5);
  cout << inner_product(v.begin(), v.end(), v.rbegin(), 0) << ' ' << reduce(v.begin(), v.end()) << '\n';
  forward_list<int> chain(odd.rbegin(), odd.rend());
  chain.sort(), chain.unique(), chain.remove_if([](int x) { return x < 0; });
  show("chain", chain);

  int columns[] = {0, 1, 2, 3, 4, 5};
  do {
    bool is_safe = true;
    for (int i = 0; i < 6; i++)
      for (int j = 0; j < i; j++) is_safe &= abs(columns[i] - columns[j]) != i - j;
    if (is_safe) show("queens", columns);
  } while (next_permutation(begin(columns), end(columns)));
}
