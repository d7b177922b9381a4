Greets the world

Set four cells to 70 and 100 and 30 and 10
  ++++++++++[->+++++++>++++++++++>+++>+<<<<]
Print Hello
  >++.>+.+++++++..+++.>++.
Print World!
  <<+++++++++++++++.>.+++.------.--------.>+.>.
