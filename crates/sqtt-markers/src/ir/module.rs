//! Storage: arenas of functions, blocks and values, the last two threaded into lists.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::successors;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::types::{Block, Function, Opcode, Symbol, Type, Value};

/// Functions in SSA form for one processor. `Display` prints them.
///
/// It implements [`Ir`](crate::pass::Ir), whose methods also serve to inspect it. Any method may
/// panic if it is given a handle from another module.
#[derive(Clone, Debug)]
pub struct Module {
    pub(super) processor: String,
    pub(super) functions: Vec<FunctionData>,
    pub(super) blocks: Vec<BlockData>,
    pub(super) nodes: Vec<Node>,
    pub(super) lines: Vec<Line>,
    pub(super) ledger: Vec<String>,
    pub(super) sections: BTreeMap<String, Vec<u8>>,
    symbols: Vec<SymbolData>,
    symbol_ids: HashMap<String, Symbol>,
    constants: HashMap<(Type, u128), Value>,
}

#[derive(Clone, Debug)]
pub(super) struct SymbolData {
    pub(super) text: String,
    pub(super) function: Option<Function>,
    pub(super) calls: usize,
}

#[derive(Clone, Debug)]
pub(super) struct FunctionData {
    pub(super) name: Symbol,
    pub(super) is_kernel: bool,
    pub(super) is_exported: bool,
    pub(super) arguments: Vec<Value>,
    pub(super) attributes: BTreeMap<String, String>,
    /// `None` once the function is removed.
    pub(super) entry: Option<Block>,
    pub(super) definition: Option<LineIndex>,
}

#[derive(Clone, Debug)]
pub(super) struct BlockData {
    pub(super) name: Symbol,
    pub(super) function: Function,
    pub(super) next: Option<Block>,
    pub(super) first: Option<Value>,
    pub(super) last: Option<Value>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) opcode: Opcode,
    pub(super) ty: Type,
    pub(super) operands: SmallVec<[Value; 4]>,
    /// A terminator's successors, or where each operand of a phi comes from.
    pub(super) targets: SmallVec<[Block; 2]>,
    pub(super) line: Option<LineIndex>,
    pub(super) block: Option<Block>,
    previous: Option<Value>,
    pub(super) next: Option<Value>,
}

impl Node {
    pub(super) fn new(opcode: Opcode, ty: Type, operands: &[Value]) -> Self {
        let (operands, targets) = (operands.into(), SmallVec::new());
        Self { opcode, ty, operands, targets, line: None, block: None, previous: None, next: None }
    }

    pub(super) fn with_targets(self, targets: &[Block]) -> Self {
        Self { targets: targets.into(), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LineIndex(u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) file: Symbol,
    pub(super) number: u32,
    pub(super) inlined_at: Option<LineIndex>,
}

impl Module {
    /// An empty module. Its functions get `processor`, such as `gfx942`, as their `target-cpu`.
    pub fn new(processor: &str) -> Self {
        Self {
            processor: processor.into(),
            functions: Vec::new(),
            blocks: Vec::new(),
            nodes: Vec::new(),
            lines: Vec::new(),
            ledger: Vec::new(),
            sections: BTreeMap::new(),
            symbols: Vec::new(),
            symbol_ids: HashMap::new(),
            constants: HashMap::new(),
        }
    }

    /// The function with this name.
    pub fn find(&self, name: &str) -> Option<Function> {
        self.symbol(*self.symbol_ids.get(name)?).function
    }

    /// The bytes that were [embedded](crate::pass::Ir::embed) in a section.
    pub fn section(&self, name: &str) -> Option<&[u8]> {
        self.sections.get(name).map(Vec::as_slice)
    }

    pub(super) fn intern(&mut self, text: &str) -> Symbol {
        *self.symbol_ids.entry_ref(text).or_insert_with(|| {
            self.symbols.push(SymbolData { text: text.into(), function: None, calls: 0 });
            Symbol(self.symbols.len() as u32 - 1)
        })
    }

    pub(super) fn symbol(&self, symbol: Symbol) -> &SymbolData {
        &self.symbols[symbol.0 as usize]
    }

    pub(super) fn symbol_mut(&mut self, symbol: Symbol) -> &mut SymbolData {
        &mut self.symbols[symbol.0 as usize]
    }

    pub(super) fn text(&self, symbol: Symbol) -> &str {
        &self.symbol(symbol).text
    }

    pub(super) fn data(&self, function: Function) -> &FunctionData {
        &self.functions[function.0 as usize]
    }

    pub(super) fn data_mut(&mut self, function: Function) -> &mut FunctionData {
        &mut self.functions[function.0 as usize]
    }

    pub(super) fn block(&self, block: Block) -> &BlockData {
        &self.blocks[block.0 as usize]
    }

    pub(super) fn block_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block.0 as usize]
    }

    pub(super) fn node(&self, value: Value) -> &Node {
        &self.nodes[value.0 as usize]
    }

    pub(super) fn node_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value.0 as usize]
    }

    pub(super) fn block_of(&self, instruction: Value) -> Block {
        self.node(instruction).block.expect("the value is an instruction in a block")
    }

    pub(super) fn successors(&self, block: Block) -> &[Block] {
        self.block(block).last.map_or(&[], |last| &self.node(last).targets)
    }

    pub(super) fn add_node(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Value(self.nodes.len() as u32 - 1)
    }

    pub(super) fn add_constant(&mut self, ty: Type, bits: u128) -> Value {
        let bits = bits & ty.mask();
        *self.constants.entry((ty, bits)).or_insert_with(|| {
            self.nodes.push(Node::new(Opcode::Constant(bits as u64, (bits >> 64) as u64), ty, &[]));
            Value(self.nodes.len() as u32 - 1)
        })
    }

    pub(super) fn add_line(&mut self, line: Line) -> LineIndex {
        self.lines.push(line);
        LineIndex(self.lines.len() as u32 - 1)
    }

    /// A line, then the calls that it was inlined through.
    pub(super) fn line_chain(&self, innermost: Option<LineIndex>) -> impl Iterator<Item = Line> {
        let get = |index: Option<LineIndex>| index.map(|index| self.lines[index.0 as usize]);
        successors(get(innermost), move |line| get(line.inlined_at))
    }

    /// A block that is not in the layout yet.
    pub(super) fn add_block(&mut self, function: Function, name: Symbol) -> Block {
        self.blocks.push(BlockData { name, function, next: None, first: None, last: None });
        Block(self.blocks.len() as u32 - 1)
    }

    pub(super) fn place_after(&mut self, previous: Block, block: Block) {
        self.block_mut(block).next = self.block_mut(previous).next.replace(block);
    }

    /// Puts an instruction in `block`, before `next` or else at the end.
    pub(super) fn link(&mut self, instruction: Value, block: Block, next: Option<Value>) {
        let previous = match next {
            Some(next) => self.node_mut(next).previous.replace(instruction),
            None => self.block_mut(block).last.replace(instruction),
        };
        match previous {
            Some(previous) => self.node_mut(previous).next = Some(instruction),
            None => self.block_mut(block).first = Some(instruction),
        }
        let node = self.node_mut(instruction);
        (node.block, node.previous, node.next) = (Some(block), previous, next);
        if let Opcode::Call { callee, .. } = node.opcode {
            self.symbol_mut(callee).calls += 1;
        }
    }

    pub(super) fn unlink(&mut self, instruction: Value) {
        let node = self.node_mut(instruction);
        let Some(block) = node.block.take() else { return };
        let (opcode, previous, next) = (node.opcode, node.previous, node.next);
        match previous {
            Some(previous) => self.node_mut(previous).next = next,
            None => self.block_mut(block).first = next,
        }
        match next {
            Some(next) => self.node_mut(next).previous = previous,
            None => self.block_mut(block).last = previous,
        }
        if let Opcode::Call { callee, .. } = opcode {
            self.symbol_mut(callee).calls -= 1;
        }
    }

    /// Every instruction of a function, in layout order.
    pub(super) fn body(&self, function: Function) -> impl Iterator<Item = Value> {
        self.layout(function).flat_map(|block| self.contents(block))
    }

    pub(super) fn layout(&self, function: Function) -> impl Iterator<Item = Block> {
        successors(self.data(function).entry, |&block| self.block(block).next)
    }

    pub(super) fn contents(&self, block: Block) -> impl Iterator<Item = Value> {
        successors(self.block(block).first, |&instruction| self.node(instruction).next)
    }
}
