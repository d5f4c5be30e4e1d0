        .text
        .globl length, reverse, keep

        .equ  VALUE, 0
        .equ  NEXT, 4

# length(a0 = list) -> a0
length: li    t0, 0
count:  beqz  a0, counted
        addi  t0, t0, 1
        lw    a0, NEXT(a0)
        j     count
counted:
        mv    a0, t0
        ret

# reverse(a0 = list) -> a0
# Moves one node at a time from the front of a0 to the front of t0.
reverse:
        li    t0, 0
turn:   beqz  a0, turned
        lw    t1, NEXT(a0)      # read the link before it is overwritten
        sw    t0, NEXT(a0)
        mv    t0, a0
        mv    a0, t1
        j     turn
turned: mv    a0, t0
        ret

# keep(a0 = list, a1 = test) -> a0
# s0 is the address of the link that leads to the current node. The list's start
# is such a link too, at 0(sp), so the first node is no special case.
keep:   addi  sp, sp, -16
        sw    ra, 12(sp)
        sw    s0, 8(sp)
        sw    s1, 4(sp)
        sw    a0, 0(sp)
        mv    s0, sp
        mv    s1, a1

visit:  lw    t0, 0(s0)
        beqz  t0, kept
        lw    a0, VALUE(t0)
        jalr  s1
        lw    t0, 0(s0)         # the call may have changed t0
        beqz  a0, unlink
        addi  s0, t0, NEXT
        j     visit
unlink: lw    t1, NEXT(t0)
        sw    t1, 0(s0)
        j     visit

kept:   lw    a0, 0(sp)
        lw    s1, 4(sp)
        lw    s0, 8(sp)
        lw    ra, 12(sp)
        addi  sp, sp, 16
        ret
