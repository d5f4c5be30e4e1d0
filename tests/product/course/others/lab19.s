# All three by recursion.
length: beqz a0, return
        addi sp, sp, -16
        sw   ra, 12(sp)
        lw   a0, 4(a0)
        call length
        addi a0, a0, 1
leave:  lw   ra, 12(sp)
        addi sp, sp, 16
return: ret

reverse:
        li   a1, 0
onto:   mv   t0, a0
        mv   a0, a1
        beqz t0, return
        lw   a0, 4(t0)
        sw   a1, 4(t0)
        mv   a1, t0
        j    onto

keep:   beqz a0, return
        addi sp, sp, -16
        sw   ra, 12(sp)
        sw   a0, 8(sp)
        sw   a1, 4(sp)
        lw   a0, 4(a0)
        call keep
        lw   t0, 8(sp)
        sw   a0, 4(t0)
        lw   a0, 0(t0)
        lw   t1, 4(sp)
        jalr t1
        mv   t0, a0
        lw   a0, 8(sp)
        bnez t0, leave
        lw   a0, 4(a0)
        j    leave
