//! The outline of a tiled matrix multiply, in the in-memory IR.

use gfxkit::ir::{Arithmetic, Builder, Module, Type, Value};

pub(crate) const KERNEL: &str = "_Z4gemmPKfS0_Pfi";
const DOT: &str = "_Z8dot_tilePKf";
const GELU: &str = "_Z4geluf";
const FILE: &str = "gemm.hip";

/// The kernel takes the matrices A, B and C, and the number of tiles.
pub(crate) fn module() -> Module {
    let mut module = Module::new("gfx1200");

    let mut dot = module.function(DOT, &[Type::LDS]);
    dot.set_line(FILE, 8);
    let element = dot.load(Type::I32, dot.argument(0));
    let sum = multiply_add(&mut dot, element, 70);
    dot.ret(Some(sum));

    let mut gelu = module.function(GELU, &[Type::I32]);
    gelu.set_line(FILE, 15);
    let argument = gelu.argument(0);
    let activated = multiply_add(&mut gelu, argument, 110);
    gelu.ret(Some(activated));

    let mut gemm = module.kernel(KERNEL, &[Type::GLOBAL, Type::GLOBAL, Type::GLOBAL, Type::I32]);
    gemm.set_line(FILE, 20);
    let [a, b, c, tiles] = [0, 1, 2, 3].map(|index| gemm.argument(index));
    let (zero, one, shared) = (gemm.constant(0), gemm.constant(1), gemm.constant_of(Type::LDS, 0));
    let row_of_a = element_of(&mut gemm, a, Type::GLOBAL, 4);
    let column_of_b = element_of(&mut gemm, b, Type::GLOBAL, 4096);
    let staged = element_of(&mut gemm, shared, Type::LDS, 4);
    gemm.enter("main loop");
    let (entry, body, done) =
        (gemm.current_block(), gemm.new_block("body"), gemm.new_block("done"));
    gemm.jump(body);

    gemm.start_block(body);
    let tile = gemm.phi(Type::I32, &[(zero, entry)]);
    gemm.enter("load tiles");
    for (name, line, source, loads) in [("load A", 26, row_of_a, 1), ("load B", 27, column_of_b, 2)]
    {
        gemm.enter(name);
        for index in 0..loads {
            gemm.set_line(FILE, line + index);
            let source = gemm.offset(source, 4 * index.cast_signed());
            let value = gemm.load(Type::I32, source);
            gemm.store(value, staged);
        }
        gemm.exit();
    }
    gemm.call("llvm.amdgcn.s.barrier", &[], Type::Void);
    gemm.exit();
    gemm.enter("multiply");
    gemm.set_line(FILE, 32);
    let partial = gemm.call(DOT, &[staged], Type::I32);
    let sum = multiply_add(&mut gemm, partial, 20);
    gemm.exit();
    let next = gemm.arithmetic(Arithmetic::Add, tile, one);
    gemm.add_incoming(tile, next, body);
    let more = gemm.arithmetic(Arithmetic::Less, next, tiles);
    gemm.branch(more, body, done);

    gemm.start_block(done);
    gemm.exit();
    gemm.enter("epilogue");
    gemm.set_line(FILE, 37);
    let result = gemm.call(GELU, &[sum], Type::I32);
    let target = element_of(&mut gemm, c, Type::GLOBAL, 32);
    gemm.store(result, target);
    gemm.exit();
    gemm.ret(None);
    module
}

/// The pointer `stride` bytes further for each lane.
fn element_of(code: &mut Builder<'_>, base: Value, ty: Type, stride: u32) -> Value {
    let (lane, stride) = (code.lane_id(), code.constant(stride));
    let offset = code.arithmetic(Arithmetic::Multiply, lane, stride);
    let (offset, address) = (code.cast(offset, Type::I64), code.cast(base, Type::I64));
    let address = code.arithmetic(Arithmetic::Add, address, offset);
    code.cast(address, ty)
}

fn multiply_add(code: &mut Builder<'_>, factor: Value, steps: u32) -> Value {
    (0..steps).fold(factor, |sum, _| {
        let product = code.arithmetic(Arithmetic::Multiply, sum, factor);
        code.arithmetic(Arithmetic::Add, product, factor)
    })
}
