// Conway's life on bitsets and vector<bool>, with a pause between frames.
#include <bitset>
#include <chrono>
#include <iostream>
#include <mutex>
#include <thread>
#include <vector>
using namespace std;

constexpr int SIDE = 10;
mutex screen;

int main() {
  vector<bitset<SIDE>> rows(SIDE);
  for (auto &row : rows) cin >> row;
  vector<bool> visited(SIDE * SIDE);
  auto start = chrono::steady_clock::now();
  for (int frame = 0; frame < 9; frame++) {
    auto next = rows;
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++) {
        int around = -rows[y][x];
        for (int dy : {SIDE - 1, 0, 1})
          for (int dx : {SIDE - 1, 0, 1}) around += rows[(y + dy) % SIDE].test((x + dx) % SIDE);
        if ((next[y][x] = around == 3 || (around == 2 && rows[y][x]))) visited[y * SIDE + x] = true;
      }
    rows.swap(next);
    this_thread::sleep_for(2ms);
  }
  lock_guard<mutex> lock(screen);
  for (auto &row : rows) cout << row.to_string('.', '#') << ' ' << (~row >> 2) << ' ' << row.count() << '\n';
  for (bool cell : visited) cout << cell;
  cout << '\n' << (chrono::steady_clock::now() - start >= 18ms) << endl;
}
