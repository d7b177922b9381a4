// Random operations on text that is nearly numbers: from string streams, and then from cin, which has no buffer.
#include <bitset>
#include <iomanip>
#include <sstream>

#include "cases.h"

using namespace std;

template <class T> void extract(istream &in) {
  T value = 7;
  in >> value;
  cout << value;
}

void operate(istream &in) {
  char text[8] = "unset";
  string word = "unset";
  if (below(4) == 0) choose_flags(in);
  switch (below(24)) {
    case 0: return extract<short>(in);
    case 1: return extract<unsigned short>(in);
    case 2:
    case 3: return extract<int>(in);
    case 4: return extract<unsigned>(in);
    case 5: return extract<long long>(in);
    case 6: return extract<unsigned long long>(in);
    case 7: return extract<bool>(in);
    case 8: return extract<float>(in);
    case 9:
    case 10: return extract<double>(in);
    case 11: return extract<bitset<3>>(in);
    case 12: in >> text[0]; break;
    case 13: in >> setw(below(4)) >> word; break;
    case 14: in >> setw(1 + below(8)) >> text; break;
    case 15: getline(in, word, pick({'\n', ' '})); break;
    case 16: in >> ws; break;
    case 17: in >> quoted(word, '.', '-'); break;
    case 18: cout << in.getline(text, 1 + below(8)).gcount(); break;
    case 19: cout << in.get(text, 1 + below(8), ' ').gcount(); break;
    case 20: cout << in.read(text, below(5)).gcount(); break;
    case 21: cout << in.ignore(1 + below(9), '\n').gcount(); break;
    case 22: cout << in.peek(); break;
    default:
      if (in.get(text[0])) below(2) ? in.unget() : in.putback(text[0]);
  }
  in.width(0);
  cout << quoted(text) << quoted(word);
}

string token() {
  switch (below(5)) {
    case 0: return to_string(int64_t(any_bits()));
    case 1: return to_string(any_bits());
    case 2: return to_string(any_double()).substr(0, 30);
    default:
      return pick({"-", "+", ".", "e", "E-", "0", "1", "0x", "0X1f", "017", "9", "true", "false", "tru", "1e400",
                   "1e-400", "3.5e38", "1.e2", "inf", "g", "101", "00", "2.4703282292062328e-324"});
  }
}

string some_text(int tokens) {
  string text;
  while (tokens--) text += token(), text += pick({"", "", " ", " ", "\n", "\t "});
  return text;
}

void operate_to_end(istream &in) {
  while (!in.eof()) {
    in.clear();
    operate(in);
    cout << " state " << in.rdstate() << '\n';
  }
  operate(in);
  cout << " state " << in.rdstate() << '\n';
}

int main() {
  cout.precision(17);
  for (int round = 0; round < 400; round++) {
    istringstream in(some_text(below(6)));
    cout << quoted(in.str()) << '\n';
    operate_to_end(in);
  }
  // Exactly between two doubles, but for a digit far beyond those that are kept.
  for (const char *last : {"0", "1"}) {
    istringstream in("9007199254740993." + string(900, '0') + last);
    extract<double>(in);
  }
  operate_to_end(cin);
}
