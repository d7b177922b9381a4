// What GCC and its library take, and clang and libc++ by themselves do not.
#pragma GCC optimize("O3,unroll-loops")
#include <algorithm>
#include <bitset>
#include <cinttypes>
#include <cmath>
#include <ext/pb_ds/priority_queue.hpp>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <random>
using namespace std;

int variant[2] = {4, 2};

struct Edge {
  int from, cost;
  bool operator<(const Edge &other) { return cost < other.cost; }
  friend bool operator==(Edge &a, Edge &b) { return a.cost == b.cost; }
};

constexpr double pi = acos(-1), also_pi = 4 * atan(1.0), root = sqrt(2), bits = log2(1e5), power = pow(10, 18);
const int most = pow(10, 3), block = sqrt(most), levels = ceil(log2(most));
int blocks[block + 1], jumps[most][levels];

// The program's own come first.
struct complex {
  static complex zero();
};
complex complex::zero() { return {}; }
int pow(int base, short exponent) { return base + exponent; }

int main() {
  vector<Edge> edges;
  for (register long long i = 0; i < 40; i++) edges.push_back({edges.size(), i * i % 11});
  sort(edges.begin(), edges.end());
  edges.erase(unique(edges.begin(), edges.end()), edges.end());
  printf("%"PRId64" %d %d\n", int64_t(edges.size()), max_element(edges.begin(), edges.end())->cost, 3 < 2 < 1);

  cout << setprecision(17) << pi << ' ' << also_pi << ' ' << root << ' ' << bits << ' ' << power << ' ' << sizeof blocks
       << ' ' << sizeof jumps << ' ' << pow(2, short(5)) << ' ' << pow(2, -1) << ' ' << int(abs(__int128(-5))) << '\n';

  cout << variant[0] << variant[1];
  bitset<128> set;
  for (int bit : {0, 31, 32, 100, 127}) set[bit] = true;
  for (size_t bit = set._Find_first(); bit < set.size(); bit = set._Find_next(bit)) cout << bit << ' ';
  const vector<bool> flags{false, true};
  printf("%d %d %d\n", int(bitset<5>()._Find_first()), flags[0], flags[1]);

  basic_string<int> path = {3, -1000};
  for (int i = 0; i < 9; i++) path += path.size();
  mt19937 engine, letters;
  stringstream text;
  text << path.substr(1).find(7) << (path < path.substr(1)) << uniform_int_distribution<char>('q', 'q')(letters);
  cout << text.str() << '\n';

  __gnu_pbds::priority_queue<int, greater<int>> heap, other;
  vector<decltype(heap)::point_iterator> places;
  for (int i = 0; i < 60; i++) places.push_back((i % 2 ? heap : other).push(engine() % 1000));
  heap.join(other);
  for (int i = 0; i < 60; i += 3) heap.modify(places[i], engine() % 1000), heap.erase(places[i + 1]);
  for (auto copy = heap; !copy.empty(); copy.pop()) cout << copy.top() << ' ';

  fstream file("edges", ios::in | ios::out | ios::trunc | ios::binary);
  file.write((char *)edges.data(), edges.size() * sizeof(Edge));
  file.seekg(-1 * sizeof(Edge), ios::cur).read((char *)&edges[0], sizeof(Edge));
  cout << edges[0].cost << other.size() << endl;
}
