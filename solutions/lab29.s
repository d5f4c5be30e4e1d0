        .text
# dot(a0 = a, a1 = b, a2 = count) -> a0
dot:    li    t0, 0
pair:   lw    t1, 0(a0)
        lw    t2, 0(a1)
        addi  a0, a0, 4         # useful work while t2 is on its way
        mul   t1, t1, t2
        add   t0, t0, t1
        addi  a1, a1, 4
        addi  a2, a2, -1
        bnez  a2, pair
        mv    a0, t0
        ret

# total(a0 = node) -> a0
total:  li    t0, 0
        beqz  a0, done
node:   lw    t1, 0(a0)
        lw    a0, 4(a0)         # it stands between t1's load and its use
        add   t0, t0, t1        # and this between a0's
        bnez  a0, node
done:   mv    a0, t0
        ret
