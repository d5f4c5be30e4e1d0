// missing(need, have): need - have, or 0 if that is negative.
// It calls nothing, so its return address is safe in 0x07.
missing:
        POP  HAVE               // the last argument is on top
        POP  NEED
        BLE  NEED HAVE enough
        SUB  NEED HAVE SHORT
        PUSH SHORT
        JMP  0x07
enough: PUSHi 0
        JMP  0x07

// shopping(guests, cups, plates): missing(guests, cups) + missing(guests, plates).
shopping:
        POP  PLATES
        POP  CUPS
        POP  GUESTS
        PUSH 0x07               // the calls below will overwrite it
        PUSH GUESTS             // kept for the second call
        PUSH PLATES

        PUSH GUESTS
        PUSH CUPS
        ADDd 0 got_cups 0x07
        JMPi missing
got_cups:
        POP  NEW_CUPS
        POP  PLATES
        POP  GUESTS
        PUSH NEW_CUPS           // kept for the sum

        PUSH GUESTS
        PUSH PLATES
        ADDd 0 got_plates 0x07
        JMPi missing
got_plates:
        POP  NEW_PLATES
        POP  NEW_CUPS
        ADD  NEW_CUPS NEW_PLATES TOTAL

        POP  0x07               // pushed first, so it comes off last
        PUSH TOTAL
        JMP  0x07
