; topdeck run examples/factorial.s --numbers
;
; Alice names a number, and the deck answers with its factorial. Registers have no upper limit, so try 1000.
; It is 27 lands in all, few enough to lay out on a table.

        AInput r1
        Add1 r2             ; the product so far
again:  FIsZero r1
        JumpF done
        Mult r2, r1
        Sub1Cond r1
        Jump again
done:   Output r2
        HaltA
