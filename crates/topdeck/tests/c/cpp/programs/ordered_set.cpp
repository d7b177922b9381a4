// GCC's policy-based tree as a set, a multiset and a map, and its hash table.
#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>
using namespace std;
using namespace __gnu_pbds;

template <class T, class Less = less<T>>
using ordered = tree<T, null_type, Less, rb_tree_tag, tree_order_statistics_node_update>;

int main() {
  minstd_rand rng;
  ordered<int> set;
  ordered<int, less_equal<int>> bag;
  tree<int, string, greater<int>> names;
  gp_hash_table<int, int> counts;
  for (int i = 0; i < 900; i++) {
    int x = i < 100 ? i : rng() % 150;
    if (i < 100 || rng() % 2) set.insert(x), bag.insert(x / 4), counts[x % 7]++;
    else if (set.erase(x)) bag.erase(bag.upper_bound(x / 4));
    if (i % 50) continue;
    names[x] += 'x';
    cout << set.size() << ' ' << set.order_of_key(x) << ' ' << *set.find_by_order(set.size() / 2) << ' '
         << bag.order_of_key(x / 4) << ' ' << *bag.find_by_order(bag.size() / 3) << ' ' << *prev(bag.end()) << '\n';
  }
  auto copy = set;
  set.clear();
  for (int x : copy) cout << x << ' ';
  for (auto &[x, name] : names) cout << x << name << ' ';
  cout << counts[3] << (set.find_by_order(0) == set.end()) << endl;
}
