// A container of one's own, with the rule of five and an iterator that the library's algorithms take.
#include <algorithm>
#include <iostream>
#include <numeric>
#include <string>
#include <utility>
using namespace std;

template <class T> class list {
  struct Node {
    T value;
    Node *next;
  } *head = nullptr;

public:
  struct iterator {
    using iterator_category = forward_iterator_tag;
    using value_type = T;
    using difference_type = ptrdiff_t;
    using pointer = T *;
    using reference = T &;
    Node *node;
    T &operator*() const { return node->value; }
    iterator &operator++() { return node = node->next, *this; }
    bool operator==(iterator other) const { return node == other.node; }
    bool operator!=(iterator other) const { return node != other.node; }
  };

  list(initializer_list<T> values) {
    for (const T &value : values) push(value);
    reverse();
  }
  list(const list &other) {
    cout << "copy ";
    for (const T &value : other) push(value);
    reverse();
  }
  list(list &&other) noexcept : head(exchange(other.head, nullptr)) { cout << "move "; }
  list &operator=(list other) { return swap(head, other.head), *this; }
  ~list() {
    while (head) delete exchange(head, head->next);
  }

  void push(T value) { head = new Node{move(value), head}; }
  void reverse() {
    Node *done = nullptr;
    while (head) done = exchange(head, exchange(head->next, done));
    head = done;
  }
  iterator begin() const { return {head}; }
  iterator end() const { return {nullptr}; }
};

template <class T> ostream &operator<<(ostream &out, const list<T> &all) {
  for (const T &value : all) out << value << " -> ";
  return out << "null";
}

int main() {
  list<string> words = {"one", "a string too long to lie within its object", "three"}, others = words;
  others.reverse();
  cout << words << '\n' << others << '\n';
  words = move(others);
  cout << words << '\n' << others << '\n' << *min_element(words.begin(), words.end()) << '\n';
  list<int> numbers = {3, 1, 4, 1, 5};
  partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  rotate(numbers.begin(), find(numbers.begin(), numbers.end(), 8), numbers.end());
  cout << numbers << endl;
}
