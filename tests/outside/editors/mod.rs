//! `grade lsp` in a real Neovim, set up as the manual says.

use serde_json::json;

use crate::common::{Folder, GRADE};

const LAB: &str = "title = 'Larger'\nisa = 'mips'\n\
    [[test]]\nname = 'second'\ncall = 'larger'\nargs = [2, 3]\nexpect.return = 3\n";
const SOURCE: &str = "larger: move $v0, $a0\r\n/* é😀 */ blt $a0, $a1, don\r\n\
    move $v0, $a1\r\n/* é😀 */ done: jr $ra\r\n";

/// Mends the slip, asks about the line, renames the label and saves.
const SESSION: &str = r#"
local seen = {}
local function wait(test) assert(vim.wait(60000, test, 10), vim.inspect(seen)) end
local function ask(question)
  local params = vim.lsp.util.make_position_params(0, 'utf-16')
  return vim.lsp.buf_request_sync(0, 'textDocument/' .. question, params, 60000)[1].result
end
local function first() return vim.diagnostic.get(0)[1] end

wait(first)
seen.slip = vim.fn.getline(2):sub(first().col + 1, first().end_col)
vim.cmd('2normal! Ae')
wait(function() return not first() end)
seen.offered = ask('completion').items[2].label
vim.cmd('normal! 0fb')
seen.hover = ask('hover').contents.value
vim.cmd('normal! $')
vim.lsp.buf.definition()
wait(function() return vim.fn.line('.') == 4 end)
seen.definition = vim.fn.expand('<cword>')
vim.lsp.buf.rename('out')
wait(function() return vim.fn.getline(4):find('out:') end)
vim.cmd('silent write')
wait(first)
seen.verdict = first().message
vim.fn.writefile({ vim.fn.json_encode(seen) }, 'seen.json')
"#;

#[test]
fn neovim_shows_errors_and_help_renames_and_gets_a_verdict() {
    let mut blocks = include_str!("../../../docs/students/editors.md").split("```");
    let set_up = blocks.find(|block| block.contains("start_client")).unwrap();
    let command = format!("{{ {GRADE:?}, 'lsp' }}");
    let folder = Folder::new();
    folder.write(
        "init.lua",
        set_up["lua".len()..].replace("{ 'grade', 'lsp' }", &command),
    );
    folder.write("session.lua", SESSION);
    folder.write("my course/labs/larger.toml", LAB);
    folder.write("my course/larger.s", SOURCE);
    let options = ["--headless", "-n", "-i", "NONE", "-u", "init.lua"];
    let commands = [
        "-c",
        "luafile session.lua",
        "-c",
        "qall!",
        "my course/larger.s",
    ];
    let ran = folder.run("nvim", &[&options[..], &commands].concat(), "");
    assert!(folder.path().join("seen.json").exists(), "{ran:?}");

    let seen: serde_json::Value = serde_json::from_str(&folder.read("seen.json")).unwrap();
    let words = json!([seen["slip"], seen["offered"], seen["definition"]]);
    assert_eq!(words, json!(["don", "done", "done"]));
    assert!(
        seen["hover"].to_string().contains("slt $at, $a0, $a1"),
        "{seen}"
    );
    assert!(
        seen["verdict"].to_string().contains("test `second` fails"),
        "{seen}"
    );
    let renamed = SOURCE.replace("done", "don").replace("don", "out");
    assert_eq!(folder.read("my course/larger.s"), renamed);
}
