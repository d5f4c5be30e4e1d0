// The display in a lab's report and debugger, and a live run with real keys.

import { test } from "node:test";
import { type Tab, until } from "./browser";
import { course, inEachBrowser } from "./suite";

const DOT = `title = "Dot"
isa = "mips"
starter = "main: nop\\n"
machine.display = { base = 0x10008000, width = 4, height = 2 }

[[test]]
name = "a red dot"
expect.display = """
.R..
....
"""
`;

/** Each `d` draws the next pixel, and `q` ends it. It sleeps between looks, as a game does. */
const TRAIL = `main:   lui  $s0, 0xffff
        move $s1, $gp
frame:  li   $a0, 16
        li   $v0, 32
        syscall
        lw   $t0, 0($s0)
        beqz $t0, frame
        lw   $t0, 4($s0)
        beq  $t0, 'q', quit
        sw   $t0, 12($s0)
        li   $t1, 0x00ff00
        sw   $t1, 0($s1)
        addi $s1, $s1, 4
        j    frame
quit:   li   $v0, 10
        syscall
`;

const DOUBLE = `main:   li   $v0, 5
        syscall
        add  $a0, $v0, $v0
        li   $v0, 1
        syscall
        lw   $t0, 0($zero)
`;

/** Waits until the top row of the canvas starts with these colours. */
async function shows(tab: Tab, within: string, colours: string): Promise<void> {
  const read = (selector: string): string => {
    const canvas = document.querySelector<HTMLCanvasElement>(selector);
    const bytes = [...(canvas?.getContext("2d")?.getImageData(0, 0, 3, 1).data ?? [])];
    return bytes.map((byte, at) => (at % 4 === 3 ? " " : byte.toString(16).padStart(2, "0"))).join("");
  };
  const row = (): Promise<string> => tab.page.evaluate(read, `${within} canvas`);
  await until(
    async () => (await row()).startsWith(colours),
    async () => `the display starts with ${await row()}`,
  );
}

inEachBrowser(({ open }) => {
  test("a wrong picture is drawn three ways, and the debugger shows the display at each step", async () => {
    const tab = await open(course(DOT).address);
    await tab.write("main: lui $t0, 0xff\nsw $t0, 8($gp)\nnop\n");
    await tab.settled();
    await tab.sees(".pictures figure", "difference");
    await tab.click("Step through it");
    await tab.click("Run on to a breakpoint");
    await shows(tab, ".debugger", "000000 000000 ff0000");
    await tab.click("Rewind");
    await shows(tab, ".debugger", "000000 000000 000000");
  });

  test("a live run draws as real keys are pressed", async () => {
    const tab = await open(course().address);
    await tab.go("play/mips");
    await tab.write(TRAIL);
    await tab.page.click(".screen-choice summary");
    await tab.click("Connect");
    await tab.click("Live");
    await tab.sees(".player [role=status]", "takes each key");
    await tab.press("d");
    await shows(tab, ".player", "00ff00 000000");
    await tab.press("d");
    await shows(tab, ".player", "00ff00 00ff00 000000");
    await tab.sees(".player .output-pane", "dd");
    await tab.press("q");
    await tab.sees(".player [role=status]", "has ended");
    await tab.click("Start again");
    await shows(tab, ".player", "000000 000000");
  });

  test("a live run waits for a line, and names the line of a fault", async () => {
    const tab = await open(course().address);
    await tab.go("play/mips");
    await tab.write(DOUBLE);
    await tab.click("Live");
    await tab.sees(".player [role=status]", "waits for a line");
    await tab.press("2", "1", "Enter");
    await tab.sees(".player .output-pane", "42");
    await tab.sees(".player [role=status]", "line 6");
  });
});
