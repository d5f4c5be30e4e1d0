# Roomy frames, made before the base case is tested.
sum_down:
        addi $sp, $sp, -32
        sw   $ra, 28($sp)
        sw   $s0, 24($sp)
        move $s0, $a0
        li   $v0, 0
        beqz $a0, leave
        addi $a0, $a0, -1
        jal  sum_down
        add  $v0, $v0, $s0
leave:  lw   $s0, 24($sp)
        lw   $ra, 28($sp)
        addi $sp, $sp, 32
        jr   $ra

sum_split:
        addi $sp, $sp, -32
        sw   $ra, 28($sp)
        sw   $s0, 24($sp)
        sw   $a1, 20($sp)
        move $v0, $a0
        beq  $a0, $a1, leave
        add  $s0, $a0, $a1
        div  $s0, $s0, 2
        move $a1, $s0
        jal  sum_split
        addi $a0, $s0, 1
        lw   $a1, 20($sp)
        move $s0, $v0
        jal  sum_split
        add  $v0, $v0, $s0
        j    leave
