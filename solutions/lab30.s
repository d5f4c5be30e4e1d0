        .text
# alternate(a0 = values, a1 = count) -> a0
alternate:
        li    t0, 0
two:    lw    t1, 0(a0)
        addi  a1, a1, -1
        add   t0, t0, t1
        beqz  a1, done          # taken once at the most
        lw    t2, 4(a0)
        addi  a0, a0, 8
        sub   t0, t0, t2
        addi  a1, a1, -1
        bnez  a1, two
done:   mv    a0, t0
        ret

# below(a0 = values, a1 = count, a2 = limit) -> a0
below:  li    t0, 0
value:  lw    t1, 0(a0)
        addi  a0, a0, 4
        slt   t1, t1, a2        # 1 or 0, with no branch
        add   t0, t0, t1
        addi  a1, a1, -1
        bnez  a1, value
        mv    a0, t0
        ret
