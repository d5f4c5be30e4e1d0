// Registers for cells, and the stack's own arithmetic.
missing:
        SUB
        POP  r1
        BLTi r1 0 none
        PUSH r1
        JMP  0x07
none:   PUSHi 0
        JMP  0x07

shopping:
        POP  r3
        POP  r2
        POP  r1
        PUSH 0x07
        PUSH r1
        PUSH r3
        PUSH r1
        PUSH r2
        ADDd 0 first 0x07
        JMPi missing
first:  POP  r4
        ADDd 0 second 0x07
        JMPi missing
second: PUSH r4
        ADD
        POP  r1
        POP  0x07
        PUSH r1
        JMP  0x07
