use amdgpu_metadata::Metadata;

fn main() {
    let note = b"\x81\xaeamdhsa.kernels\x91\x82\xa5.name\xa1k\xa7.symbol\xa4k.kd";
    assert_eq!(Metadata::from_msgpack(note).kernel_by_name("k").unwrap().unwrap().symbol, "k.kd");
}
