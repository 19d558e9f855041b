fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args().nth(1).ok_or("pass the sample")?)?;
    let binary = gfxkit::Binary::parse(&bytes)?;
    let kernels = gfxkit::kernels(&binary).collect::<Result<Vec<_>, _>>()?;
    assert_eq!((kernels.len(), kernels.iter().filter(|it| it.spills()).count()), (35, 5));
    Ok(())
}
