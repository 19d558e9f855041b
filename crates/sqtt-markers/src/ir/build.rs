//! Writing functions.

use alloc::collections::BTreeMap;
use alloc::format;

use amdgpu_target::WaveSize;

use super::module::{FunctionData, Line, LineIndex, Module};
use super::pool::Index;
use super::types::{Arithmetic, Block, Function, Opcode, Type, Value};
use crate::pass::Ir;

impl Module {
    /// Starts a kernel.
    pub fn kernel(&mut self, name: &str, arguments: &[Type]) -> Builder<'_> {
        Builder::new(self, name, arguments, true)
    }

    /// Starts a device function. It is local to the module unless it is
    /// [exported](Builder::export).
    pub fn function(&mut self, name: &str, arguments: &[Type]) -> Builder<'_> {
        Builder::new(self, name, arguments, false)
    }
}

/// Appends instructions to one function. Mistakes are found by [`Module::verify`].
///
/// ```
/// use sqtt_markers::ir::{Arithmetic, Module, Type};
///
/// // out[lane] = lane, in the lanes below 4.
/// let mut module = Module::new("gfx942");
/// let mut f = module.kernel("fill", &[Type::GLOBAL]);
/// let (then, done) = (f.new_block("then"), f.new_block("done"));
/// let (lane, four) = (f.lane_id(), f.constant(4));
/// let is_low = f.arithmetic(Arithmetic::Less, lane, four);
/// f.branch(is_low, then, done);
///
/// f.start_block(then);
/// let offset = f.arithmetic(Arithmetic::Multiply, lane, four);
/// let address = f.arithmetic(Arithmetic::Add, f.argument(0), offset);
/// f.store(lane, address);
/// f.jump(done);
///
/// f.start_block(done);
/// f.ret(None);
/// module.verify()?;
/// # Ok::<(), sqtt_markers::ir::VerifyError>(())
/// ```
#[derive(Debug)]
pub struct Builder<'module> {
    module: &'module mut Module,
    function: Function,
    block: Block,
    line: Option<LineIndex>,
}

impl<'module> Builder<'module> {
    fn new(module: &'module mut Module, name: &str, arguments: &[Type], is_kernel: bool) -> Self {
        let function = Function(Index::new(module.functions.len()));
        let (name, entry) = (module.intern(name), module.intern("entry"));
        let block = module.add_block(function, entry);
        let data = FunctionData {
            name,
            is_kernel,
            is_exported: is_kernel,
            arguments: arguments
                .iter()
                .map(|&ty| module.add_node(Opcode::Argument, ty, &[]))
                .collect(),
            attributes: BTreeMap::from([("target-cpu".into(), module.processor.clone())]),
            entry: Some(block),
            definition: None,
        };
        module.functions.push(data);
        module.symbol_mut(name).function = Some(function);
        Self { module, function, block, line: None }
    }

    /// The function being built.
    pub fn function(&self) -> Function {
        self.function
    }

    /// Makes the function visible to other modules, so that it is never removed.
    pub fn export(&mut self) {
        self.module.data_mut(self.function).is_exported = true;
    }

    /// Compiles the function for this wave size, instead of the processor's default.
    pub fn set_wave_size(&mut self, size: WaveSize) {
        let feature = format!("+wavefrontsize{}", size.lanes());
        self.module.set_attribute(self.function, "target-features", &feature);
    }

    /// Sets the source line of the instructions that follow. The first one set is also where the
    /// function is defined.
    pub fn set_line(&mut self, file: &str, line: u32) {
        let file = self.module.intern(file);
        let line = self.module.add_line(Line { file, number: line, inlined_at: None });
        self.module.data_mut(self.function).definition.get_or_insert(line);
        self.line = Some(line);
    }

    /// A block to branch to and to [start](Self::start_block) later.
    pub fn new_block(&mut self, name: &str) -> Block {
        let name = self.module.intern(name);
        self.module.add_block(self.function, name)
    }

    /// Places a new block next in the layout, and appends to it from now on.
    ///
    /// # Panics
    /// If the block was started before.
    pub fn start_block(&mut self, block: Block) {
        let is_new = block != self.block && self.module.block(block).next.is_none();
        assert!(is_new, "a block can be started only once");
        self.module.place_after(self.block, block);
        self.block = block;
    }

    /// The block being appended to.
    pub fn current_block(&self) -> Block {
        self.block
    }

    /// An argument of the function.
    ///
    /// # Panics
    /// If there is no such argument.
    pub fn argument(&self, index: usize) -> Value {
        self.module.data(self.function).arguments[index]
    }

    /// A 32-bit constant.
    pub fn constant(&mut self, value: u32) -> Value {
        self.module.add_constant(Type::I32, value.into())
    }

    /// A constant of any type, such as an address or a buffer descriptor.
    pub fn constant_of(&mut self, ty: Type, bits: u128) -> Value {
        self.module.add_constant(ty, bits)
    }

    /// The address of a string in constant memory.
    pub fn string(&mut self, text: &str) -> Value {
        let text = self.module.intern(text);
        self.module.add_node(Opcode::String(text), Type::CONSTANT, &[])
    }

    fn push(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        let instruction = self.module.add_node(opcode, ty, operands);
        self.module.node_mut(instruction).line = self.line;
        self.module.link(instruction, self.block, None);
        instruction
    }

    fn type_of(&self, value: Value) -> Type {
        self.module.node(value).ty
    }

    /// Arithmetic or a comparison.
    pub fn arithmetic(&mut self, op: Arithmetic, a: Value, b: Value) -> Value {
        let compares = matches!(op, Arithmetic::Equal | Arithmetic::Less);
        self.push(
            Opcode::Arithmetic(op),
            if compares { Type::BOOL } else { self.type_of(a) },
            &[a, b],
        )
    }

    /// The bits of `value` as another type: truncated, or filled with zeros.
    pub fn cast(&mut self, value: Value, ty: Type) -> Value {
        self.push(Opcode::Cast, ty, &[value])
    }

    /// A pointer plus a constant number of bytes.
    pub fn offset(&mut self, pointer: Value, bytes: i32) -> Value {
        self.push(Opcode::Offset(bytes), self.type_of(pointer), &[pointer])
    }

    /// `then` in the lanes where `condition` is true, and `otherwise` in the rest.
    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.push(Opcode::Select, self.type_of(then), &[condition, then, otherwise])
    }

    /// A phi. Inputs that do not exist yet can be [added](Self::add_incoming) later.
    pub fn phi(&mut self, ty: Type, inputs: &[(Value, Block)]) -> Value {
        let phi = self.push(Opcode::Phi, ty, &[]);
        inputs.iter().for_each(|&(value, block)| self.add_incoming(phi, value, block));
        phi
    }

    /// Makes a phi take `value` when control comes from `block`.
    pub fn add_incoming(&mut self, phi: Value, value: Value, block: Block) {
        self.module.add_incoming(phi, value, block);
    }

    /// The address of a local variable. It belongs in the entry block.
    pub fn stack_slot(&mut self) -> Value {
        self.push(Opcode::StackSlot, Type::PRIVATE, &[])
    }

    /// A load.
    pub fn load(&mut self, ty: Type, pointer: Value) -> Value {
        self.push(Opcode::Load, ty, &[pointer])
    }

    /// A store.
    pub fn store(&mut self, value: Value, pointer: Value) {
        self.push(Opcode::Store, Type::Void, &[value, pointer]);
    }

    /// An atomic addition, which gives the old value.
    pub fn atomic_add(&mut self, pointer: Value, value: Value) -> Value {
        self.push(Opcode::AtomicAdd, self.type_of(value), &[pointer, value])
    }

    /// An atomic compare-and-exchange, which gives the old value.
    pub fn compare_exchange(&mut self, pointer: Value, expected: Value, new: Value) -> Value {
        self.push(Opcode::CompareExchange, self.type_of(new), &[pointer, expected, new])
    }

    /// A fence on all memory.
    pub fn fence(&mut self) {
        self.push(Opcode::Fence { lds_only: false }, Type::Void, &[]);
    }

    /// A call of a function of this module, or of an intrinsic by its name in LLVM.
    pub fn call(&mut self, callee: &str, arguments: &[Value], result: Type) -> Value {
        let callee = self.module.intern(callee);
        self.push(Opcode::Call { callee, must_tail: false }, result, arguments)
    }

    /// A `musttail` call, and the return of its result.
    pub fn tail_call(&mut self, callee: &str, arguments: &[Value], result: Type) {
        let callee = self.module.intern(callee);
        let call = self.push(Opcode::Call { callee, must_tail: true }, result, arguments);
        self.ret((result != Type::Void).then_some(call));
    }

    /// Inline assembly, with LLVM's constraints.
    pub fn asm(&mut self, text: &str, constraints: &str, inputs: &[Value], result: Type) -> Value {
        let (text, constraints) = (self.module.intern(text), self.module.intern(constraints));
        self.push(Opcode::Asm { text, constraints }, result, inputs)
    }

    /// The lane's number in its wave.
    pub fn lane_id(&mut self) -> Value {
        self.call("llvm.amdgcn.workitem.id.x", &[], Type::I32)
    }

    /// Opens a named scope, as `sqtt_marker_enter` does.
    pub fn enter(&mut self, name: &str) {
        let name = self.string(name);
        self.call("sqtt_marker_enter", &[name], Type::Void);
    }

    /// Closes the innermost scope, as `sqtt_marker_exit` does.
    pub fn exit(&mut self) {
        let name = self.constant_of(Type::FLAT, 0);
        self.call("sqtt_marker_exit", &[name], Type::Void);
    }

    /// Marks a named instant, as `sqtt_marker_point` does.
    pub fn point(&mut self, name: &str) {
        let name = self.string(name);
        self.call("sqtt_marker_point", &[name], Type::Void);
    }

    /// Marks a named instant with a value, as `sqtt_marker_data` does.
    pub fn data(&mut self, name: &str, value: Value) {
        let name = self.string(name);
        self.call("sqtt_marker_data", &[name, value], Type::Void);
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, to: Block) {
        let jump = self.push(Opcode::Jump, Type::Void, &[]);
        self.module.set_targets(jump, &[to]);
    }

    /// Ends the block with a branch, on which lanes may disagree.
    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        let branch = self.push(Opcode::Branch { no_unroll: false }, Type::Void, &[condition]);
        self.module.set_targets(branch, &[then, otherwise]);
    }

    /// Ends the block with a return.
    pub fn ret(&mut self, value: Option<Value>) {
        self.push(Opcode::Return, Type::Void, value.as_slice());
    }

    /// Ends a block whose end is never reached.
    pub fn unreachable(&mut self) {
        self.push(Opcode::Unreachable, Type::Void, &[]);
    }
}
