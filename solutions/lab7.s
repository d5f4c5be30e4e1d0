# Reads numbers up to a 0, and prints them in the opposite order.

        .text
main:   li    $t0, 0            # how many numbers are on the stack

read:   li    $v0, 5
        syscall                 # $v0 = the next number
        beq   $v0, $zero, unwind
        addi  $sp, $sp, -4      # push: make room first,
        sw    $v0, 0($sp)       # then fill it
        addi  $t0, $t0, 1
        j     read

unwind: beq   $t0, $zero, done
        lw    $a0, 0($sp)       # pop: take the word first,
        addi  $sp, $sp, 4       # then give its room back
        addi  $t0, $t0, -1
        li    $v0, 1
        syscall
        li    $a0, '\n'
        li    $v0, 11
        syscall
        j     unwind

done:   li    $v0, 10
        syscall
