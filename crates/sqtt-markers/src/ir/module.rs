//! Storage: arenas of functions, blocks and values, the last two threaded into lists.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::successors;

use hashbrown::HashMap;

use super::pool::{Index, List, Pool};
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
    pub(super) operand_lists: Pool<Value>,
    pub(super) target_lists: Pool<Block>,
    pub(super) numbers: Vec<u128>,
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

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) opcode: Opcode,
    pub(super) ty: Type,
    pub(super) operands: List,
    /// A terminator's successors, or where each operand of a phi comes from.
    pub(super) targets: List,
    pub(super) line: Option<LineIndex>,
    pub(super) block: Option<Block>,
    previous: Option<Value>,
    pub(super) next: Option<Value>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LineIndex(Index);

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
            operand_lists: Pool::new(),
            target_lists: Pool::new(),
            numbers: Vec::new(),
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
            Symbol(Index::new(self.symbols.len() - 1))
        })
    }

    pub(super) fn symbol(&self, symbol: Symbol) -> &SymbolData {
        &self.symbols[symbol.0.get()]
    }

    pub(super) fn symbol_mut(&mut self, symbol: Symbol) -> &mut SymbolData {
        &mut self.symbols[symbol.0.get()]
    }

    pub(super) fn text(&self, symbol: Symbol) -> &str {
        &self.symbol(symbol).text
    }

    pub(super) fn data(&self, function: Function) -> &FunctionData {
        &self.functions[function.0.get()]
    }

    pub(super) fn data_mut(&mut self, function: Function) -> &mut FunctionData {
        &mut self.functions[function.0.get()]
    }

    pub(super) fn block(&self, block: Block) -> &BlockData {
        &self.blocks[block.0.get()]
    }

    pub(super) fn block_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block.0.get()]
    }

    pub(super) fn node(&self, value: Value) -> &Node {
        &self.nodes[value.0.get()]
    }

    pub(super) fn node_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value.0.get()]
    }

    pub(super) fn block_of(&self, instruction: Value) -> Block {
        self.node(instruction).block.expect("the value is an instruction in a block")
    }

    pub(super) fn successors(&self, block: Block) -> &[Block] {
        self.block(block).last.map_or(&[], |last| self.targets(last))
    }

    pub(super) fn operands(&self, value: Value) -> &[Value] {
        &self.operand_lists[self.node(value).operands]
    }

    pub(super) fn targets(&self, value: Value) -> &[Block] {
        &self.target_lists[self.node(value).targets]
    }

    pub(super) fn targets_mut(&mut self, value: Value) -> &mut [Block] {
        &mut self.target_lists[self.nodes[value.0.get()].targets]
    }

    /// A value that is in no block yet.
    pub(super) fn add_node(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        let (operands, targets) = (self.operand_lists.add(operands), self.target_lists.add(&[]));
        let (line, block, previous, next) = (None, None, None, None);
        self.nodes.push(Node { opcode, ty, operands, targets, line, block, previous, next });
        Value(Index::new(self.nodes.len() - 1))
    }

    pub(super) fn set_targets(&mut self, value: Value, targets: &[Block]) {
        self.node_mut(value).targets = self.target_lists.add(targets);
    }

    pub(super) fn add_constant(&mut self, ty: Type, bits: u128) -> Value {
        let bits = bits & ty.mask();
        if let Some(&known) = self.constants.get(&(ty, bits)) {
            return known;
        }
        let constant = self.add_node(Opcode::Constant(Index::new(self.numbers.len())), ty, &[]);
        self.numbers.push(bits);
        self.constants.insert((ty, bits), constant);
        constant
    }

    pub(super) fn add_line(&mut self, line: Line) -> LineIndex {
        self.lines.push(line);
        LineIndex(Index::new(self.lines.len() - 1))
    }

    /// A line, then the calls that it was inlined through.
    pub(super) fn line_chain(&self, innermost: Option<LineIndex>) -> impl Iterator<Item = Line> {
        let get = |index: Option<LineIndex>| index.map(|index| self.lines[index.0.get()]);
        successors(get(innermost), move |line| get(line.inlined_at))
    }

    /// A block that is not in the layout yet.
    pub(super) fn add_block(&mut self, function: Function, name: Symbol) -> Block {
        self.blocks.push(BlockData { name, function, next: None, first: None, last: None });
        Block(Index::new(self.blocks.len() - 1))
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
