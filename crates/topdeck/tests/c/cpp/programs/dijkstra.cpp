// Shortest paths and a spanning tree, in a contest's usual template.
#pragma GCC optimize("O3")
#include <bits/stdc++.h>
using namespace std;
#define int long long
#define all(v) begin(v), end(v)
#define endl '\n'
typedef pair<int, int> pii;

const int N = 200005, INF = 1e18;
vector<pii> adj[N];
int dist[N], parent[N];

int root(int v) { return parent[v] == v ? v : parent[v] = root(parent[v]); }

signed main() {
  ios_base::sync_with_stdio(false);
  cin.tie(NULL), cout.tie(0);
  int n, m;
  cin >> n >> m;
  vector<tuple<int, int, int>> edges(m);
  for (auto &[w, u, v] : edges) cin >> u >> v >> w, adj[u].push_back({v, w}), adj[v].emplace_back(u, w);
  fill(dist, dist + n + 1, INF);
  priority_queue<pii, vector<pii>, greater<pii>> queue;
  for (queue.push({dist[1] = 0, 1}); !queue.empty();) {
    auto [d, u] = queue.top();
    queue.pop();
    if (d > dist[u]) continue;
    for (auto [v, w] : adj[u])
      if (d + w < dist[v]) queue.push({dist[v] = d + w, v});
  }
  for (int v = 1; v <= n; v++) cout << (dist[v] == INF ? -1 : dist[v]) << " \n"[v == n];
  sort(all(edges));
  iota(parent, parent + n + 1, 0);
  int total = 0;
  for (auto [w, u, v] : edges)
    if (root(u) != root(v)) parent[root(u)] = root(v), total += w;
  cout << total << endl;
}
