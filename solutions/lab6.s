// divide(a, b): leaves the quotient, then the remainder.
// The comments show the stack, oldest first.
divide: POP  B
        POP  A
        PUSH A
        PUSH B
        DIV                     // a/b
        PUSH A                  // a/b, a
        PUSH A
        PUSH B
        DIV                     // a/b, a, a/b
        PUSH B
        MUL                     // a/b, a, a/b*b
        SUB                     // a/b, a - a/b*b
        JMP  0x07

// clock(seconds): leaves hours, then minutes, then seconds.
clock:  POP  TIME
        PUSH 0x07               // the way back
        PUSH TIME
        PUSHi 3600
        ADDd 0 got_hours 0x07
        JMPi divide
got_hours:                      // the way back, hours, the seconds left over
        PUSHi 60
        ADDd 0 got_minutes 0x07
        JMPi divide
got_minutes:                    // the way back, hours, minutes, seconds
        POP  SECONDS
        POP  MINUTES
        POP  HOURS
        POP  0x07
        PUSH HOURS
        PUSH MINUTES
        PUSH SECONDS
        JMP  0x07
