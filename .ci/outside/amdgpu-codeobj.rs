fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args().nth(1).ok_or("pass the sample")?)?;
    let binary = amdgpu_codeobj::Binary::parse(&bytes)?;
    let entry = binary.bundles()[1].entry_for("gfx1201".parse()?)?.ok_or("no entry")?;
    assert_eq!(entry.code_object()?.ok_or("no code object")?.kernel_symbols()?.len(), 3);
    Ok(())
}
