// A contest that wants files: freopen under cin and cout, and scanf and printf mixed with them.
#include <bits/stdc++.h>
using namespace std;

int main() {
  ofstream("cows.in") << "6 2\n1 2 1 3 3 2\n1 6\n3 5\n";
  freopen("cows.in", "r", stdin);
  int n, queries;
  scanf("%d", &n);
  cin >> queries;
  vector<array<int, 4>> sums(n + 1);
  for (int i = 1, breed; i <= n; i++) cin >> breed, sums[i] = sums[i - 1], sums[i][breed]++;
  for (int a, b; queries-- && scanf("%d", &a) == 1 && cin >> b; puts(""))
    for (int breed : {1, 2, 3}) cout << sums[b][breed] - sums[a - 1][breed], printf(breed < 3 ? " " : ".");
  freopen("cows.out", "w", stdout);
  cout << "done " << n << endl;
  cerr << ifstream("cows.out").rdbuf();
}
