        .text
        .globl change, basket

# change(paid, price, count) -> %eax
# It pushes nothing, so the arguments stay where %esp found them.
change:
        movl  8(%esp), %ecx
        imull 12(%esp), %ecx
        movl  4(%esp), %eax
        subl  %ecx, %eax
        ret

# basket(prices, count, percent) -> %eax
# What must outlive a call is in the registers that discounted has to put back.
basket:
        pushl %ebp
        movl  %esp, %ebp
        pushl %ebx
        pushl %esi
        pushl %edi
        movl  8(%ebp), %esi     # the address of the next price
        movl  12(%ebp), %edi    # how many are left
        movl  $0, %ebx          # the sum

again:  testl %edi, %edi
        jz    done
        pushl 16(%ebp)          # percent: the last argument goes first
        pushl (%esi)            # the price
        call  discounted
        addl  $8, %esp          # the caller removes both
        addl  %eax, %ebx
        addl  $4, %esi
        decl  %edi
        jmp   again

done:   movl  %ebx, %eax
        popl  %edi
        popl  %esi
        popl  %ebx
        popl  %ebp
        ret
