        .text
# sum_down($a0 = n) -> $v0
# Takes 8 bytes of stack for each of n calls, so 2 KiB runs out after n = 256.
sum_down:
        bne   $a0, $zero, deeper
        li    $v0, 0
        jr    $ra
deeper: addi  $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $a0, 0($sp)
        addi  $a0, $a0, -1
        jal   sum_down
        lw    $t0, 0($sp)       # our own n: the call has changed $a0
        add   $v0, $v0, $t0
        lw    $ra, 4($sp)
        addi  $sp, $sp, 8
        jr    $ra

# sum_split($a0 = low, $a1 = high) -> $v0
# Each call halves the range, so 1000 numbers need only 10 frames at once.
sum_split:
        bne   $a0, $a1, split
        move  $v0, $a0
        jr    $ra
split:  addi  $sp, $sp, -16
        sw    $ra, 12($sp)
        sw    $a1, 8($sp)       # high
        add   $a1, $a0, $a1
        srl   $a1, $a1, 1
        sw    $a1, 4($sp)       # middle
        jal   sum_split         # from low to middle
        sw    $v0, 0($sp)

        lw    $a0, 4($sp)
        addi  $a0, $a0, 1
        lw    $a1, 8($sp)
        jal   sum_split         # from middle + 1 to high
        lw    $t0, 0($sp)
        add   $v0, $v0, $t0

        lw    $ra, 12($sp)
        addi  $sp, $sp, 16
        jr    $ra
