Marks the pairs that have no common factor

Rows are 1 to 23 and columns 1 to 79; Euclid's
algorithm runs by subtraction

For each row
  >++++[-<++++++>]<-[->+
  For each column
    >>++++++++[-<++++++++++>]<-[->+[->+>>>>>>>+<<<<<<<
    <]>>>>>>>>[-<<<<<<<<+>>>>>>>>]<<<<<<<<<<[->>>>>>+>
    >>>+<<<<<<<<<<]>>>>>>>>>>[-<<<<<<<<<<+>>>>>>>>>>]<
    <<<[
      Count both down until one is used up
        >>>>>>+[<<<<<<<<<->>>->>>+<<<<<+<[>-]>[>>>>>>>
        >[-]<<<<<<<<->]>>+<[>-]>[>>>>>[-]<<<<<->]>>>>]
      Go on with the smaller and the difference
        <<<<<<<<<[->>>+<<<]>>>>>>[-<<<<<<+>>>>>>]<<<]
    Print a hash if the divisor is 1
      >>>>>++++[->>++++++++<<]>><<<<<<<<<<->+<[>-]>[>>
      >>>>>>>+++<<<<<<<<<->]>>>>>>>>.[-]<<<<<<<<<<[-]<
      <]
  End the row
    >[-]<++++++++++.[-]<<]
