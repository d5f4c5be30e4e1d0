        .text
        .globl find_lowest, reverse

# find_lowest(a0 = values, a1 = count) -> a0
find_lowest:
        li    t0, 0             # the index that we are at
        li    t1, 0             # the index of the lowest so far
        lw    t2, 0(a0)         # and its value
search: addi  t0, t0, 1
        bge   t0, a1, found
        slli  t3, t0, 2         # 4 bytes an element
        add   t3, a0, t3
        lw    t4, 0(t3)
        bge   t4, t2, search    # a tie keeps the earlier one
        mv    t1, t0
        mv    t2, t4
        j     search
found:  mv    a0, t1
        ret

# reverse(a0 = values, a1 = count)
# a0 moves up from the first element, and a1 down from the last.
reverse:
        slli  a1, a1, 2
        add   a1, a0, a1        # just past the last element
swap:   addi  a1, a1, -4
        bgeu  a0, a1, done      # they have met or crossed
        lw    t0, 0(a0)
        lw    t1, 0(a1)
        sw    t1, 0(a0)
        sw    t0, 0(a1)
        addi  a0, a0, 4
        j     swap
done:   ret
