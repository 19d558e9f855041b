//! Random structured programs, and their modules.

use amdgpu_target::WaveSize;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use sqtt_markers::ir::{Arithmetic, Builder, Module, Type, Value};

use crate::support::{call, intrinsic, numeric};

type Body = Vec<Statement>;

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Compute(Arithmetic, u32),
    Point(u8),
    /// A point whose name is picked at run time.
    ChosenPoint(u8, u8),
    /// A point whose name goes through a wrapper.
    WrappedPoint(u8),
    Data(u8),
    NumericPoint(u32),
    Access(Place, Operation),
    Permute(&'static str),
    Barrier(u8),
    /// A call of one of the functions defined earlier.
    Call(usize),
    /// Returns if this bit of the seed is set, unless lanes may have diverged.
    ReturnIf(u32),
    /// Scopes back to back.
    Scopes(Vec<(u8, Body)>),
    NumericScope(u32, Body),
    If {
        per_lane: bool,
        bit: u32,
        then: Body,
        otherwise: Body,
    },
    Loop {
        per_lane: bool,
        body: Body,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Pointer(Type),
    Buffer { structured: bool },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation {
    Load,
    Store,
    Atomic,
}

/// The functions, of which the last is the kernel `k(seed, start)`.
pub(crate) fn program() -> impl Strategy<Value = Vec<Body>> {
    use Statement as S;
    let name = || 0..5u8;
    let pointers = [Type::GLOBAL, Type::FLAT, Type::LDS, Type::CONSTANT, Type::BUFFER_POINTER];
    let place = prop_oneof![
        3 => select(pointers.to_vec()).prop_map(Place::Pointer),
        1 => any::<bool>().prop_map(|structured| Place::Buffer { structured }),
    ];
    let operation = select(vec![Operation::Load, Operation::Store, Operation::Atomic]);
    let arithmetic = select(vec![Arithmetic::Add, Arithmetic::Multiply, Arithmetic::Xor]);
    let leaf = prop_oneof![
        3 => (arithmetic, any::<u32>()).prop_map(|(op, by)| S::Compute(op, by | 1)),
        1 => name().prop_map(S::Point),
        1 => (name(), name()).prop_map(|(a, b)| S::ChosenPoint(a, b)),
        1 => name().prop_map(S::WrappedPoint),
        1 => name().prop_map(S::Data),
        1 => (1..9u32).prop_map(S::NumericPoint),
        5 => (place, operation).prop_map(|(place, operation)| S::Access(place, operation)),
        1 => select(vec!["llvm.amdgcn.ds.permute", "llvm.amdgcn.ds.bpermute"]).prop_map(S::Permute),
        2 => (0..4u8).prop_map(S::Barrier),
        4 => (0..9usize).prop_map(S::Call),
        1 => (0..8u32).prop_map(S::ReturnIf),
    ];
    let statement = leaf.prop_recursive(3, 16, 3, move |inner| {
        let body = || vec(inner.clone(), 0..4);
        prop_oneof![
            2 => vec((name(), body()), 1..3).prop_map(S::Scopes),
            1 => (1..9u32, body()).prop_map(|(id, body)| S::NumericScope(id, body)),
            2 => (any::<bool>(), 0..8u32, body(), body())
                .prop_map(|(per_lane, bit, then, otherwise)| S::If { per_lane, bit, then, otherwise }),
            1 => (any::<bool>(), body()).prop_map(|(per_lane, body)| S::Loop { per_lane, body }),
        ]
    });
    vec(vec(statement, 1..6), 1..4)
}

/// Data markers are written as points unless `payloads` are allowed.
pub(crate) fn build(program: &[Body], processor: &str, size: WaveSize, payloads: bool) -> Module {
    let mut module = Module::new(processor);
    let mut wrapper = module.function("wrapper", &[Type::CONSTANT]);
    let slot = wrapper.stack_slot();
    wrapper.store(wrapper.argument(0), slot);
    let name = wrapper.load(Type::CONSTANT, slot);
    call(&mut wrapper, "__sqtt_named_marker_point", &[name]);
    wrapper.ret(None);

    for (index, body) in program.iter().enumerate() {
        let mut f = match index + 1 == program.len() {
            true => module.kernel("k", &[Type::I32; 2]),
            false => module.function(&format!("f{index}"), &[Type::I32; 2]),
        };
        f.set_wave_size(size);
        let lane = f.lane_id();
        let value = f.arithmetic(Arithmetic::Add, f.argument(1), lane);
        let mut writer = Writer { f, index, lane, value, open: 0, diverged: false, payloads };
        writer.body(body);
        writer.f.ret(Some(writer.value));
    }
    module
}

struct Writer<'m> {
    f: Builder<'m>,
    index: usize,
    lane: Value,
    /// The running result, which every statement feeds or reads.
    value: Value,
    /// How many scopes are open.
    open: usize,
    diverged: bool,
    payloads: bool,
}

impl Writer<'_> {
    fn body(&mut self, body: &[Statement]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn with(&mut self, op: Arithmetic, a: Value, b: u32) -> Value {
        let b = self.f.constant(b);
        self.f.arithmetic(op, a, b)
    }

    fn mix(&mut self, other: Value) {
        self.value = self.f.arithmetic(Arithmetic::Add, self.value, other);
    }

    fn has_bit(&mut self, per_lane: bool, bit: u32) -> Value {
        let source = if per_lane { self.value } else { self.f.argument(0) };
        let masked = self.with(Arithmetic::And, source, 1 << bit);
        self.with(Arithmetic::Equal, masked, 1 << bit)
    }

    fn statement(&mut self, statement: &Statement) {
        let text = |name: u8| format!("name {name}");
        match *statement {
            Statement::Compute(op, by) => self.value = self.with(op, self.value, by),
            Statement::Data(name) if self.payloads => self.f.data(&text(name), self.value),
            Statement::Point(name) | Statement::Data(name) => self.f.point(&text(name)),
            Statement::ChosenPoint(a, b) => {
                let (a, b) = (self.f.string(&text(a)), self.f.string(&text(b)));
                let condition = self.has_bit(true, 1);
                let name = self.f.select(condition, a, b);
                call(&mut self.f, "sqtt_marker_point", &[name]);
            }
            Statement::WrappedPoint(name) => {
                let name = self.f.string(&text(name));
                call(&mut self.f, "wrapper", &[name]);
            }
            Statement::NumericPoint(id) => numeric(&mut self.f, id << 2),
            Statement::Access(place, operation) => self.access(place, operation),
            Statement::Permute(callee) => {
                let address = self.with(Arithmetic::And, self.value, 0xFC);
                let other = self.f.call(callee, &[address, self.value], Type::I32);
                self.mix(other);
            }
            Statement::Barrier(form) => self.barrier(form),
            Statement::Call(_) if self.index == 0 => {}
            Statement::Call(pick) => {
                let arguments = [self.f.argument(0), self.value];
                self.value = self.f.call(&format!("f{}", pick % self.index), &arguments, Type::I32);
            }
            Statement::ReturnIf(_) if self.diverged => {}
            Statement::ReturnIf(bit) => self.return_if(bit),
            Statement::Scopes(ref scopes) => {
                for (name, body) in scopes {
                    self.f.enter(&text(*name));
                    self.scoped(body);
                    self.f.exit();
                }
            }
            Statement::NumericScope(id, ref body) => {
                numeric(&mut self.f, id << 2 | 2);
                self.scoped(body);
                numeric(&mut self.f, 1);
            }
            Statement::If { per_lane, bit, ref then, ref otherwise } => {
                self.branch(per_lane, bit, [then, otherwise]);
            }
            Statement::Loop { per_lane, ref body } => self.repeat(per_lane, body),
        }
    }

    fn scoped(&mut self, body: &[Statement]) {
        self.open += 1;
        self.body(body);
        self.open -= 1;
    }

    /// The argument tells the checker a pair (1) from a lone signal or wait (0).
    fn barrier(&mut self, form: u8) {
        match form {
            0 => call(&mut self.f, "llvm.amdgcn.s.barrier", &[]),
            1 => ["s.barrier.signal", "s.barrier.wait"]
                .iter()
                .for_each(|op| intrinsic(&mut self.f, op, 1)),
            2 => intrinsic(&mut self.f, "s.barrier.wait", 0),
            _ => {
                intrinsic(&mut self.f, "s.barrier.signal", 0);
                self.mix(self.lane);
            }
        }
    }

    fn access(&mut self, place: Place, operation: Operation) {
        const BASE: u128 = 0x7F00_0000_1000;
        let offset = self.with(Arithmetic::And, self.value, 0xFC);
        let loaded = match (place, operation) {
            (Place::Pointer(ty), _) => {
                let base = self
                    .f
                    .constant_of(ty, if ty == Type::BUFFER_POINTER { BASE << 32 } else { BASE });
                let pointer = self.f.arithmetic(Arithmetic::Add, base, offset);
                match operation {
                    Operation::Store if ty != Type::CONSTANT => {
                        return self.f.store(self.value, pointer);
                    }
                    Operation::Atomic if ty != Type::CONSTANT => {
                        self.f.atomic_add(pointer, self.value)
                    }
                    _ => self.f.load(Type::I32, pointer),
                }
            }
            (Place::Buffer { structured }, _) => {
                let (name, data) = match operation {
                    Operation::Load => ("load", None),
                    Operation::Store => ("store", Some(self.value)),
                    Operation::Atomic => ("atomic.add", Some(self.value)),
                };
                let mut arguments = Vec::from_iter(data);
                arguments.push(self.f.constant_of(Type::DESCRIPTOR, 12 << 48 | BASE));
                arguments.extend(structured.then_some(self.lane));
                arguments.extend([offset, self.f.argument(0), self.f.constant(0)]);
                let form = if structured { "struct" } else { "raw" };
                self.f.call(
                    &format!("llvm.amdgcn.{form}.ptr.buffer.{name}.i32"),
                    &arguments,
                    Type::I32,
                )
            }
        };
        self.mix(loaded);
    }

    fn return_if(&mut self, bit: u32) {
        let [leave, stay] = ["leave", "stay"].map(|name| self.f.new_block(name));
        let condition = self.has_bit(false, bit);
        self.f.branch(condition, leave, stay);
        self.f.start_block(leave);
        (0..self.open).for_each(|_| self.f.exit());
        self.f.ret(Some(self.value));
        self.f.start_block(stay);
    }

    fn branch(&mut self, per_lane: bool, bit: u32, arms: [&Body; 2]) {
        let [then, otherwise, join] = ["then", "else", "join"].map(|name| self.f.new_block(name));
        let condition = self.has_bit(per_lane, bit);
        self.f.branch(condition, then, otherwise);
        let (before, diverged) = (self.value, self.diverged);
        self.diverged |= per_lane;
        let inputs = [(then, arms[0]), (otherwise, arms[1])].map(|(block, body)| {
            self.f.start_block(block);
            self.value = before;
            self.body(body);
            self.f.jump(join);
            (self.value, self.f.current_block())
        });
        self.f.start_block(join);
        (self.value, self.diverged) = (self.f.phi(Type::I32, &inputs), diverged);
    }

    /// Runs `body` once or twice.
    fn repeat(&mut self, per_lane: bool, body: &[Statement]) {
        let [head, done] = ["loop", "done"].map(|name| self.f.new_block(name));
        let source = if per_lane { self.lane } else { self.f.argument(0) };
        let (last, zero) = (self.with(Arithmetic::And, source, 1), self.f.constant(0));
        let (from, diverged) = (self.f.current_block(), self.diverged);
        self.f.jump(head);
        self.f.start_block(head);
        let [count, carried] =
            [zero, self.value].map(|start| self.f.phi(Type::I32, &[(start, from)]));
        (self.value, self.diverged) = (carried, diverged || per_lane);
        self.body(body);
        let next = self.with(Arithmetic::Add, count, 1);
        let again = self.f.arithmetic(Arithmetic::Less, count, last);
        self.f.add_incoming(count, next, self.f.current_block());
        self.f.add_incoming(carried, self.value, self.f.current_block());
        self.f.branch(again, head, done);
        self.f.start_block(done);
        self.diverged = diverged;
    }
}
