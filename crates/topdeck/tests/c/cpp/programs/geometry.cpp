// A convex hull, with long double and setprecision.
#include <bits/stdc++.h>
using namespace std;
typedef long double ld;

struct Point {
  long long x, y;
  Point operator-(Point p) const { return {x - p.x, y - p.y}; }
  long long cross(Point p) const { return x * p.y - y * p.x; }
  bool operator<(Point p) const { return tie(x, y) < tie(p.x, p.y); }
  bool operator==(Point p) const { return x == p.x && y == p.y; }
};

int main() {
  int cases;
  for (cin >> cases; cases--;) {
    int n;
    cin >> n;
    vector<Point> points(n), hull;
    for (auto &p : points) cin >> p.x >> p.y;
    sort(points.begin(), points.end());
    points.erase(unique(points.begin(), points.end()), points.end());
    for (int half = 0; half < 2; half++, hull.pop_back(), reverse(points.begin(), points.end())) {
      size_t base = hull.size();
      for (Point p : points) {
        while (hull.size() > base + 1 && (hull.back() - hull.end()[-2]).cross(p - hull.back()) <= 0) hull.pop_back();
        hull.push_back(p);
      }
    }
    ld length = 0, area = 0;
    for (size_t i = 0; i < hull.size(); i++) {
      Point p = hull[i], q = hull[(i + 1) % hull.size()];
      length += sqrtl(powl(p.x - q.x, 2) + powl(p.y - q.y, 2));
      area += p.cross(q) / 2.0L;
    }
    cout << fixed << setprecision(9) << length << ' ' << area << ' ' << atan2(area, length) * 180 / acos(-1) << '\n';
  }
}
