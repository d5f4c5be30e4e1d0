# Row by row, but with each address worked out afresh from the indices.
column_sums:
        li   t0, 0
row:    bge  t0, a1, done
        li   t1, 0
column: bge  t1, a2, next
        mul  t2, t0, a2
        add  t2, t2, t1
        li   t6, 4
        mul  t2, t2, t6
        add  t2, t2, a0
        lw   t3, 0(t2)
        mul  t4, t1, t6
        add  t4, t4, a3
        lw   t5, 0(t4)
        add  t5, t5, t3
        sw   t5, 0(t4)
        addi t1, t1, 1
        j    column
next:   addi t0, t0, 1
        j    row
done:   ret
