// Recursive descent over a string stream, with std::function, variant and optional.
#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <optional>
#include <sstream>
#include <variant>
using namespace std;

using Function = function<double(double)>;
map<string, variant<double, Function>> names = {
    {"pi", 3.14159265358979}, {"sqrt", Function([](double x) { return sqrt(x); })},
    {"half", Function(bind(divides<double>(), placeholders::_1, 2))}, {"nothing", Function()}};

struct Parser {
  stringstream in;

  bool take(char wanted) { return (in >> ws).peek() == wanted && in.get(); }
  double sum() {
    double x = product();
    for (;;)
      if (take('+')) x += product();
      else if (take('-')) x -= product();
      else return x;
  }
  double product() {
    double x = atom();
    for (;;)
      if (take('*')) x *= atom();
      else if (!take('/')) return x;
      else if (double y = atom()) x /= y;
      else throw domain_error("division by zero");
  }
  optional<string> name() {
    string word;
    while (isalpha(in.peek())) word += in.get();
    return word.empty() ? nullopt : make_optional(word);
  }
  double atom() {
    double x;
    if (take('(')) return x = sum(), take(')') ? x : throw runtime_error("missing )");
    if (isdigit(in.peek()) && in >> x) return x;
    auto &meaning = names[name().value()];
    if (take('=')) meaning = sum();
    return holds_alternative<double>(meaning) ? get<double>(meaning) : get<Function>(meaning)(atom());
  }
};

int main() {
  for (string line; getline(cin, line);) {
    Parser parser{stringstream(line + ';')};
    try {
      cout << line << " -> " << parser.sum() << endl;
    } catch (exception &error) {
      cout << error.what() << endl;
    }
  }
}
