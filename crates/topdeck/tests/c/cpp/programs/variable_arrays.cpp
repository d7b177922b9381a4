// Arrays of variable length with initialisers, and a main with no type, which only GCC takes.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

struct Cell {
  int count;
  const char *name;
};

template <class T> T total(int n) {
  T parts[n] = {1, 2}, sum = 0;
  for (T part : parts) sum += part;
  return sum;
}

int forgets_to_return() { cout << "start\n"; }

main() {
  forgets_to_return();
  for (int n; cin >> n;) {
    long long ways[n + 1] = {1}, table[3][n] = {{0}}, other[n][n]{};
    bool seen[n]
        = {false};
    Cell cells[n] = {{7, "first"},
                     {8, "second"}}, *links[n] = {nullptr};
    vector<string> names[n] = {};
    for (int i = 0; i < n; i++) {
      ways[i + 1] += 2 * ways[i] + table[2][i]++ + other[i][n - 1]++ + seen[i] + !links[i] + names[i].size();
      seen[i] = true, links[i] = cells, names[i].push_back("used");
      cout << cells[i].count++ << ' ';
    }
    cout << ways[n] << ' ' << total<int>(n) + total<double>(n) << " at line " << __LINE__ << '\n';
  }
}
