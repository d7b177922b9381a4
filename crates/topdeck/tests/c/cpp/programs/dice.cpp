// The random engines, whose sequences the standard fixes, and their state through a stream.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <random>
#include <sstream>
#include <vector>
using namespace std;

int main() {
  mt19937 twister(2024);
  mt19937_64 wide(7);
  seed_seq seeds{1, 2, 3};
  minstd_rand small(seeds);
  cout << twister() << ' ' << wide() << ' ' << small() << ' ' << ranlux24(5)() << '\n';

  stringstream saved;
  saved << small;
  auto next = small();
  saved >> small;
  cout << saved.str() << ' ' << (small() == next) << '\n';

  // The distributions differ between libraries, so only their laws are printed.
  random_device device;
  default_random_engine engine(device());
  vector<int> faces(6), deck(52);
  uniform_int_distribution<int> die(1, 6);
  normal_distribution<double> height(170, 5);
  double sum = 0;
  for (int i = 0; i < 300; i++) faces.at(die(engine) - 1)++, sum += height(engine);
  iota(deck.begin(), deck.end(), 0);
  auto sorted = deck;
  shuffle(deck.begin(), deck.end(), engine);
  cout << (*min_element(faces.begin(), faces.end()) > 5) << (sum / 300 > 167 && sum / 300 < 173) << (deck != sorted)
       << is_permutation(deck.begin(), deck.end(), sorted.begin()) << (device() != device() || device() != device())
       << endl;
}
