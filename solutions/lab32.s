        .eqv  DISPLAY, 0x10040000
        .text
# plot($a0 = x, $a1 = y, $a2 = colour)
plot:   bgeu  $a0, 16, outside  # unsigned, so a negative x is too large
        bgeu  $a1, 12, outside
        sll   $t0, $a1, 4       # the pixels in the rows above
        add   $t0, $t0, $a0
        sll   $t0, $t0, 2       # four bytes each
        sw    $a2, DISPLAY($t0)
outside:
        jr    $ra

# frame($a0 = x, $a1 = y, $a2 = size, $a3 = colour)
frame:  addi  $sp, $sp, -24
        sw    $ra, 20($sp)
        sw    $s0, 16($sp)
        sw    $s1, 12($sp)
        sw    $s2, 8($sp)
        sw    $s3, 4($sp)
        sw    $s4, 0($sp)
        move  $s0, $a0
        move  $s1, $a1
        addi  $s2, $a2, -1      # from one side to the opposite
        move  $s3, $a3
        move  $s4, $s2          # i, which counts down

side:   bltz  $s4, drawn
        add   $a0, $s0, $s4     # the top
        move  $a1, $s1
        move  $a2, $s3
        jal   plot
        add   $a0, $s0, $s4     # the bottom
        add   $a1, $s1, $s2
        move  $a2, $s3
        jal   plot
        move  $a0, $s0          # the left
        add   $a1, $s1, $s4
        move  $a2, $s3
        jal   plot
        add   $a0, $s0, $s2     # the right
        add   $a1, $s1, $s4
        move  $a2, $s3
        jal   plot
        addi  $s4, $s4, -1
        j     side

drawn:  lw    $ra, 20($sp)
        lw    $s0, 16($sp)
        lw    $s1, 12($sp)
        lw    $s2, 8($sp)
        lw    $s3, 4($sp)
        lw    $s4, 0($sp)
        addi  $sp, $sp, 24
        jr    $ra
