// Follows the sequence from START down to 1.
// Leaves the number of steps in STEPS, and the largest number in PEAK.

        ADDi START 0 N      // N is the number that we have reached

again:  BLE  N PEAK check
        ADDi N 0 PEAK       // a new record
check:  BEQi N 1 done       // asked before each step, so 1 takes none
        ADDi STEPS 1 STEPS

        DIVi N 2 HALF
        MULi HALF 2 WHOLE   // this is N again only if nothing was dropped
        BEQ  WHOLE N even

        MULi N 3 N
        ADDi N 1 N
        JMPi again

even:   ADDi HALF 0 N
        JMPi again

done:   HALT
