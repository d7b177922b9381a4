;@ topdeck notes 1
;@ layout fixed 26 heap 26 26 arrays 26 26 stack 26 126
;@ stack 100
start:
    ;@ in "main" "watches.c" 14
    ; watches.c:14  int choice = getchar();
    AInput r1
    NumBuild 3
    NumBuild 23
    NumBuild 16
    Mult r0, r0
    Divide r1
    NumBuild 24
    Store r0, r1
    ;@ line 15
    ; watches.c:15  putchar('0' + isatty(0));
    Zero r6
    ;@ ask 4 r6 before NumBuild 3
    NumBuild 3
    FLess r6, r0
    FLess r0, r6
    NumBuild 48
    Move r6, r0
    JumpF start.1
    Add1 r6
start.1:
    Output r6
    ;@ line 16
    ; watches.c:16  fputc('E', stderr);
    NumBuild 69
    ;@ stderr before Output r0
    Output r0
    ;@ line 17
    ; watches.c:17  assert(choice != 'a');
    NumBuild 97
    FLess r1, r0
    FLess r0, r1
    JumpNF start.2
    NumBuild 110
    FLess r1, r0
    FLess r0, r1
    JumpNF start.3
    NumBuild 115
    FLess r1, r0
    FLess r0, r1
    JumpNF start.4
    ;@ line 20
    ; watches.c:20  }
    HaltD
start.2:
    ;@ line 17
    ; watches.c:17  assert(choice != 'a');
    ;@ abort "assertion failed: choice != 'a'" before NumBuild 134
    NumBuild 134
    Move r1, r0
    HaltB
start.3:
    ;@ line 18
    ; watches.c:18  if (choice == 'n') return *none;
    ;@ check null r11 from 1 before HaltD
    HaltD
start.4:
    ;@ line 19
    ; watches.c:19  if (choice == 's') return dive(&choice);
    NumBuild 24
    Move r1, r0
    NumBuild 26
    Move r11, r0
    Call dive
    ;@ line 20
    ; watches.c:20  }
    HaltD
dive:
    ;@ in "dive" "watches.c" 9
    ; watches.c:9  volatile int frame[2] = {*above};
    ;@ stack-limit r11 123 before Load r1, r1
    Load r1, r1
    Add1 r11
    Store r11, r1
    Move r1, r11
    Add1 r1
    NumBuild 0
    Store r1, r0
    ;@ line 10
    ; watches.c:10  return dive(frame) + frame[1];
    Move r1, r11
    Add1 r11
    Call dive
    Sub1Cond r11
    Sub1Cond r11
    Return dive
