// Miller-Rabin and Pollard's rho with __int128, a 64-bit long, and GCC's built-ins.
#include <bits/stdc++.h>
using namespace std;

ostream &operator<<(ostream &out, __int128 n) { return n > 9 ? out << n / 10 << int(n % 10) : out << int(n); }

long times(long a, long b, long m) { return (__int128)a * b % m; }
long power(long a, long e, long m) { return e ? times(power(times(a, a, m), e / 2, m), e & 1 ? a : 1, m) : 1; }

bool is_prime(long n) {
  if (n < 4) return n > 1;
  int twos = __builtin_ctzl(n - 1);
  for (long a : {2, 3, 5, 7, 11, 13, 17, 19, 23}) {
    long x = power(a, (n - 1) >> twos, n);
    int left = twos;
    if (a % n == 0 || x == 1) continue;
    while (left && x != n - 1) x = times(x, x, n), left--;
    if (!left) return false;
  }
  return true;
}

void factor(long n, multiset<long> &found) {
  if (n == 1) return;
  if (is_prime(n)) return void(found.insert(n));
  long d = n % 2 ? n : 2;
  for (long c = 1; d == n; c++) {
    auto next = [&](long x) { return (times(x, x, n) + c) % n; };
    for (long x = 2, y = next(x); (d = __gcd(abs(x - y), n)) == 1;) x = next(x), y = next(next(y));
  }
  factor(d, found), factor(n / d, found);
}

int main() {
  for (long n; cin >> n;) {
    multiset<long> found;
    factor(n, found);
    cout << n << " lg " << __lg(n) << " bits " << __builtin_popcountl(n) << " square " << (__int128)n * n << ':';
    for (long p : found) cout << ' ' << p;
    cout << ' ' << max(found.size(), 2ul) << ' ' << lcm(n % 1000, 12L) << '\n';
  }
}
