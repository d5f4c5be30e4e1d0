dot:    slli  a2, a2, 2
        add   a2, a0, a2
        mv    t3, a0
        li    a0, 0
pair:   lw    t1, 0(t3)
        addi  t3, t3, 4
        lw    t2, 0(a1)
        addi  a1, a1, 4
        mul   t2, t2, t1
        add   a0, a0, t2
        bltu  t3, a2, pair
        ret

total:  mv    t0, a0
        li    a0, 0
        j     test
node:   lw    t1, 0(t0)
        lw    t0, 4(t0)
        add   a0, a0, t1
test:   bnez  t0, node
        ret
