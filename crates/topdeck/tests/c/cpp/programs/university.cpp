// Multiple and virtual inheritance, and the order of construction.
#include <iostream>
#include <list>
#include <string>
using namespace std;

struct Person {
  string name;
  Person(string name) : name(move(name)) { cout << "Person "; }
  virtual ~Person() { cout << "~Person " << name << '\n'; }
  virtual string role() const { return "person"; }
};

struct Student : virtual Person {
  int year;
  Student(string name, int year) : Person(name), year(year) { cout << "Student "; }
  ~Student() { cout << "~Student "; }
  string role() const override { return "student of year " + to_string(year); }
};

struct Teacher : virtual Person {
  float salary;
  Teacher(string name, float salary) : Person(name), salary(salary) { cout << "Teacher "; }
  ~Teacher() { cout << "~Teacher "; }
  string role() const override { return "teacher on " + to_string(salary); }
};

struct Assistant : Student, Teacher {
  Assistant(string name) : Person(name), Student("", 5), Teacher("", 1200.5f) { cout << "Assistant "; }
  string role() const override { return Student::role() + " and " + Teacher::role(); }
};

int main() {
  list<Person *> people = {new Student("Sue", 2), new Assistant("Aloysius with a long name"), new Teacher("Tom", 4e3f)};
  people.reverse();
  for (Person *person : people) {
    cout << '\n' << person->name << ": " << person->role();
    if (auto *student = dynamic_cast<Student *>(person))
      cout << (dynamic_cast<Teacher *>(student) ? " (both)" : " (one)");
  }
  cout << endl;
  for (; !people.empty(); people.pop_front()) delete people.front();
}
