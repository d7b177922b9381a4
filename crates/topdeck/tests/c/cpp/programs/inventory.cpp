// Text and binary files: writing, appending, reading, seeking, and failing to open.
#include <cstdio>
#include <fstream>
#include <iostream>
#include <sstream>
#include <vector>
using namespace std;

struct Record {
  char name[12];
  int count;
  float price;
};

int main() {
  ifstream missing("missing.csv");
  if (!missing) cout << "no file " << missing.is_open() << '\n';
  {
    ofstream out("stock.csv");
    out << "bolt,120,0.05\nnut,300," << 0.025 << endl;
  }
  ofstream(string("stock.csv"), ios::app) << "washer,7,1.5";

  vector<Record> records;
  ifstream in("stock.csv");
  for (string line; getline(in, line);) {
    Record record{};
    char comma;
    stringstream fields(line);
    fields.getline(record.name, sizeof record.name, ',') >> record.count >> comma >> record.price;
    records.push_back(record);
  }
  in.clear();
  cout << in.tellg() << " bytes\n";
  in.seekg(5);
  cout << char(in.get()) << char(in.unget().get()) << char(in.peek()) << in.tellg() << '\n';
  cout << string(istreambuf_iterator<char>(in), {}) << '\n';
  in.close();

  fstream data("stock.dat", ios::in | ios::out | ios::binary | ios::trunc);
  data.write(reinterpret_cast<char *>(records.data()), records.size() * sizeof(Record));
  Record record;
  data.seekg(sizeof record);
  data.read(reinterpret_cast<char *>(&record), sizeof record);
  record.count -= 50;
  data.seekp(-streamoff(sizeof record), ios::cur);
  data.write(reinterpret_cast<char *>(&record), sizeof record);
  data.seekg(0);
  fstream moved = move(data);
  while (moved.read(reinterpret_cast<char *>(&record), sizeof record))
    cout << record.name << ' ' << record.count * record.price << '\n';
  cout << moved.gcount() << moved.eof() << data.is_open() << ifstream("stock.dat", ios::ate).tellg() << '\n';
  cout << remove("stock.csv") << ifstream("stock.csv").fail() << endl;
}
