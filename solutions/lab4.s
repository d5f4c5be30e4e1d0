// routes(east, north): the number of shortest routes across a grid.
routes: POP  NORTH
        POP  EAST
        BEQi EAST 0 straight
        BEQi NORTH 0 straight

        PUSH 0x07               // the inner calls use these same three cells
        PUSH EAST
        PUSH NORTH

        SUBi EAST 1 EAST        // routes(east - 1, north)
        PUSH EAST
        PUSH NORTH
        ADDd 0 went_east 0x07
        JMPi routes
went_east:
        POP  FIRST
        POP  NORTH
        POP  EAST
        PUSH FIRST              // the second call would overwrite FIRST

        SUBi NORTH 1 NORTH      // routes(east, north - 1)
        PUSH EAST
        PUSH NORTH
        ADDd 0 went_north 0x07
        JMPi routes
went_north:
        POP  SECOND
        POP  FIRST
        ADD  FIRST SECOND TOTAL

        POP  0x07
        PUSH TOTAL
        JMP  0x07

straight:
        PUSHi 1
        JMP  0x07
