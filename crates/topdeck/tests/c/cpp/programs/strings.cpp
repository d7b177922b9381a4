// The members of string and string_view, and conversions.
#include <charconv>
#include <cstring>
#include <iostream>
#include <string>
#include <string_view>
using namespace std;

int main() {
  string s;
  getline(cin, s);
  for (size_t at = 0; (at = s.find("the", at)) != string::npos; at += 10) s.replace(at, 3, "<the very>");
  cout << s << '\n' << s.rfind('o') << ' ' << s.find_first_of("xyz") << ' ' << s.find_last_not_of(". ") << '\n';
  s.insert(5, 3, '#').erase(20, 8).append(s, 0, 4);
  cout << s << '\n' << string(s.rbegin(), s.rend()) << '\n' << (s.compare(1, 3, "the") == 0) << (s < "<u") << '\n';
  for (int length : {3, 10, 11, 22, 23, 40, 0}) {
    string t = s;
    t.resize(length, '?');
    t.shrink_to_fit();
    t += t;
    cout << '[' + t + ']' << strlen(t.c_str()) << '\n';
  }
  getline(cin, s);
  for (string_view rest = s; !rest.empty();) {
    string_view field = rest.substr(0, rest.find(','));
    rest.remove_prefix(min(rest.size(), field.size() + 1));
    int number = -1;
    auto [end, error] = from_chars(field.data(), field.data() + field.size(), number, 16);
    cout << field << '=' << number << '/' << end - field.data() << '/' << make_error_code(error).message() << '\n';
  }
  size_t used;
  cout << stoll("  -0x7fffFFFFffff rest", &used, 0) << ' ';
  cout << used << ' ' << stoul("777", nullptr, 8) << ' ' << stof("1e-3") << ' ' << to_string(-2147483647 - 1) << ' '
       << to_string(18446744073709551615ull) << ' ' << to_string(0) << ' ' << to_string(-1e20) << endl;
}
