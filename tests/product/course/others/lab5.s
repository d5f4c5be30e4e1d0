// One loop in registers, but it tests at the top and reads each temperature twice.
        LOAD COUNT r2
        ADDd 0 0x1000 r1
        LOAD 0x1000 r4
again:  BEQi r2 0 done
        ADD  r3 *r1 r3
        BLE  *r1 r4 next
        LOAD *r1 r4
next:   ADDi r1 1 r1
        SUBi r2 1 r2
        JMPi again
done:   STORE r3 TOTAL
        STORE r4 HIGH
        HALT
