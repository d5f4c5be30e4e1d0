        .text
# median($a0 = values, $a1 = count) -> $v0
#
#   -4($fp)   the return address
#   -8($fp)   the caller's $fp
#   -12($fp)  count
#   0($sp)    the copy, from here up to the count
median: addi  $sp, $sp, -12
        sw    $ra, 8($sp)
        sw    $fp, 4($sp)
        sw    $a1, 0($sp)
        addi  $fp, $sp, 12      # where $sp stood on entry

        sll   $t0, $a1, 2       # the size of the copy, in bytes
        sub   $sp, $sp, $t0

        move  $t1, $sp
        add   $t2, $a0, $t0     # just past the last value
copy:   lw    $t3, 0($a0)
        sw    $t3, 0($t1)
        addi  $a0, $a0, 4
        addi  $t1, $t1, 4
        bne   $a0, $t2, copy

        move  $a0, $sp
        jal   sort

        lw    $t0, -12($fp)     # sort has changed $a1
        srl   $t0, $t0, 1       # the middle word's number
        sll   $t0, $t0, 2       # and its distance from the first
        add   $t0, $sp, $t0
        lw    $v0, 0($t0)

        lw    $ra, -4($fp)
        addi  $sp, $fp, -12     # drops the copy, whatever its size
        lw    $fp, 4($sp)
        addi  $sp, $sp, 12
        jr    $ra
