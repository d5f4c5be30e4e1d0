// The main program: WALK = the gap from HOME to SHOP, plus that from SHOP to SCHOOL.

        ADDi HOME 0 FROM
        ADDi SHOP 0 TO
        ADDd 0 at_shop 0x07
        JMPi gap
at_shop:
        ADDi LENGTH 0 WALK      // the next call will overwrite LENGTH

        ADDi SHOP 0 FROM
        ADDi SCHOOL 0 TO
        ADDd 0 at_school 0x07   // the same function, but another way back
        JMPi gap
at_school:
        ADD  WALK LENGTH WALK
        HALT                    // or we would run on into gap

// gap: LENGTH = the distance between FROM and TO. Returns to the address in 0x07.
gap:    BLT  TO FROM down
        SUB  TO FROM LENGTH
        JMP  0x07
down:   SUB  FROM TO LENGTH
        JMP  0x07
