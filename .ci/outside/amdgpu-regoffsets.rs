use amdgpu_regoffsets::{BaseTable, IpBlock, Processor, Register};

fn main() {
    let table = BaseTable::acquire(Processor::GFX90A, None).unwrap();
    assert_eq!(table.resolve(Register::new(IpBlock::Gc, 0, 0x2200, 1)).unwrap().0, 0xC200);
}
