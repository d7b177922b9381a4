;@ topdeck notes 1
;@ memory 200
;@ stack 100
;@ shared 7
a:
;@ in "main" "a.c" 3
;@ stack-limit r11 200 before Call
Call b
;@ line 4
;@ abort "why\n" before HaltB
HaltB
;@ check stray r2 from 1 before Load r1, r2
b: Load r1, r2
Return
;@ ask 0 r1 before Call
