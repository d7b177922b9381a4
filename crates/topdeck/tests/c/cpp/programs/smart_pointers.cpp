// shared_ptr and weak_ptr in a tree, deleters, and std::any.
#include <any>
#include <iostream>
#include <memory>
#include <string>
#include <vector>
using namespace std;

struct Node : enable_shared_from_this<Node> {
  string name;
  any note;
  weak_ptr<Node> parent;
  vector<shared_ptr<Node>> children;

  explicit Node(string name) : name(name) {}
  ~Node() { cout << "free " << name << '\n'; }

  shared_ptr<Node> add(string child, any note = {}) {
    children.push_back(make_shared<Node>(child));
    children.back()->parent = shared_from_this();
    children.back()->note = move(note);
    return children.back();
  }
  string path() const {
    auto above = parent.lock();
    return (above ? above->path() : "") + "/" + name;
  }
};

int main() {
  auto root = make_shared<Node>("root");
  auto leaf = root->add("usr", 7)->add("lib", string("libraries"));
  weak_ptr<Node> middle = leaf->parent;
  cout << leaf->path() << ' ' << leaf.use_count() << ' ' << any_cast<int>(middle.lock()->note) << '\n';
  try {
    any_cast<int>(leaf->note);
  } catch (const bad_cast &error) {
    cout << error.what() << ": it is " << any_cast<string &>(leaf->note) << '\n';
  }
  root.reset();
  cout << leaf->path() << ' ' << middle.expired() << '\n';
  try {
    shared_ptr<Node> revived(middle);
  } catch (const exception &error) {
    cout << error.what() << '\n';
  }
  shared_ptr<int> squares(new int[4]{0, 1, 4, 9}, [](int *all) { cout << "deleter " << all[3] << '\n', delete[] all; });
  shared_ptr<int> third(squares, squares.get() + 2);
  squares = nullptr;
  cout << *third << ' ' << squares << '\n';
}
