# A larger frame, saved registers, and a copy made by pushing.
median: addi $sp, $sp, -32
        sw   $fp, 28($sp)
        sw   $ra, 24($sp)
        sw   $s0, 20($sp)
        addi $fp, $sp, 32
        move $s0, $a1
        move $t0, $a1
copy:   lw   $t1, 0($a0)
        addi $sp, $sp, -4
        sw   $t1, 0($sp)
        addi $a0, $a0, 4
        addi $t0, $t0, -1
        bgtz $t0, copy
        move $a0, $sp
        jal  sort
        div  $t0, $s0, 2
        mul  $t0, $t0, 4
        add  $t0, $t0, $sp
        lw   $v0, 0($t0)
        lw   $s0, -12($fp)
        lw   $ra, -8($fp)
        move $t0, $fp
        lw   $fp, -4($fp)
        move $sp, $t0
        jr   $ra
