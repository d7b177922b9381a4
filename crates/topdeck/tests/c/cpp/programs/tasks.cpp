// Futures, locks and call_once where one thread does all the work, and containers in an arena.
#include <future>
#include <iostream>
#include <map>
#include <memory_resource>
#include <mutex>
#include <numeric>
#include <shared_mutex>
#include <vector>
using namespace std;

int main() {
  char arena[256];
  pmr::monotonic_buffer_resource resource(arena, sizeof arena);
  pmr::vector<long long> numbers(&resource);
  pmr::map<int, pmr::string> names(&resource);
  for (int i = 0; i < 200; i++) numbers.push_back(i * i), names[i % 3] += 'a' + i % 26;
  cout << names[2] << '\n';

  auto sum = [&](int from, int to) { return accumulate(&numbers.at(from), &numbers.at(to), 0LL); };
  auto low = async(sum, 0, 100), high = async(sum, 100, 199), beyond = async(sum, 0, 200);
  cout << low.get() + high.get() << '\n';
  try {
    beyond.get();
  } catch (const out_of_range &) {
    cout << "too far\n";
  }
  try {
    future<void> abandoned = promise<void>().get_future();
    abandoned.get();
  } catch (const future_error &error) {
    cout << error.what() << '\n';
  }

  once_flag once;
  shared_mutex table;
  recursive_mutex nested;
  for (int i = 0; i < 2; i++) {
    call_once(once, [] { cout << "once "; });
    shared_lock reading(table);
    scoped_lock outer(nested), inner(nested);
    cout << table.try_lock();
  }
  cout << table.try_lock() << endl;
  table.unlock();
}
