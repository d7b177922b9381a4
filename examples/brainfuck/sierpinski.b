Sierpinski's triangle as Pascal's triangle modulo 2

Each column has five cells:
present / bit / the old bit on its left / two scratch

64 rows and the first is one set bit
  >>++++++++[-<<++++++++>>]<<>>>>>>+>+<<<<<<<[-
  For each column
    >>>>>>[
    Print a space or a hash
      >>>>++++[-<++++++++>]<<<[->>+++>>>>+<<<+<<<]>>>[
      -<<<+>>>]<.[-]
    Flip the bit if the one on its left was set
      <[->+<<[->>-<<]>>[-<<+>>]<]>>>]
  Add a column and go back
    >>[-<+>]<<+[<<<<<]>++++++++++.[-]<<]
