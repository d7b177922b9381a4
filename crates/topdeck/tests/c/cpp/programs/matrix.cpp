// Gaussian elimination on nested vectors, with valarray and complex numbers.
#include <cmath>
#include <complex>
#include <iomanip>
#include <iostream>
#include <valarray>
#include <vector>
using namespace std;

template <class T> vector<T> solve(vector<valarray<T>> rows) {
  size_t n = rows.size();
  for (size_t i = 0; i < n; i++) {
    for (size_t j = i + 1; j < n; j++)
      if (abs(rows[j][i]) > abs(rows[i][i])) swap(rows[i], rows[j]);
    rows[i] /= T(rows[i][i]);
    for (size_t j = 0; j < n; j++)
      if (j != i) rows[j] -= rows[i] * T(rows[j][i]);
  }
  vector<T> answer;
  for (auto &row : rows) answer.push_back(row[n]);
  return answer;
}

template <class T> void read_and_solve() {
  size_t n;
  cin >> n;
  vector<valarray<T>> rows(n, valarray<T>(n + 1));
  for (auto &row : rows)
    for (T &x : row) cin >> x;
  for (T x : solve(rows)) cout << setw(24) << x;
  cout << endl;
}

int main() {
  cout << scientific << setprecision(3);
  read_and_solve<double>();
  cout << fixed << showpos;
  read_and_solve<complex<double>>();
  valarray<int> cube(24);
  for (int i = 0; i < 24; i++) cube[i] = i;
  for (int x : valarray<int>(cube[gslice(1, {2, 3}, {12, 2})])) cout << x << ' ';
  cout << valarray<int>(cube[slice(0, 4, 6)]).sum() << endl;
}
