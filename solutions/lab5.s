// TOTAL = the sum of the COUNT cells from 0x1000, and HIGH = the highest of them.
//
// One loop does both jobs, so each line of the list comes from RAM once.
// It touches no cell but the temperature itself:
//   r1  the address of the next temperature    r3  the sum so far
//   r2  the address just past the last         r4  the highest so far

        ADDd 0 0x1000 r1
        ADD  r1 COUNT r2
        LOAD *r1 r4             // not 0, since every day may be below freezing

again:  LOAD *r1 r5
        ADD  r3 r5 r3
        BLE  r5 r4 next
        ADDi r5 0 r4
next:   ADDi r1 1 r1
        BLT  r1 r2 again

        STORE r3 TOTAL
        STORE r4 HIGH
        HALT
