The first 200 Fibonacci numbers

Each decimal place has eight cells with the units
first: present / a / b / sum / gap and three scratch

Start with a = 0 and b = 1
  >>++++++++++[-<<++++++++++++++++++++>>]<<>>>>>>>>>+>
  >+<<<<<<<<<<<[-
  Print b from its highest place
    >>>>>>>>>[>>>>>>>>]<<<<<<<<[>>>++++++[-<++++++++>]
    <.>++++++[-<-------->]<<<<<<<<<<<]>++++++++++.[-]
  Add place by place; sum starts as the carry
    >>>>>>>[>[->>+<<]>[-<+>>+<]>>++++++++++
    Count the sum into b and carry at ten
      <[-<+>>->+<[>-]>[<<<[->>+<<]>>>>>>>>>+<<<[-]+<<<
      ->]<<<]>[-]>>>>]
  Go back to the count
    <<<<<<<<[<<<<<<<<]<]
