// Times through streams, durations, and regular expressions.
#include <chrono>
#include <iomanip>
#include <iostream>
#include <regex>
#include <sstream>
using namespace std;

int main() {
  const regex entry(R"(\[(.+?)\] (\w+)@([a-z]+(?:\.[a-z]+)+) took (\d+)ms)", regex::icase);
  chrono::milliseconds total{};
  for (string line; getline(cin, line);) {
    smatch parts;
    tm when{};
    if (!regex_match(line, parts, entry)) {
      cout << regex_replace(line, regex("[[:space:]]+"), "_") << '\n';
    } else if (istringstream(parts[1]) >> get_time(&when, "%d %b %Y %H:%M")) {
      cout << put_time(&when, "%F %I:%M %p") << ' ' << parts[2] << " at " << parts[3] << '\n';
      total += chrono::milliseconds(stoi(parts[4]));
    } else {
      cout << "bad date " << parts[1] << '\n';
    }
  }
  cout << chrono::duration_cast<chrono::minutes>(total).count() << ' ' << chrono::duration<double>(total).count()
       << endl;
}
