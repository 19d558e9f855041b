fn main() {
    assert_eq!(amdgpu_target::Processor::from_kfd_version(90010).unwrap().as_str(), "gfx90a");
}
