// A menu that survives bad input with clear and ignore.
#include <iostream>
#include <limits>
using namespace std;

template <class T> bool ask(const char *question, T &answer) {
  while (cout << question, !(cin >> answer)) {
    if (cin.eof()) return false;
    cout << "That is no number.\n";
    cin.clear();
    cin.ignore(numeric_limits<streamsize>::max(), '\n');
  }
  return true;
}

int main() {
  int choice;
  while (ask("1 Celsius, 2 miles, 3 name: ", choice)) {
    float value;
    char name[8], again;
    switch (choice) {
      case 1:
        if (ask("Degrees: ", value)) cout << value << " C is " << value * 9 / 5 + 32 << " F\n";
        break;
      case 2:
        if (ask("Miles: ", value)) cout << value * 1.609344 << " km\n";
        break;
      case 3:
        cin >> ws;
        cin.getline(name, sizeof name);
        cout << "Hello, " << name << " (" << cin.gcount() << ", " << boolalpha << cin.fail() << ")\n";
        cin.clear();
        cin >> again;
        cin.putback(again);
        cout << "Next comes " << char(cin.peek()) << '\n';
        break;
      default: cerr << "No such choice" << endl;
    }
  }
  cout << "Bye" << endl;
}
