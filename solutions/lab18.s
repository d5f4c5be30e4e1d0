        .text
        .globl column_sums

# column_sums(a0 = matrix, a1 = rows, a2 = columns, a3 = sums)
#
# The matrix is read in the order in which it is stored, so each of its lines
# comes from RAM once. `sums` is used for every row, which keeps it in the cache.
column_sums:
        slli  a2, a2, 2
        add   a2, a3, a2        # just past the last sum

row:    mv    t0, a3            # each row starts again at the first sum
element:
        lw    t1, 0(a0)
        lw    t2, 0(t0)
        add   t2, t2, t1
        sw    t2, 0(t0)
        addi  a0, a0, 4
        addi  t0, t0, 4
        bne   t0, a2, element

        addi  a1, a1, -1
        bnez  a1, row
        ret
