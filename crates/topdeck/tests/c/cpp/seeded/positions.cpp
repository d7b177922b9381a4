// Random reads, writes and seeks of string streams and files, in each mode.
#include <fstream>
#include <iomanip>
#include <sstream>

#include "cases.h"

using namespace std;

void operate(iostream &stream, bool is_file) {
  char text[40] = {};
  int offset = int(below(24)) - 8, operation = below(9);
  auto from = pick({ios::beg, ios::cur, ios::end});
  // The libraries differ on a file that turns from reading to writing, or back, with no seek between.
  if (is_file) stream.seekg(0, ios::cur);
  switch (operation) {
    case 0: stream << string(below(30), 'i' + offset); break;
    case 1: stream << below(1000); break;
    case 2: stream.read(text, below(12)); break;
    case 3: stream >> text[0]; break;
    case 4: stream.seekg(offset, from); break;
    case 5: stream.seekp(offset, from); break;
    case 6: stream.seekg(below(12)); break;
    case 7: cout << stream.unget().get(); break;
    default: cout << stream.peek();
  }
  cout << ' ' << operation << ' ' << quoted(text) << ' ' << stream.rdstate();
  stream.clear();
  cout << ' ' << (stream.flush(), stream.tellg()) << ' ' << stream.tellp() << '\n';
}

int main() {
  const auto both = ios::in | ios::out;
  for (int round = 0; round < 60; round++) {
    const char *text = pick({"", "0123456789", "a text too long for a short string"});
    stringstream stream(text, pick({both, both, both | ios::ate, ios::in, ios::out, ios::out | ios::app}));
    for (int count = 0; count < 15; count++) operate(stream, false);
    stringstream other = move(stream);
    operate(other, false);
    cout << other.str() << '\n';
  }
  for (int round = 0; round < 20; round++) {
    ofstream("file") << "0123456789";
    fstream stream("file", pick({both, both, both | ios::ate, both | ios::trunc}));
    for (int count = 0; count < 15; count++) operate(stream, true);
    stream.close();
    ostringstream whole;
    whole << ifstream("file").rdbuf();
    for (unsigned char c : whole.str()) cout << (c ? char(c) : '_');
    cout << '\n';
  }
}
