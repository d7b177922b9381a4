// Breadth-first search, with queue, deque and stack.
#include <deque>
#include <iostream>
#include <map>
#include <queue>
#include <stack>
#include <vector>
using namespace std;

char grid[50][50];

int main() {
  int rows = 0;
  while (cin >> grid[rows]) rows++;
  using Cell = pair<int, int>;
  map<Cell, Cell> from = {{{1, 1}, {0, 0}}};
  queue<Cell> open;
  Cell at;
  for (open.emplace(1, 1); at = open.front(), grid[at.first][at.second] != 'E'; open.pop())
    for (Cell step : {Cell{0, 1}, {1, 0}, {0, -1}, {-1, 0}}) {
      Cell next{at.first + step.first, at.second + step.second};
      if (grid[next.first][next.second] != '#' && from.insert({next, at}).second) open.push(next);
    }
  stack<Cell> path;
  for (; at.first; at = from[at]) path.push(at);
  for (char mark = 0; !path.empty(); path.pop()) grid[path.top().first][path.top().second] = 'a' + mark++ % 26;
  for (int row = 0; row < rows; row++) cout << grid[row] << '\n';

  // Enough to cross the deque's blocks at both ends.
  deque<int> circle;
  for (int i = 1; i <= 3000; i++) i % 3 ? circle.push_back(i) : circle.push_front(i);
  circle.insert(circle.begin() + 1500, 5, -1);
  while (circle.size() > 3) circle.push_back(circle.front()), circle.erase(circle.begin(), circle.begin() + 2);
  cout << circle[0] << ' ' << circle[1] << ' ' << circle[2] << endl;
}
