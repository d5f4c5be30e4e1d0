        .text
# clamp($a0 = value, $a1 = low, $a2 = high) -> $v0
clamp:  move  $v0, $a0
        bge   $v0, $a1, not_low
        move  $v0, $a1
not_low:
        ble   $v0, $a2, not_high
        move  $v0, $a2
not_high:
        jr    $ra

# count_within($a0 = values, $a1 = count, $a2 = low, $a3 = high) -> $v0
# The argument registers are ours to change, so they serve as the loop's variables.
count_within:
        li    $v0, 0
again:  beq   $a1, $zero, done
        lw    $t0, 0($a0)
        blt   $t0, $a2, next
        bgt   $t0, $a3, next
        addi  $v0, $v0, 1
next:   addi  $a0, $a0, 4       # a word is 4 bytes
        addi  $a1, $a1, -1
        j     again
done:   jr    $ra
