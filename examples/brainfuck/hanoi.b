The Towers of Hanoi

Each disc has eight cells with the largest disc first:
present / bit / size / from / to / spare / two scratch
The bits count in binary and the disc whose bit turns
on moves; each disc goes round the pegs in one
direction and its neighbours in the other

The number of discs
  >>>>>>>>>>++++
The largest goes from A to C and B is spare
  >>++>+
Lay out the discs
  <<<[<<+
  The next is one smaller
    >>[->>>>>>>>+<<<<+<<<<]>>>>[-<<<<+>>>>]>>>>-
  and has its to and spare swapped
    <<<<<<<[->>>>>>>>+<<<<<+<<<]>>>[-<<<+>>>]<<[->>>>>
    >>>>+<<<<<<<+<<]>>[-<<+>>]<[->>>>>>>+<<<<<<+<]>[-<
    +>]>>>>]
Start at the smallest
  <<<<<<<<<<[>+
  Print the size
    >>>>>>++++++++++[-<++++++++++>]<.+++++.++++++++++.
    >++++[-<---->]<.>++++++[-<----------->]<-.>++++[-<
    ++++>]<<<<<[->>>>+>+<<<<<]>>>>>[-<<<<<+>>>>>]<.<<<
    <[->>>>->+<<<<<]>>>>>[-<<<<<+>>>>>]<++++++++++.>++
    +++[-<----->]<-.
  Print the peg that it leaves
    >++++[-<++++++++>]<+<<<[->>>+>+<<<<]>>>>[-<<<<+>>>
    >]<.<<<[->>>->+<<<<]>>>>[-<<<<+>>>>]++++[-<-------
    ->]<-.>+++++[-<++++++>]<.>+++++[-<------>]<.
  Print the peg that it goes to
    >++++[-<++++++++>]<+<<[->>+>+<<<]>>>[-<<<+>>>]<.[-
    ]++++++++++.[-]
  Turn its pegs
    <<<[->>>+<<<]>[-<+>]>[-<+>]>[-<+>]
  Go back to the smallest
    <<<<<<[>>>>>>>>]<<<<<<<
  Carry to the next disc that moves
    [-<<<<<<<<]<]
