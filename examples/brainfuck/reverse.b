Prints its input backwards once the input ends
The end must leave the cell unchanged or make it 0

Read the bytes into cells 1 and up
  >,[>,]
Print them on the way back
  <[.<]
