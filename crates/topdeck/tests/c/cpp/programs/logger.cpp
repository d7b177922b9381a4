// A streambuf, manipulators and facets of one's own, and cout sent elsewhere.
#include <iomanip>
#include <iostream>
#include <locale>
#include <sstream>
using namespace std;

class Numbering : public streambuf {
  streambuf *target;
  int line = 0;
  bool is_at_start = true;

  int overflow(int c) override {
    if (c == '!') throw logic_error("no shouting");
    if (is_at_start) ostream(target) << setw(2) << ++line << "| ";
    is_at_start = c == '\n';
    return target->sputc(c);
  }
  int sync() override { return target->sputn("(sync)", 6) == 6 ? 0 : -1; }

public:
  explicit Numbering(streambuf *target) : target(target) {}
};

struct Countdown : streambuf {
  char digits[2] = {'4', ' '};
  int underflow() override { return digits[0] == '1' ? EOF : (setg(digits, digits, digits + 2), --digits[0]); }
};

struct German : numpunct<char> {
  char do_thousands_sep() const override { return '.'; }
  char do_decimal_point() const override { return ','; }
  string do_grouping() const override { return "\3"; }
  string do_truename() const override { return "wahr"; }
  ~German() { cout << "~German\n"; }
};

const int UNIT = ios_base::xalloc();
ostream &metric(ostream &out) { return out.iword(UNIT) = 1, out; }
ostream &unit(ostream &out) { return out << (out.iword(UNIT) ? " km" : " mi"); }

int main() {
  Numbering numbering(cout.rdbuf());
  ostream log(&numbering);
  log << "first\nsecond " << 2.5 << unit << metric << unit << endl << "hey!" << "lost";
  cout << ' ' << log.bad() << '\n';
  log.clear();
  log.exceptions(ios::badbit);
  try {
    log << '!';
  } catch (const logic_error &error) {
    cout << error.what() << '\n';
  }

  Countdown countdown;
  istream in(&countdown);
  in.exceptions(ios::failbit);
  try {
    for (int n;;) in >> n, cout << n << "... ";
  } catch (const ios::failure &error) {
    cout << error.what() << ' ' << in.eof() << '\n';
  }

  ostringstream captured;
  streambuf *screen = cout.rdbuf(captured.rdbuf());
  ios saved(nullptr);
  saved.copyfmt(cout);
  cout << hex << showbase << uppercase << 255 << ' ';
  cout.copyfmt(saved);
  cout << 255;
  cout.rdbuf(screen);
  cout << '<' << captured.str() << ">\n";

  stringstream local;
  local.imbue(locale(local.getloc(), new German));
  local << -1234567 << ' ' << fixed << setprecision(2) << 98765.432 << ' ' << boolalpha << true;
  int whole;
  double part;
  local >> whole >> part;
  cout << local.str() << ' ' << whole << ' ' << part << toupper('x', locale()) << '\n';
}
