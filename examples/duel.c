// topdeck run examples/duel.c
//
// A game of Magic for two, inside a game of Magic for two. Push your luck: each spell you add to your storm deals
// 2 to 6 damage when you let it resolve, but roll a 1 and the whole storm is countered.
// The machine rolls the dice, asks each player in turn, and ends the real game in favour of the winner.
#include <stdbool.h>
#include <stdio.h>
#include <topdeck.h>

enum player { ALICE, BOB };
enum { STARTING_LIFE = 40 };

static const char *const names[] = {"Alice", "Bob"};
static const char *const spells[] = {[2] = "Shock", "Lightning Bolt", "Boros Charm", "Lava Axe", "Ball Lightning"};

// Skips everything but the first letter of a line. Ends the game in a draw if nobody is there.
static int answer(enum player player) {
  int first = 0;
  for (;;) {
    unsigned byte = player == ALICE ? topdeck_input_alice() : topdeck_input_bob();
    if (byte == TOPDECK_END && !first) {
      puts("\nThe players agree to a draw.");
      topdeck_halt_draw();
    }
    if (byte == '\n' || byte == TOPDECK_END) return first;
    if (!first && byte > ' ') first = byte;
  }
}

static bool casts_another(enum player player) {
  for (;;) {
    printf("  Cast another? (y/n) ");
    switch (answer(player)) {
      case 'y': case 'Y': return true;
      case 'n': case 'N': return false;
    }
  }
}

// Gives the damage that resolves.
static unsigned take_turn(enum player player, unsigned lethal) {
  unsigned storm = 0;
  do {
    unsigned roll = topdeck_rand6() + 1;
    if (roll == 1) {
      printf("  %s responds with Flusterstorm. Everything is countered!\n", names[!player]);
      return 0;
    }
    storm += roll;
    printf("  %s for %u: %u damage on the stack.\n", spells[roll], roll, storm);
  } while (storm < lethal && casts_another(player));
  return storm;
}

int main(void) {
  unsigned life[] = {STARTING_LIFE, STARTING_LIFE};
  puts("Each spell adds damage to the stack, until you stop and let it resolve.\n"
       "But one time in six, your opponent counters them all.");
  for (enum player player = topdeck_rand20() < 10 ? ALICE : BOB;; player = !player) {
    printf("\nAlice %u, Bob %u. %s's turn.\n", life[ALICE], life[BOB], names[player]);
    unsigned damage = take_turn(player, life[!player]);
    if (damage >= life[!player]) {
      printf("\nThat is lethal. %s wins!\n", names[player]);
      if (player == ALICE) topdeck_halt_alice();
      topdeck_halt_bob();
    }
    life[!player] -= damage;
  }
}
