; NASM's preprocessor, with each result written as data. It is assembled, and never run.
        global  _start
        section .data

%define  WIDTH 4
%define  area(w, h) ((w) * (h))
%define  area(side) ((side) * (side))
%idefine Loud 9
%define  alias area
%xdefine FROZEN WIDTH
%define  WIDTH 5
%define  itself itself + 1
%define  join(a, b) a %+ b
%define  item2 22
%assign  n 2
        db      area(WIDTH, 2), area(area(2), 3), FROZEN, WIDTH, LOUD, alias(3)
        db      join(item, 2), item%[n], "WIDTH", \
                n * 3
%undef   itself

%defstr  NAME two words
%strcat  BOTH NAME, "!", `\n`
%strlen  LENGTH BOTH
%substr  PART BOTH 2, 3
%substr  TAIL BOTH 5, -2
%deftok  TOKENS "1 + 2"
        db      BOTH, LENGTH, PART, TAIL, TOKENS

%assign i 1
%rep 100
  %if i > 200
    %exitrep
  %elif i % 2
        dw      i
  %else
        db      i
  %endif
  %assign i i * 3 / 2 + 1
%endrep

%macro list 1-*
        db      %0
  %rep %0
        db      %1
    %rotate 1
  %endrep
        db      %{-1:1}
%endmacro
        list    1, {2, 3}, 4

%macro message 1+
%%text: db      %1
        dd      $ - %%text
%endmacro
first:  message "one", 10, 0
second  message "two"
        dd      second - first

%imacro Optional 1-3 8, 9
        db      %1, %2, %3
%endmacro
        OPTIONAL 1
        optional 1, 2

%macro kind 1
  %ifnum %1
        db      'n'
  %elifstr %1
        db      's'
  %elifidni %1, EAX
        db      'a'
  %elifid %1
        db      'i'
        %exitmacro
  %endif
        db      '.'
%endmacro
        kind    -5
        kind    "x"
        kind    eax
        kind    other

%macro named 0
%00_value: db   7
%endmacro
seven   named
        dd      seven_value

%macro maker 2
  %macro %1 0
        db      1
  %endmacro
  %define made_%1 %2
%endmacro
        maker   one, 44
        one
        db      made_one

%ifdef WIDTH
  %ifndef MISSING
        db      1
  %endif
%elifdef ALSO_MISSING
  %error never reached
%endif
%ifmacro kind 1
        db      2
%endif
%ifnmacro kind 2
        db      3
%endif
%ifempty
        db      4
%endif
%ifidn __OUTPUT_FORMAT__, elf64
        db      64
%endif

        section .text
%macro push 2
        push    %1
        push    %2
%endmacro

%macro when 1
  %push when
        j%-1    %$otherwise
%endmacro
%macro otherwise 0
  %ifctx when
    %repl otherwise
        jmp     %$end
%$otherwise:
  %endif
%endmacro
%macro done 0
  %ifctx when
%$otherwise:
  %else
%$end:
  %endif
  %pop
%endmacro

%macro literal 1
        [section .data]
%%here: db      %1, 0
        __SECT__
        mov     esi, %%here
%endmacro

_start: push    1, 2
        push    3
        when    ge
          when  nz
            literal "inner"
          done
        otherwise
          literal "outer"
        done

%push function
%stacksize flat
%assign %$localsize 0
%arg    count:dword, total:qword, flag:byte
%local  index:dword, sum:qword
        enter   %$localsize, 0
        mov     eax, [count]
        add     eax, [flag]
        mov     [sum], eax
%pop
