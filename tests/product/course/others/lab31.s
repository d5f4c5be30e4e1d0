# Goes down from the end by one index, and adds B as it is loaded.
add_arrays:
        sll   $a0, $a0, 2
down:   addi  $a0, $a0, -16
        lw    $t0, A($a0)
        lw    $t1, A+4($a0)
        lw    $t2, A+8($a0)
        lw    $t3, A+12($a0)
        lw    $v0, B($a0)
        add   $t0, $t0, $v0
        lw    $v0, B+4($a0)
        add   $t1, $t1, $v0
        lw    $v0, B+8($a0)
        add   $t2, $t2, $v0
        lw    $v0, B+12($a0)
        add   $t3, $t3, $v0
        sw    $t0, C($a0)
        sw    $t1, C+4($a0)
        sw    $t2, C+8($a0)
        sw    $t3, C+12($a0)
        bgtz  $a0, down
        jr    $ra
