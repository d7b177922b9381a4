// A least-recently-used cache of a list and a hash table, with a hash of one's own.
#include <iostream>
#include <list>
#include <unordered_map>
#include <unordered_set>
using namespace std;

struct PairHash {
  size_t operator()(pair<int, int> key) const { return hash<long long>()(key.first * 1000003LL + key.second); }
};

template <class Key, class Value, class Hash> class Cache {
  list<pair<Key, Value>> order;
  unordered_map<Key, typename decltype(order)::iterator, Hash> places;

public:
  int hits = 0, misses = 0;

  template <class Compute> Value get(Key key, Compute compute) {
    if (auto found = places.find(key); found != places.end()) {
      order.splice(order.begin(), order, found->second);
      return hits++, order.front().second;
    }
    Value value = compute();
    order.emplace_front(key, value);
    places[key] = order.begin();
    if (order.size() > 60) places.erase(order.back().first), order.pop_back();
    return misses++, value;
  }
};

Cache<pair<int, int>, unsigned long long, PairHash> cache;

unsigned long long choose(int n, int k) {
  return k == 0 || k == n ? 1 : cache.get({n, k}, [=] {
    auto left = choose(n - 1, k - 1);
    return left + choose(n - 1, k);
  });
}

int main() {
  cout << choose(44, 22) << ' ';
  cout << cache.hits << ' ' << cache.misses << '\n';
  unordered_set<double> seen;
  unordered_multiset<string> lengths;
  for (int i = 0; i < 500; i++) seen.insert(i * i % 311 / 4.0), lengths.insert(string(i * i % 31, 'x'));
  cout << seen.size() << ' ' << seen.count(0.25) << ' ' << lengths.count(string(25, 'x')) << endl;
}
