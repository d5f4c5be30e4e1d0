        .text
# is_digit($a0 = character) -> $v0
is_digit:
        addi  $t0, $a0, -48     # 48 is '0'
        sltiu $v0, $t0, 10      # bug 1: this was 9, which left out '9'
        jr    $ra

# digit_sum($a0 = text) -> $v0
digit_sum:
        addi  $sp, $sp, -12
        sw    $ra, 8($sp)       # bug 2: `jal` overwrites $ra, which was not saved
        sw    $s0, 4($sp)
        sw    $s1, 0($sp)       # bug 3: nor was the caller's $s1
        move  $s0, $a0          # the address of the next character
        li    $s1, 0            # the sum

again:  lbu   $a0, 0($s0)
        beq   $a0, $zero, done
        jal   is_digit
        beq   $v0, $zero, next  # bug 4: this went to `again`, so $s0 never moved on
        lbu   $t0, 0($s0)
        addi  $t0, $t0, -48
        add   $s1, $s1, $t0
next:   addi  $s0, $s0, 1
        j     again

done:   move  $v0, $s1
        lw    $s1, 0($sp)
        lw    $s0, 4($sp)
        lw    $ra, 8($sp)
        addi  $sp, $sp, 12
        jr    $ra
