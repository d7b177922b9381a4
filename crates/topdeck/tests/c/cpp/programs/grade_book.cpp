// A first course's program, in C++98: a table of marks with iomanip, and only <iostream>'s share of other headers.
#include <cstdlib>
#include <iomanip>
#include <iostream>
using namespace std;

struct Student {
  string name;
  int marks[3];
  double mean;
};

int count = 0, index;
Student stack[20];

char letter(double mean) { return mean >= 90 ? 'A' : mean >= 80 ? 'B' : mean >= 70 ? 'C' : 'F'; }

int main() {
  srand(time(0));
  cout << "How many students? ";
  cin >> count;
  for (index = 0; index < count; index++) {
    Student &s = stack[index];
    cin.ignore(1000, '\n');
    getline(cin, s.name);
    cin >> s.marks[0] >> s.marks[1] >> s.marks[2];
    s.mean = (s.marks[0] + s.marks[1] + s.marks[2]) / 3.0;
  }
  for (int i = 0; i < count; i++)
    for (int j = 0; j + 1 < count - i; j++)
      if (stack[j].mean < stack[j + 1].mean) swap(stack[j], stack[j + 1]);
  cout << endl << setfill('-') << setw(36) << "" << setfill(' ') << endl;
  cout.setf(ios::fixed | ios::showpoint);
  cout.precision(2);
  for (int i = 0; i < count; i++) {
    cout << left << setw(18) << stack[i].name << right;
    cout << setw(4) << max(stack[i].marks[0], max(stack[i].marks[1], stack[i].marks[2]));
    cout << setw(9) << stack[i].mean << setw(3) << letter(stack[i].mean) << endl;
  }
}
