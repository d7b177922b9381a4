// A lazy segment tree and a sparse table in large global arrays, checked by brute force.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

const int N = 1 << 20;
ll sums[4 * N], pending[4 * N], plain[N];
int least[20][N], n = 300;

ll visit(int node, int l, int r, int from, int to, ll add) {
  if (to <= l || r <= from) return 0;
  sums[node] += add * (min(r, to) - max(l, from));
  if (from <= l && r <= to) return pending[node] += add, sums[node];
  int mid = (l + r) >> 1;
  return pending[node] * (min(r, to) - max(l, from)) + visit(node << 1, l, mid, from, to, add) +
         visit(node << 1 | 1, mid, r, from, to, add);
}

int main() {
  mt19937 rng(1);
  ll hash = 0;
  for (int query = 0; query < 400; query++) {
    int a = rng() % n, b = rng() % n;
    auto [from, to] = minmax(a, b);
    ll add = query % 2 ? 0 : ll(rng() % 2000001) - 1000000;
    for_each(plain + from, plain + to + 1, [&](ll &x) { x += add; });
    ll sum = visit(1, 0, n, from, to + 1, add);
    assert(sum == accumulate(plain + from, plain + to + 1, 0LL));
    hash = (hash * 31 + sum) % 998244353;
  }
  copy_n(plain, n, least[0]);
  for (int k = 1; 1 << k <= n; k++)
    for (int i = 0; i + (1 << k) <= n; i++) least[k][i] = min(least[k - 1][i], least[k - 1][i + (1 << (k - 1))]);
  int k = __lg(250 - 17);
  cout << hash << ' ' << min(least[k][17], least[k][250 - (1 << k)]) << ' ' << *min_element(plain + 17, plain + 250)
       << endl;
}
