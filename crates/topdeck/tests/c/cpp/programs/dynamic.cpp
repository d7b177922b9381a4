// Dynamic programming: a common subsequence, an increasing one, subset sums and a tour over masks.
#include <bits/stdc++.h>
using namespace std;

int memo[1 << 8][8];

int main() {
  string a, b;
  cin >> a >> b;
  vector best(a.size() + 1, vector<string>(b.size() + 1));
  for (size_t i = 1; i <= a.size(); i++)
    for (size_t j = 1; j <= b.size(); j++)
      best[i][j] = a[i - 1] == b[j - 1]
                       ? best[i - 1][j - 1] + a[i - 1]
                       : max(best[i - 1][j], best[i][j - 1], [](auto &x, auto &y) { return x.size() < y.size(); });
  cout << best.back().back() << '\n';

  vector<int> v(istream_iterator<int>(cin), {}), tails;
  bitset<1000> reachable = 1;
  for (int x : v) {
    auto place = lower_bound(tails.begin(), tails.end(), x);
    if (place == tails.end()) tails.push_back(x);
    else *place = x;
    reachable |= reachable << x;
  }
  cout << tails.size() << ' ' << reachable.count() << '\n';

  memset(memo, -1, sizeof memo);
  function<int(int, int)> tour = [&](int seen, int at) {
    int &cost = memo[seen][at];
    if (seen == 255 || cost >= 0) return max(cost, 0);
    cost = INT_MAX;
    for (int to = 0; to < 8; to++)
      if (!(seen >> to & 1)) cost = min(cost, (v[at] ^ v[to]) + tour(seen | 1 << to, to));
    return cost;
  };
  cout << tour(1, 0) << endl;
}
