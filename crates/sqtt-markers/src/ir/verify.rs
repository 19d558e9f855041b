//! The rules of a well-formed module: those of SSA form, and those of AMDGPU's inline asm.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use super::dominance::Dominance;
use super::module::{Module, Node};
use super::types::{Block, Function, Opcode, Type, Value};
use crate::pass::Ir;

/// Intrinsics whose result is in a scalar register.
const SCALAR_SOURCES: [&str; 4] = [
    "llvm.amdgcn.readfirstlane",
    "llvm.amdgcn.readlane",
    "llvm.amdgcn.s.getreg",
    "llvm.readcyclecounter",
];

/// The first thing wrong with a module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in {function}, block {block}: {flaw}")]
#[non_exhaustive]
pub struct VerifyError {
    /// The function's name.
    pub function: String,
    /// The block's label, as the module prints it.
    pub block: String,
    /// What is wrong there.
    pub flaw: Flaw,
}

/// A broken rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// Another function has the same name.
    #[error("the function is defined twice")]
    DuplicateFunction,
    /// The block lacks a terminator, or has one before its end.
    #[error("a block must have one terminator, at its end")]
    Terminator,
    /// The block leads to the entry block, or to one that is not in the function.
    #[error("a successor is the entry block, was never started, or is in another function")]
    Successor,
    /// A phi follows another instruction, or its inputs are not one for each predecessor.
    #[error("phi {0} must lead its block and have one input for each predecessor")]
    Phi(Value),
    /// A value is used where it may not have been computed.
    #[error("{0} is used where it is not defined on every path")]
    Undefined(Value),
    /// An operand has the wrong type, or there are too few or too many.
    #[error("the operands of {0} have the wrong number or types")]
    Operands(Value),
    /// A stack slot is outside the entry block, where it would need a dynamic stack.
    #[error("stack slot {0} is outside the entry block")]
    DynamicStackSlot(Value),
    /// Something lies between a tail call and its return.
    #[error("tail call {0} is not followed by a return")]
    TailCall(Value),
    /// An input of inline asm is not a constant for `i`, or may be in a vector register for `s`.
    #[error("{0} does not meet its asm constraint")]
    Constraint(Value),
    /// Inline asm overwrites SCC or M0 and does not say so.
    #[error("asm {0} overwrites SCC or M0 without declaring it")]
    UndeclaredClobber(Value),
}

impl Module {
    /// Checks that the module is well formed.
    ///
    /// # Errors
    /// The first [`Flaw`] found.
    pub fn verify(&self) -> Result<(), VerifyError> {
        self.functions().try_for_each(|function| {
            verify_function(self, function).map_err(|(block, flaw)| VerifyError {
                function: self.name(function).into(),
                block: alloc::format!("{}.{}", self.text(self.block(block).name), block.0.get()),
                flaw,
            })
        })
    }
}

fn require(rule: bool, flaw: Flaw) -> Result<(), Flaw> {
    if rule { Ok(()) } else { Err(flaw) }
}

fn verify_function(module: &Module, function: Function) -> Result<(), (Block, Flaw)> {
    let layout: Vec<Block> = module.layout(function).collect();
    if module.find(module.name(function)) != Some(function) {
        return Err((layout[0], Flaw::DuplicateFunction));
    }
    let places: HashMap<Block, usize> = layout.iter().copied().zip(0..).collect();
    let mut successors = vec![Vec::new(); layout.len()];
    let mut predecessors = successors.clone();
    for (from, &block) in layout.iter().enumerate() {
        let end = module.contents(block).find(|&at| module.node(at).opcode.is_terminator());
        if end.is_none() || end != module.block(block).last {
            return Err((block, Flaw::Terminator));
        }
        for to in module.successors(block) {
            let &to = places.get(to).filter(|&&to| to > 0).ok_or((block, Flaw::Successor))?;
            successors[from].push(to);
            predecessors[to].push(from);
        }
    }
    let dominance = Dominance::new(&successors, &predecessors);
    let (seen, scalars) = (HashSet::new(), HashSet::new());
    let mut verifier =
        Verifier { module, function, places, predecessors, dominance, seen, scalars };
    let mut blocks = layout.into_iter().enumerate();
    blocks.try_for_each(|(place, block)| verifier.block(place, block).map_err(|flaw| (block, flaw)))
}

struct Verifier<'m> {
    module: &'m Module,
    function: Function,
    places: HashMap<Block, usize>,
    predecessors: Vec<Vec<usize>>,
    dominance: Dominance,
    seen: HashSet<Value>,
    scalars: HashSet<Value>,
}

impl Verifier<'_> {
    fn block(&mut self, place: usize, block: Block) -> Result<(), Flaw> {
        let mut only_phis = true;
        for at in self.module.contents(block) {
            let node = self.module.node(at);
            only_phis &= node.opcode == Opcode::Phi;
            if node.opcode == Opcode::Phi {
                require(only_phis, Flaw::Phi(at))?;
                self.phi(at, place)?;
            } else {
                for &operand in self.module.operands(at) {
                    let is_later = self.module.node(operand).block == Some(block)
                        && !self.seen.contains(&operand);
                    require(!is_later && self.reaches(operand, place), Flaw::Undefined(operand))?;
                }
            }
            require(self.types_fit(at, node), Flaw::Operands(at))?;
            self.special_rules(at, node, place)?;
            self.seen.insert(at);
        }
        Ok(())
    }

    fn phi(&self, at: Value, place: usize) -> Result<(), Flaw> {
        let sources = self.module.targets(at).iter().map(|block| self.places.get(block).copied());
        let mut sources: Vec<usize> = sources.collect::<Option<_>>().ok_or(Flaw::Phi(at))?;
        for (&operand, &source) in self.module.operands(at).iter().zip(&sources) {
            require(self.reaches(operand, source), Flaw::Undefined(operand))?;
        }
        sources.sort_unstable();
        require(sources == self.predecessors[place], Flaw::Phi(at))
    }

    /// Whether `value` has been computed by the end of the block at `place`.
    fn reaches(&self, value: Value, place: usize) -> bool {
        match self.module.node(value) {
            Node { opcode: Opcode::Argument, .. } => {
                self.module.data(self.function).arguments.contains(&value)
            }
            Node { block: Some(block), .. } => {
                self.places.get(block).is_some_and(|&home| self.dominance.dominates(home, place))
            }
            node => node.opcode.is_constant(),
        }
    }

    fn types_fit(&self, at: Value, node: &Node) -> bool {
        let type_of = |&value: &Value| self.module.node(value).ty;
        let types: Vec<Type> = self.module.operands(at).iter().map(type_of).collect();
        let fits = match (node.opcode, &types[..]) {
            (Opcode::Load | Opcode::AtomicAdd | Opcode::CompareExchange, [pointer, ..])
            | (Opcode::Store, [_, pointer]) => matches!(pointer, Type::Pointer(_)),
            (Opcode::Select, &[condition, a, b]) => condition == Type::BOOL && a == b,
            (Opcode::Branch { .. }, &[condition]) => condition == Type::BOOL,
            (Opcode::Arithmetic(_), &[a, b]) => a == b || matches!(a, Type::Pointer(_)),
            (Opcode::Phi, inputs) => inputs.iter().all(|&input| input == node.ty),
            (Opcode::Cast, inputs) => inputs.len() == 1,
            (Opcode::Call { callee, .. }, given) => match self.module.symbol(callee).function {
                Some(callee) => {
                    self.module.data(callee).arguments.iter().map(type_of).eq(given.iter().copied())
                }
                None => true,
            },
            _ => true,
        };
        fits && !types.contains(&Type::Void)
    }

    fn special_rules(&mut self, at: Value, node: &Node, place: usize) -> Result<(), Flaw> {
        let is_scalar = match node.opcode {
            Opcode::StackSlot => return require(place == 0, Flaw::DynamicStackSlot(at)),
            Opcode::Call { must_tail: true, .. } => {
                let next = node.next.map(|next| self.module.node(next).opcode);
                return require(next == Some(Opcode::Return), Flaw::TailCall(at));
            }
            Opcode::Asm { text, constraints } => {
                return self.asm(at, self.module.text(text), self.module.text(constraints));
            }
            Opcode::Call { callee, .. } => {
                SCALAR_SOURCES.iter().any(|source| self.module.text(callee).starts_with(source))
            }
            Opcode::Arithmetic(_) | Opcode::Word(_) | Opcode::Cast => {
                self.module.operands(at).iter().all(|&operand| self.is_scalar(operand))
            }
            _ => false,
        };
        if is_scalar {
            self.scalars.insert(at);
        }
        Ok(())
    }

    fn is_scalar(&self, value: Value) -> bool {
        self.module.node(value).opcode.is_constant() || self.scalars.contains(&value)
    }

    fn asm(&self, at: Value, text: &str, constraints: &str) -> Result<(), Flaw> {
        let operands = self.module.operands(at);
        let inputs = constraints.split(',').filter(|c| !c.is_empty() && !c.starts_with(['=', '~']));
        require(inputs.clone().count() == operands.len(), Flaw::Operands(at))?;
        for (constraint, &operand) in inputs.zip(operands) {
            let met = match constraint {
                "i" => self.module.node(operand).opcode.is_constant(),
                "s" => self.is_scalar(operand),
                _ => true,
            };
            require(met, Flaw::Constraint(operand))?;
        }
        let declared = |write, register| !text.contains(write) || constraints.contains(register);
        require(declared("s_cmp", "{scc}") && declared("m0,", "{m0}"), Flaw::UndeclaredClobber(at))
    }
}
