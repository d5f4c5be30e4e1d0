//! Thousands of instructions, made by filling patterns with seeded operands.

use rand_core::Rng;
use rand_pcg::Pcg32;

use super::{Pair, Tool, succeed};

/// Each line is mnemonics, and then the lists of operands that they take. In an operand, `r`, `m`
/// and `i` are a register, memory and a constant, of so many bytes. `N` stands for each of 2, 4
/// and 8, and `W` for the width of the machine. `a` is an address with no size, `x` and `y` are
/// vector registers, `f` is an x87 register, and anything in capitals is written as it stands.
const PATTERNS: &str = "\
add or adc sbb and sub xor cmp mov: r1,r1 r1,m1 m1,r1 r1,i1 m1,i1 AL,i1 rN,rN rN,a a,rN rN,iN mN,iN EAX,i4 AX,i2
test xchg: r1,r1 m1,r1 r1,m1 rN,rN mN,rN rN,mN EAX,r4 r4,EAX
test: r1,i1 m1,i1 rN,iN mN,iN EAX,i4
inc dec neg not mul imul div idiv: r1 m1 rN mN
imul: rN,rN rN,mN rN,iN rN,rN,iN rN,mN,iN
shl sal shr sar rol ror rcl rcr: r1,1 r1,CL m1,5 rN,1 rN,7 rN,CL mN,1 mN,3 mN,CL
shld shrd: rN,rN,5 mN,rN,CL
bt bts btr btc: rN,rN mN,rN rN,9 mN,3
bsf bsr popcnt lzcnt tzcnt cmovz cmovnae cmovg cmovpo cmovs: rN,rN rN,mN
movzx movsx: rN,r1 rN,m1 r4,r2 r4,m2 rW,m2
xadd cmpxchg: m1,r1 mN,rN rN,rN
lea: rN,a
push: rW mW i1 i4 r2 m2
pop call jmp: rW mW
setz setnle setc setpe seto setnbe: r1 m1
bswap rdrand: r4 rW
ret: - 8
enter: 16,0 1000,1
int: 128 4
nop: - m2 m4
crc32: r4,r1 r4,m2 r4,r4
leave cbw cwde cwd cdq clc stc cmc cld std lahf sahf pushf popf cpuid rdtsc hlt int3 ud2 pause xlatb mfence emms: -
movsb movsw movsd cmpsb cmpsd stosb stosw stosd lodsb lodsd scasb scasw: -
rep_movsb rep_movsw rep_stosd repe_cmpsb repne_scasb repz_cmpsw: -
lock_add lock_xadd lock_cmpxchg: mN,rN
addss subss mulss divss sqrtss minss maxss comiss ucomiss cvtss2sd movss cmpltss rcpss: x,x x,m4
addsd subsd mulsd divsd sqrtsd minsd maxsd comisd ucomisd cvtsd2ss movsd cmpneqsd movq cvtps2pd cvtdq2pd: x,x x,m8
addps mulpd andps andnpd orps xorps xorpd unpcklps movaps movups movapd movdqa movdqu cvtdq2ps cmpleps haddps: x,x x,m16
paddb paddw paddd paddq psubusb pmullw pmuludq pand pandn por pxor pcmpeqb pcmpgtd punpcklbw packuswb pshufb pmaxsd: x,x x,m16
movaps movups movdqa movdqu movntdq: m16,x
movsd movq movhps movlpd: m8,x
movd: x,r4 r4,x x,m4 m4,x MM1,r4 m4,MM2
paddw pxor movq: MM0,MM7 MM3,m8
cvtsi2sd cvtsi2ss: x,r4 x,rW x,m4 x,mW
cvttsd2si cvtsd2si cvttss2si: r4,x rW,x r4,a
pshufd shufps cmpps roundsd pcmpistri palignr: x,x,3 x,a,12
psllw psrld psrlq psraw: x,x x,4
pmovmskb movmskps: r4,x
pextrw pextrd: r4,x,2
pinsrw pinsrd: x,r4,1
vaddps vmulpd vxorps vpaddd vfmadd231pd: x,x,x y,y,y y,y,m32
vmovaps vmovdqu: y,y y,m32 m32,y x,x
andn sarx pdep: r4,r4,r4 rW,rW,rW
fld fstp: m4 m8 m10 f
fadd fsub fsubr fmul fdiv fdivr: m4 m8 ST,f f,ST
faddp fsubp fsubrp fmulp fdivp fdivrp: - f,ST f
fild fistp fisttp: m2 m4 m8
fiadd fisub fimul fidivr ficomp fist: m2 m4
fxch fcom fcomp fucom fucomp: - f
fcomi fcomip fucomi fucomip fcmovb fcmovne: ST,f
fldcw fnstcw fstsw: m2
fstsw fnstsw: AX
fld1 fldz fldpi fchs fabs fsqrt fsin fcos fprem frndint fcompp ftst finit fwait: -";

pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 1))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

struct Writer {
    random: Random,
    tool: Tool,
    bits: u32,
}

impl Writer {
    fn register(&mut self, size: u32) -> String {
        const OLD: [&str; 8] = ["ax", "cx", "dx", "bx", "bp", "si", "di", "sp"];
        let number = self.random.below(self.bits as usize / 4);
        match (size, OLD.get(number)) {
            (1, _) if self.bits == 32 => {
                self.random.pick(&["al", "cl", "bl", "ah", "dh"]).to_owned()
            }
            (1, Some(name)) => format!("{}l", name.trim_end_matches('x')),
            (_, Some(name)) => format!("{}{name}", ["", "e", "r"][size as usize / 4]),
            (_, None) => format!("r{number}{}", ["b", "w", "d", ""][size.ilog2() as usize]),
        }
    }

    fn address(&mut self) -> String {
        let size = if self.random.below(8) == 0 {
            4
        } else {
            self.bits / 8
        };
        let base = self.register(size);
        let index =
            std::iter::repeat_with(|| self.register(size)).find(|index| !index.ends_with("sp"));
        let index = index.unwrap();
        let scale = self.random.pick(&[1, 2, 4, 8]);
        let offset =
            self.random
                .pick(&["", "", "+1", "-128", "+127", "+128", "-129", "+0x12345678"]);
        match self.random.below(7) {
            0 => "[0x4000]".to_owned(),
            1 => format!("[{index}*{scale}{offset}]"),
            2 => format!("[{base}+{index}{offset}]"),
            3 => format!("[{base}+{index}*{scale}{offset}]"),
            _ => format!("[{base}{offset}]"),
        }
    }

    fn constant(&mut self, size: u32) -> i64 {
        let all = [
            0,
            1,
            -1,
            127,
            -128,
            128,
            255,
            -129,
            0xFFFF,
            0x7FFF_FFFF,
            -0x8000_0000,
            0xFFFF_FFFF,
        ];
        let count = match size {
            1 => 7,
            2 => 9,
            4 if self.bits == 32 => 12,
            _ => 11,
        };
        self.random.pick(&all[..count])
    }

    fn size_word(&self, size: u32) -> String {
        let (nasm, gnu) = match size {
            1 => ("byte", "BYTE"),
            2 => ("word", "WORD"),
            4 => ("dword", "DWORD"),
            8 => ("qword", "QWORD"),
            10 => ("tword", "TBYTE"),
            16 => ("oword", "XMMWORD"),
            _ => ("yword", "YMMWORD"),
        };
        if self.tool == Tool::Nasm {
            nasm.to_owned()
        } else {
            format!("{gnu} PTR")
        }
    }

    fn operand(&mut self, pattern: &str, each: u32) -> String {
        let (kind, size) = pattern.split_at(1);
        let size = match size {
            "N" => each,
            "W" => self.bits / 8,
            number => number.parse().unwrap_or(0),
        };
        let x87 = |number: usize, tool| match tool {
            Tool::Nasm => format!("st{number}"),
            Tool::Gnu => format!("st({number})"),
        };
        match kind {
            "r" => self.register(size),
            "m" => format!("{} {}", self.size_word(size), self.address()),
            "a" => self.address(),
            "i" => self.constant(size).to_string(),
            "x" | "y" => format!("{kind}mm{}", self.random.below(self.bits as usize / 4)),
            "f" => x87(self.random.below(8), self.tool),
            "S" => x87(0, self.tool),
            "-" => String::new(),
            _ => pattern.to_lowercase(),
        }
    }

    fn program(&mut self) -> String {
        let mut source = if self.tool == Tool::Nasm {
            ""
        } else {
            ".intel_syntax noprefix\n"
        }
        .to_owned();
        for (mnemonics, lists) in PATTERNS.lines().map(|line| line.split_once(": ").unwrap()) {
            for mnemonic in mnemonics.split(' ') {
                for list in lists.split(' ') {
                    for each in [2, 4, self.bits / 8].repeat(2) {
                        let operands: Vec<String> = list
                            .split(',')
                            .map(|operand| self.operand(operand, each))
                            .collect();
                        source +=
                            &format!("{} {}\n", mnemonic.replace('_', " "), operands.join(", "));
                    }
                }
            }
        }
        source
    }
}

fn written(tool: Tool, bits: u32) -> Pair {
    let random = Random::new(bits.into());
    Pair::new(tool, bits, &Writer { random, tool, bits }.program())
}

#[test]
fn nasm() {
    for bits in [32, 64] {
        written(Tool::Nasm, bits).assert_code();
    }
}

#[test]
fn gnu_intel() {
    for bits in [32, 64] {
        written(Tool::Gnu, bits).assert_code();
    }
}

/// The same instructions, as objdump spells them with and without suffixes.
#[test]
fn gnu_att() {
    for bits in [32, 64] {
        let intel = written(Tool::Gnu, bits);
        for style in ["-Matt", "-Msuffix"] {
            let listing = succeed(
                &intel.folder,
                "objdump",
                &["-d", style, "--no-show-raw-insn", "peer.o"],
            );
            let rows = listing
                .lines()
                .filter_map(|row| Some(row.split_once(":\t")?.1));
            // `eiz` and `.s` pin down an encoding, and only a disassembler writes them.
            let source: Vec<&str> = rows
                .filter(|row| !row.contains("iz,") && !row.contains(".s "))
                .collect();
            assert!(source.len() > 4000);
            Pair::new(Tool::Gnu, bits, &(source.join("\n") + "\n")).assert_code();
        }
    }
}
