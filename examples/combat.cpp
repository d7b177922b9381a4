// Creatures fight to the last one standing: classes, virtual calls, containers, smart pointers and streams.

#include <deque>
#include <iostream>
#include <memory>
#include <string>

class Creature {
public:
  Creature(std::string name, int power, int toughness) : name(std::move(name)), power(power), toughness(toughness) {}
  virtual ~Creature() { std::cout << name << " goes to the graveyard\n"; }

  virtual void strike(Creature &other) { other.suffer(power); }
  virtual void suffer(int damage) { toughness -= damage; }
  bool is_alive() const { return toughness > 0; }

  const std::string name;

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

int main() {
  std::deque<std::unique_ptr<Creature>> arena;
  arena.push_back(std::make_unique<Creature>("Bear", 2, 2));
  arena.push_back(std::make_unique<Armoured>("Tortoise", 1, 4));
  arena.push_back(std::make_unique<Vampire>("Vampire", 2, 3));
  arena.push_back(std::make_unique<Creature>("Giant", 3, 3));

  while (arena.size() > 1) {
    auto attacker = std::move(arena.front());
    arena.pop_front();
    std::cout << attacker->name << " strikes " << arena.front()->name << '\n';
    attacker->strike(*arena.front());
    if (!arena.front()->is_alive()) arena.pop_front();
    arena.push_back(std::move(attacker));
  }
  std::cout << arena.front()->name << " wins" << std::endl;
}
