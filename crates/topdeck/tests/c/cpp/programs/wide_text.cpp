// Wide strings and streams, and UTF-8.
#include <algorithm>
#include <codecvt>
#include <iomanip>
#include <iostream>
#include <locale>
#include <sstream>
using namespace std;

int main() {
  setlocale(LC_ALL, "C.UTF-8");
  wstring line;
  int count;
  wcin >> count >> ws;
  getline(wcin, line);
  reverse(line.begin(), line.end());
  wostringstream out;
  out << setfill(L'·') << setw(20) << line << " narrow " << 2.5 << L' ' << to_wstring(count + stoi(L"12"));
  wcout << out.str() << L' ' << line.size() << endl;
  wcout << wstring_convert<codecvt_utf8<wchar_t>>().to_bytes(line).size() << ' '
        << wstring_convert<codecvt_utf8_utf16<char16_t>, char16_t>().from_bytes("a€😀").size() << endl;
}
