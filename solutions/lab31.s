        .text
        .globl add_arrays

# add_arrays($a0 = count)
#
# A[i], B[i] and C[i] share a set, so each line is used up before the next
# array is touched. Every line then misses only once.
add_arrays:
        la    $a1, A
        la    $a2, B
        la    $a3, C

next:   lw    $t0, 0($a1)
        lw    $t1, 4($a1)
        lw    $t2, 8($a1)
        lw    $t3, 12($a1)

        lw    $t4, 0($a2)
        lw    $t5, 4($a2)
        lw    $t6, 8($a2)
        lw    $t7, 12($a2)

        addu  $t0, $t0, $t4
        addu  $t1, $t1, $t5
        addu  $t2, $t2, $t6
        addu  $t3, $t3, $t7

        sw    $t0, 0($a3)
        sw    $t1, 4($a3)
        sw    $t2, 8($a3)
        sw    $t3, 12($a3)

        addiu $a1, $a1, 16
        addiu $a2, $a2, 16
        addiu $a3, $a3, 16
        addiu $a0, $a0, -4
        bnez  $a0, next
        jr    $ra
