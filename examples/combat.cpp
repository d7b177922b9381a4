// Creatures fight to the last one standing: classes, templates, virtual calls, new and delete, and a static object.

#include <cstdio>
#include <initializer_list>

class Creature {
public:
  Creature(const char *name, int power, int toughness) : name(name), power(power), toughness(toughness) {}
  virtual ~Creature() { std::printf("%s goes to the graveyard\n", name); }

  virtual void strike(Creature &other) { other.suffer(power); }
  virtual void suffer(int damage) { toughness -= damage; }
  bool is_alive() const { return toughness > 0; }

  const char *const name;

protected:
  int power, toughness;
};

struct Armoured : Creature {
  using Creature::Creature;
  void suffer(int damage) override { Creature::suffer(damage - 1); }
};

struct Vampire : Creature {
  using Creature::Creature;
  void strike(Creature &other) override {
    Creature::strike(other);
    toughness++;
  }
};

// A queue that owns what it holds.
template <class T> class Queue {
  struct Node {
    T *item;
    Node *next;
  } *first = nullptr, **end = &first;

public:
  Queue(std::initializer_list<T *> items) {
    for (T *item : items) push(item);
  }
  Queue(const Queue &) = delete;
  ~Queue() {
    while (first) delete pop();
  }

  bool has_two() const { return first && first->next; }
  T &front() { return *first->item; }

  void push(T *item) {
    *end = new Node{item, nullptr};
    end = &(*end)->next;
  }

  T *pop() {
    Node *node = first;
    T *item = node->item;
    if (!(first = node->next)) end = &first;
    delete node;
    return item;
  }
};

static Queue<Creature> arena = {
    new Creature("Bear", 2, 2),
    new Armoured("Tortoise", 1, 4),
    new Vampire("Vampire", 2, 3),
    new Creature("Giant", 3, 3),
};

int main() {
  while (arena.has_two()) {
    Creature *attacker = arena.pop();
    std::printf("%s strikes %s\n", attacker->name, arena.front().name);
    attacker->strike(arena.front());
    if (!arena.front().is_alive()) delete arena.pop();
    arena.push(attacker);
  }
  std::printf("%s wins\n", arena.front().name);
}
