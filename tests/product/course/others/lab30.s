alternate:
        li    t0, 0
        li    t2, 1
term:   beqz  a1, done
        lw    t1, 0(a0)
        mul   t1, t1, t2
        add   t0, t0, t1
        neg   t2, t2
        addi  a0, a0, 4
        addi  a1, a1, -1
        j     term
done:   mv    a0, t0
        ret

below:  mv    t0, a1
        addi  a2, a2, -1
value:  lw    t1, 0(a0)
        slt   t1, a2, t1
        sub   t0, t0, t1
        addi  a0, a0, 4
        addi  a1, a1, -1
        bgtz  a1, value
        mv    a0, t0
        ret
