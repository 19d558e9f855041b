//! A toy compiler that gains thread-trace markers by implementing one trait over its own IR.
//!
//! It compiles one straight-line kernel and prints it, with its function map. The pass takes its
//! settings from the environment:
//!
//! ```text
//! SQTT_GUARD=branch SQTT_INSTRUMENT_MEMORY=4:0 cargo run --example toy_compiler
//! ```

use std::collections::HashMap;
use std::error::Error;
use std::fmt;

use gfxkit::markers::config::Config;
use gfxkit::markers::pass::{self, Ir, Kind, Op, Split, Unit};

const SOURCE: &str = "
    enter fetch
    load 4096
    load 8192
    exit
    enter write
    store 4096
    exit
";

const GLOBAL_ADDRESS_SPACE: u32 = 1;

/// An index into [`Kernel::nodes`].
type Value = usize;
/// An index into [`Kernel::blocks`].
type Block = usize;

enum Opcode {
    Number(u32),
    Address(u64),
    Text(String),
    Load,
    Store,
    Call(String),
    Asm {
        text: String,
        constraints: String,
    },
    Return,
    /// Anything that the pass builds and never reads back.
    Other(String),
}

struct Node {
    opcode: Opcode,
    operands: Vec<Value>,
}

#[derive(Default)]
struct Kernel {
    nodes: Vec<Node>,
    blocks: Vec<Vec<Value>>,
    layout: Vec<Block>,
    attributes: HashMap<String, String>,
    ledger: Vec<String>,
    sections: Vec<(String, Vec<u8>)>,
}

impl Kernel {
    fn compile(source: &str, processor: &str) -> Result<Self, Box<dyn Error>> {
        let mut kernel = Self { layout: vec![0], ..Self::default() };
        kernel.attributes.insert("target-cpu".into(), processor.into());
        let mut code = Vec::new();
        let mut loaded = kernel.constant(0);
        for line in source.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (verb, argument) = line.split_once(' ').unwrap_or((line, ""));
            code.push(match verb {
                // A named marker is a call of an undefined function, which the pass replaces.
                "enter" | "exit" | "point" => {
                    let name = kernel.add(Opcode::Text(argument.into()), &[]);
                    kernel.add(Opcode::Call(format!("sqtt_marker_{verb}")), &[name])
                }
                "load" => {
                    let address = kernel.add(Opcode::Address(argument.parse()?), &[]);
                    loaded = kernel.add(Opcode::Load, &[address]);
                    loaded
                }
                "store" => {
                    let address = kernel.add(Opcode::Address(argument.parse()?), &[]);
                    kernel.add(Opcode::Store, &[loaded, address])
                }
                _ => return Err(format!("unknown statement: {line}").into()),
            });
        }
        code.push(kernel.add(Opcode::Return, &[]));
        kernel.blocks.push(code);
        Ok(kernel)
    }

    fn add(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        self.nodes.push(Node { opcode, operands: operands.into() });
        self.nodes.len() - 1
    }

    fn other(&mut self, text: impl Into<String>, operands: &[Value]) -> Value {
        self.add(Opcode::Other(text.into()), operands)
    }

    /// A real compiler would keep this in the instruction instead of searching.
    fn place_of(&self, instruction: Value) -> (Block, usize) {
        let position = |code: &Vec<Value>| code.iter().position(|&at| at == instruction);
        let mut blocks = self.blocks.iter().enumerate();
        blocks.find_map(|(block, code)| Some((block, position(code)?))).expect("it is in a block")
    }

    fn put_before(&mut self, instruction: Value, before: Value) {
        let (block, index) = self.place_of(before);
        self.blocks[block].insert(index, instruction);
    }
}

impl Ir for Kernel {
    type Function = ();
    type Block = Block;
    type Value = Value;

    fn functions(&self) -> impl Iterator<Item = ()> {
        std::iter::once(())
    }

    fn name(&self, (): ()) -> &str {
        "toy"
    }

    fn is_entry_point(&self, (): ()) -> bool {
        true
    }

    fn attribute(&self, (): (), key: &str) -> Option<&str> {
        self.attributes.get(key).map(String::as_str)
    }

    fn set_attribute(&mut self, (): (), key: &str, value: &str) {
        self.attributes.insert(key.into(), value.into());
    }

    fn blocks(&self, (): ()) -> impl Iterator<Item = Block> {
        self.layout.iter().copied()
    }

    fn instructions(&self, block: Block) -> impl Iterator<Item = Value> {
        self.blocks[block].iter().copied()
    }

    fn kind(&self, value: Value) -> Kind<'_> {
        match &self.nodes[value].opcode {
            Opcode::Number(number) => Kind::Constant((*number).into()),
            Opcode::Text(text) => Kind::Bytes(text.as_bytes()),
            Opcode::Load => Kind::Load,
            Opcode::Store => Kind::Store,
            Opcode::Call(callee) => Kind::Call(callee),
            Opcode::Asm { text, .. } => Kind::Asm(text),
            Opcode::Return => Kind::Return,
            Opcode::Address(_) | Opcode::Other(_) => Kind::Other,
        }
    }

    fn operand(&self, value: Value, index: usize) -> Option<Value> {
        self.nodes[value].operands.get(index).copied()
    }

    fn address_space(&self, value: Value) -> Option<u32> {
        matches!(self.nodes[value].opcode, Opcode::Address(_)).then_some(GLOBAL_ADDRESS_SPACE)
    }

    fn constant(&mut self, value: u32) -> Value {
        self.add(Opcode::Number(value), &[])
    }

    fn insert(&mut self, before: Value, _origin: Value, op: Op<'_, Value, Block>) -> Value {
        let instruction = match op {
            Op::Call { callee, args, .. } => self.add(Opcode::Call(callee.into()), args),
            Op::Asm { text, constraints, args, .. } => {
                self.add(Opcode::Asm { text: text.into(), constraints: constraints.into() }, args)
            }
            Op::LdsFence => self.other("fence lds", &[]),
            Op::Binary(op, a, b) => self.other(format!("{op:?}").to_lowercase(), &[a, b]),
            Op::Equal(a, b) => self.other("equal", &[a, b]),
            Op::Select(condition, a, b) => self.other("select", &[condition, a, b]),
            Op::Word(value, index) => self.other(format!("word{index}"), &[value]),
            Op::Phi => self.other("phi", &[]),
            Op::Branch { condition, then, otherwise, .. } => {
                self.other(format!("goto b{then} else b{otherwise} if"), &[condition])
            }
        };
        self.put_before(instruction, before);
        instruction
    }

    /// The only phis here are the pass's loop counters, whose first input is from outside the
    /// loop. So the order of the inputs says enough, and blocks need not be recorded.
    fn add_incoming(&mut self, phi: Value, value: Value, _block: Block) {
        self.nodes[phi].operands.push(value);
    }

    fn split_block(&mut self, first: Value, _name: &str) -> Split<Value, Block> {
        let ((head, index), tail) = (self.place_of(first), self.blocks.len());
        let jump = self.other(format!("goto b{tail}"), &[]);
        let moved = self.blocks[head].splice(index.., [jump]).collect();
        self.blocks.push(moved);
        let after_head = self.layout.iter().take_while(|&&block| block != head).count() + 1;
        self.layout.insert(after_head, tail);
        Split { head, jump, tail }
    }

    fn move_before(&mut self, instruction: Value, before: Value) {
        self.remove(instruction);
        self.put_before(instruction, before);
    }

    fn remove(&mut self, instruction: Value) {
        let (block, index) = self.place_of(instruction);
        self.blocks[block].remove(index);
    }

    fn ledger(&self) -> Vec<String> {
        self.ledger.clone()
    }

    fn set_ledger(&mut self, lines: &[String]) {
        self.ledger = lines.into();
    }

    fn embed(&mut self, section: &str, bytes: &[u8]) {
        self.sections.push((section.into(), bytes.into()));
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Address(address) => write!(f, "[{address:#x}]"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Load => f.write_str("load"),
            Self::Store => f.write_str("store"),
            Self::Asm { text, constraints } => write!(f, "asm {text:?} {constraints:?}"),
            Self::Return => f.write_str("return"),
            Self::Call(text) | Self::Other(text) => f.write_str(text),
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &block in &self.layout {
            writeln!(f, "b{block}:")?;
            for &at in &self.blocks[block] {
                write!(f, "  v{at:<3} {}", self.nodes[at].opcode)?;
                for &operand in &self.nodes[at].operands {
                    match &self.nodes[operand].opcode {
                        literal @ (Opcode::Number(_) | Opcode::Address(_)) => {
                            write!(f, " {literal}")?
                        }
                        _ => write!(f, " v{operand}")?,
                    }
                }
                writeln!(f)?;
            }
        }
        let mut sections = self.sections.iter();
        sections.try_for_each(|(name, bytes)| writeln!(f, "{name}: \"{}\"", bytes.escape_ascii()))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let config = Config::from_pairs(std::env::vars()).map_err(|error| error.to_string())?;
    let mut kernel = Kernel::compile(SOURCE, "gfx1100")?;
    // With no inliner, there is nothing for `pass::early` to come before.
    let report = pass::late(&mut kernel, &config, Unit::Whole).into_result()?;
    report.diagnostics.iter().for_each(|warning| eprintln!("warning: {warning}"));
    println!("{kernel}\n{}", report.summary);
    Ok(())
}
