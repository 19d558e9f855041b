use amdgpu_analysis::{Binary, NameMap};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args().nth(1).ok_or("pass the sample")?)?;
    let binary = Binary::parse(&bytes)?;
    assert_eq!(NameMap::for_device(&binary, "gfx942".parse()?)?.get("fill.kd"), Some("fill"));
    Ok(())
}
