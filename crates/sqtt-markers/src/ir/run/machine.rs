//! Control flow, arithmetic and memory.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use amdgpu_target::{Processor, TraceInfo};
use hashbrown::HashMap;

use super::lanes::{Lanes, Register, active};
use super::{AccessKind, Event, Fault, Memory, Run, TraceWord, Wave};
use crate::ir::module::{Module, Node};
use crate::ir::types::{Arithmetic, Block, Function, Opcode, Symbol, Type, Value};
use crate::pass::Ir;

const MAX_DEPTH: usize = 100;
const LDS_CYCLES: u64 = 8;
const MEMORY_CYCLES: u64 = 40;
/// Stack slots and strings have addresses above any that a test would use.
const STACK: u64 = 0xF0 << 56;
const STRINGS: u64 = 0xE0 << 56;

pub(super) struct Machine<'a> {
    pub(super) module: &'a Module,
    pub(super) wave: Wave,
    pub(super) trace: Option<&'static TraceInfo>,
    pub(super) events: Vec<Event>,
    memory: &'a mut Memory,
    stack: BTreeMap<u64, u64>,
    stack_slots: u64,
    /// The strings that have been given an address, by that address.
    strings: BTreeMap<u64, Symbol>,
    string_addresses: HashMap<Symbol, u64>,
    layouts: HashMap<Block, usize>,
    steps: u64,
    depth: usize,
}

/// One call of a function.
#[derive(Default)]
struct Frame {
    registers: HashMap<Value, Register>,
    /// The blocks that lanes wait at, by place in the layout, with the lanes from each predecessor.
    waiting: BTreeMap<usize, (Block, Vec<(Block, u64)>)>,
}

impl<'a> Machine<'a> {
    pub(super) fn run(
        module: &'a Module,
        name: &str,
        arguments: &[u64],
        wave: Wave,
        memory: &'a mut Memory,
    ) -> Result<Run, Fault> {
        let function = module.find(name).ok_or_else(|| Fault::Undefined(name.into()))?;
        let processor = module.attribute(function, "target-cpu").map(str::parse::<Processor>);
        let mut machine = Self {
            module,
            wave,
            trace: processor.and_then(|processor| processor.ok()?.info()?.trace),
            events: Vec::new(),
            memory,
            stack: BTreeMap::new(),
            stack_slots: 0,
            strings: BTreeMap::new(),
            string_addresses: HashMap::new(),
            layouts: module.functions().flat_map(|f| module.layout(f)).zip(0..).collect(),
            steps: 0,
            depth: 0,
        };
        let lanes = wave.size.lanes();
        let exec = wave.exec & u64::MAX >> (64 - lanes);
        let arguments: Vec<_> = arguments.iter().map(|&bits| Lanes::Same(bits.into())).collect();
        let result = machine.call(function, &arguments, exec)?;
        let result = Lanes::each(exec, |lane| result.get(lane));
        let results = (0..lanes as usize).map(|lane| result.get(lane) as u64).collect();
        Ok(Run { results, events: machine.events, end: machine.wave.clock })
    }

    fn call(&mut self, function: Function, arguments: &[Lanes], exec: u64) -> Result<Lanes, Fault> {
        let module = self.module;
        let data = module.data(function);
        if data.arguments.len() != arguments.len() {
            return Err(Fault::Arguments(module.name(function).into()));
        }
        let (mut frame, mut result) = (Frame::default(), Register::EMPTY);
        for (&argument, lanes) in data.arguments.iter().zip(arguments) {
            frame.write(argument, exec, lanes.clone());
        }
        data.entry.into_iter().for_each(|entry| self.send(&mut frame, entry, entry, exec));
        while let Some((_, (block, arrivals))) = frame.waiting.pop_first() {
            let exec = arrivals.iter().fold(0, |exec, arrival| exec | arrival.1);
            self.take_phis(&mut frame, block, &arrivals);
            for at in module.contents(block) {
                let node = module.node(at);
                self.count_step()?;
                if node.opcode == Opcode::Phi {
                    continue;
                }
                let inputs: Vec<_> =
                    module.operands(at).iter().map(|&v| self.read(&frame, v)).collect();
                match node.opcode {
                    Opcode::Jump => self.send(&mut frame, block, module.targets(at)[0], exec),
                    Opcode::Branch { .. } => {
                        let taken = active(exec).filter(|&lane| inputs[0].get(lane) != 0);
                        let taken = taken.fold(0, |mask, lane| mask | 1 << lane);
                        self.send(&mut frame, block, module.targets(at)[0], taken);
                        self.send(&mut frame, block, module.targets(at)[1], exec & !taken);
                    }
                    Opcode::Return => {
                        inputs.into_iter().for_each(|value| result.write(exec, value))
                    }
                    _ => frame.write(at, exec, self.execute(node, &inputs, exec)?),
                }
            }
        }
        Ok(result.lanes)
    }

    fn count_step(&mut self) -> Result<(), Fault> {
        self.steps += 1;
        self.wait(1);
        match self.steps > self.wave.max_steps {
            true => Err(Fault::TooManySteps(self.wave.max_steps)),
            false => Ok(()),
        }
    }

    pub(super) fn wait(&mut self, cycles: u64) {
        self.wave.clock = self.wave.clock.wrapping_add(cycles);
    }

    fn send(&self, frame: &mut Frame, from: Block, to: Block, lanes: u64) {
        if lanes != 0 {
            frame
                .waiting
                .entry(self.layouts[&to])
                .or_insert((to, Vec::new()))
                .1
                .push((from, lanes));
        }
    }

    /// All phis read before any is written.
    fn take_phis(&mut self, frame: &mut Frame, block: Block, arrivals: &[(Block, u64)]) {
        let module = self.module;
        let mut moves = Vec::new();
        for phi in module.contents(block).take_while(|&at| module.node(at).opcode == Opcode::Phi) {
            for (&input, from) in module.operands(phi).iter().zip(module.targets(phi)) {
                for &(_, lanes) in arrivals.iter().filter(|arrival| arrival.0 == *from) {
                    moves.push((phi, lanes, self.read(frame, input)));
                }
            }
        }
        moves.into_iter().for_each(|(phi, lanes, value)| frame.write(phi, lanes, value));
    }

    fn read(&mut self, frame: &Frame, value: Value) -> Lanes {
        match self.module.node(value).opcode {
            Opcode::Constant(number) => Lanes::Same(self.module.numbers[number.get()]),
            Opcode::String(text) => Lanes::Same(self.string_address(text).into()),
            _ => frame.registers.get(&value).map_or(Lanes::ZERO, |register| register.lanes.clone()),
        }
    }

    fn string_address(&mut self, text: Symbol) -> u64 {
        *self.string_addresses.entry(text).or_insert_with(|| {
            let end = |(&start, &last)| start + self.module.text(last).len() as u64 + 1;
            let address = self.strings.last_key_value().map_or(STRINGS, end);
            self.strings.insert(address, text);
            address
        })
    }

    pub(super) fn string_at(&self, address: u64) -> Option<&'a str> {
        let (&start, &text) = self.strings.range(..=address).next_back()?;
        self.module.text(text).get(usize::try_from(address - start).ok()?..)
    }

    fn execute(&mut self, node: &Node, inputs: &[Lanes], exec: u64) -> Result<Lanes, Fault> {
        let input = |index: usize, lane| inputs[index].get(lane);
        let pure = |value: &dyn Fn(usize) -> u128| {
            Lanes::derive(exec, inputs, |lane| value(lane) & node.ty.mask())
        };
        Ok(match node.opcode {
            Opcode::Cast => pure(&|lane| input(0, lane)),
            Opcode::Offset(bytes) => pure(&|lane| input(0, lane).wrapping_add_signed(bytes.into())),
            Opcode::Word(index) => {
                pure(&|lane| input(0, lane).unbounded_shr(index.saturating_mul(32)))
            }
            Opcode::Arithmetic(op) => pure(&|lane| arithmetic(op, input(0, lane), input(1, lane))),
            Opcode::Select => pure(&|lane| input(if input(0, lane) != 0 { 1 } else { 2 }, lane)),
            Opcode::StackSlot => {
                self.stack_slots += 1;
                Lanes::each(exec, |lane| {
                    (STACK + (self.stack_slots << 24) + ((lane as u64) << 16)).into()
                })
            }
            Opcode::Load | Opcode::Store | Opcode::AtomicAdd | Opcode::CompareExchange => {
                self.pointer_access(node, inputs, exec)
            }
            Opcode::Call { callee, .. } => match self.module.symbol(callee).function {
                Some(function) => self.nested_call(function, inputs, exec)?,
                None => self.intrinsic(self.module.text(callee), node.ty, inputs, exec)?,
            },
            Opcode::Asm { text, constraints } => {
                self.asm(self.module.text(text), self.module.text(constraints), inputs, exec)?;
                Lanes::ZERO
            }
            Opcode::Unreachable => return Err(Fault::Unreachable),
            _ => Lanes::ZERO,
        })
    }

    fn nested_call(
        &mut self,
        function: Function,
        inputs: &[Lanes],
        exec: u64,
    ) -> Result<Lanes, Fault> {
        if self.depth == MAX_DEPTH {
            return Err(Fault::TooDeep(MAX_DEPTH));
        }
        let name = self.module.name(function);
        self.events.push(Event::Call(name.into()));
        self.depth += 1;
        let result = self.call(function, inputs, exec)?;
        self.depth -= 1;
        self.events.push(Event::Return(name.into()));
        Ok(result)
    }

    fn pointer_access(&mut self, node: &Node, inputs: &[Lanes], exec: u64) -> Lanes {
        let (kind, pointer) = match node.opcode {
            Opcode::Load => (AccessKind::Load, 0),
            Opcode::Store => (AccessKind::Store, 1),
            _ => (AccessKind::Atomic, 0),
        };
        let ty = self.module.node(self.module.operand_lists[node.operands][pointer]).ty;
        let address = |lane| match inputs[pointer].get(lane) {
            bits if ty == Type::BUFFER_POINTER => buffer_base(bits >> 32) + u64::from(bits as u32),
            bits => bits as u64,
        };
        let update = |lane, old: u128| match node.opcode {
            Opcode::Store => Some(inputs[0].get(lane)),
            Opcode::AtomicAdd => Some(old.wrapping_add(inputs[1].get(lane)) & node.ty.mask()),
            Opcode::CompareExchange if old == inputs[1].get(lane) => Some(inputs[2].get(lane)),
            _ => None,
        };
        let space = if let Type::Pointer(space) = ty { space } else { 0 };
        self.access(kind, space, exec, address, update)
    }

    /// Gives what each lane's address held. `update` says what it holds afterwards, if that differs.
    pub(super) fn access(
        &mut self,
        kind: AccessKind,
        space: u8,
        exec: u64,
        address: impl Fn(usize) -> u64,
        update: impl Fn(usize, u128) -> Option<u128>,
    ) -> Lanes {
        let addresses: Vec<u64> = active(exec).map(&address).collect();
        let (is_lds, is_stack) = (Type::Pointer(space) == Type::LDS, addresses[0] >= STACK);
        if !is_stack {
            self.events.push(Event::Access { kind, space, exec, addresses });
            self.wait(if is_lds { LDS_CYCLES } else { MEMORY_CYCLES } - 1);
        }
        let cells = match (is_stack, is_lds) {
            (true, _) => &mut self.stack,
            (_, true) => &mut self.memory.lds,
            _ => &mut self.memory.global,
        };
        Lanes::each(exec, |lane| {
            let old = cells.get(&address(lane)).copied().unwrap_or(0).into();
            if let Some(new) = update(lane, old) {
                cells.insert(address(lane), new as u64);
            }
            old
        })
    }

    pub(super) fn emit(&mut self, word: u32, immediate: bool) -> Result<(), Fault> {
        if immediate && !self.trace.is_some_and(|trace| trace.immediate_data) {
            return Err(Fault::Unsupported("s_ttracedata_imm".into()));
        }
        let word = if immediate { word & 0xFF } else { word };
        self.events.push(Event::Trace(TraceWord { time: self.wave.clock, word, immediate }));
        Ok(())
    }
}

impl Frame {
    fn write(&mut self, value: Value, exec: u64, lanes: Lanes) {
        self.registers.entry(value).or_insert(Register::EMPTY).write(exec, lanes);
    }
}

/// The low 48 bits of a buffer descriptor.
pub(super) fn buffer_base(descriptor: u128) -> u64 {
    descriptor as u64 & u64::MAX >> 16
}

fn arithmetic(op: Arithmetic, a: u128, b: u128) -> u128 {
    match op {
        Arithmetic::Add => a.wrapping_add(b),
        Arithmetic::Subtract => a.wrapping_sub(b),
        Arithmetic::Multiply => a.wrapping_mul(b),
        Arithmetic::And => a & b,
        Arithmetic::Or => a | b,
        Arithmetic::Xor => a ^ b,
        Arithmetic::ShiftLeft => a.unbounded_shl(b as u32),
        Arithmetic::ShiftRight => a.unbounded_shr(b as u32),
        Arithmetic::Equal => (a == b).into(),
        Arithmetic::Less => (a < b).into(),
    }
}
