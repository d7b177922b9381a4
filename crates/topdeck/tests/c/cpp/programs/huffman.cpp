// Huffman's code and a trie, on characters read one at a time.
#include <array>
#include <iostream>
#include <map>
#include <memory>
#include <queue>
#include <string>
using namespace std;

struct Tree {
  int weight;
  char least;
  shared_ptr<Tree> left, right;
};

void list_codes(const Tree &tree, string code, map<char, string> &codes) {
  if (!tree.left) codes[tree.least] = code;
  else list_codes(*tree.left, code + '0', codes), list_codes(*tree.right, code + '1', codes);
}

struct Trie {
  array<unique_ptr<Trie>, 2> next;
  char letter = 0;
};

int main() {
  string text, bits;
  map<char, int> weights;
  cin >> noskipws;
  for (char c; cin >> c;) text += c, weights[c]++;
  auto heavier = [](auto &a, auto &b) { return make_pair(a->weight, a->least) > make_pair(b->weight, b->least); };
  priority_queue<shared_ptr<Tree>, vector<shared_ptr<Tree>>, decltype(heavier)> forest(heavier);
  for (auto [c, weight] : weights) forest.push(make_shared<Tree>(Tree{weight, c}));
  while (forest.size() > 1) {
    auto a = forest.top(), b = (forest.pop(), forest.top());
    forest.pop();
    forest.push(make_shared<Tree>(Tree{a->weight + b->weight, min(a->least, b->least), a, b}));
  }
  map<char, string> codes;
  list_codes(*forest.top(), "", codes);
  for (char c : text) bits += codes[c];
  cout << bits << '\n';

  Trie root, *at;
  for (auto &[c, code] : codes) {
    at = &root;
    for (char bit : code)
      at = (at->next[bit - '0'] ? at->next[bit - '0'] : at->next[bit - '0'] = make_unique<Trie>()).get();
    at->letter = c;
  }
  at = &root;
  for (char bit : bits)
    if ((at = at->next[bit - '0'].get())->letter) cout.put(at->letter), at = &root;
}
