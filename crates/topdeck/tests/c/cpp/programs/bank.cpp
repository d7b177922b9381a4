// Exceptions of the program's own and of the library's.
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <vector>
using namespace std;

class Overdrawn : public runtime_error {
public:
  const long long missing;
  Overdrawn(const string &owner, long long missing) : runtime_error(owner + " is overdrawn"), missing(missing) {}
};

struct Account {
  long long cents = 0;
  vector<long long> history;
};

struct Transaction {
  static int count;
  int number = ++count;
  ~Transaction() { cout << "  end of " << number << '\n'; }
};
int Transaction::count = 0;

int main() {
  map<string, Account> bank;
  for (string line; getline(cin, line);) try {
      Transaction transaction;
      istringstream words(line);
      string verb, owner, amount;
      words >> verb >> owner >> amount;
      if (verb == "open") bank[owner];
      else if (verb == "recall") cout << bank.at(owner).history.at(stoi(amount)) << '\n';
      else if (verb == "pay") {
        Account &account = bank.at(owner);
        long long cents = stod(amount) * 100;
        if (account.cents + cents < 0) throw Overdrawn(owner, -account.cents - cents);
        account.cents += cents;
        account.history.push_back(cents);
      } else throw verb;
    } catch (const Overdrawn &error) {
      cout << error.what() << " by " << error.missing << '\n';
    } catch (const invalid_argument &error) {
      cout << "no number: " << error.what() << '\n';
    } catch (const out_of_range &) {
      cout << "out of range\n";
    } catch (const string &verb) {
      cout << "cannot " << quoted(verb) << '\n';
    }
  for (auto &[owner, account] : bank)
    cout << owner << ' ' << account.cents / 100 << '.' << setw(2) << setfill('0') << account.cents % 100 << '\n';
}
