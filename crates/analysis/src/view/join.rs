//! Pairing the kernels of the metadata with those of the symbol table.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter::FusedIterator;

use amdgpu_codeobj::{Code, CodeObject, KernelSymbol};
use amdgpu_metadata::HardwareStage;
use hashbrown::HashMap;

use super::kernel::Description;
use super::module::Origin;
use super::{Kernel, Module};
use crate::error::{Error, Result};

/// The iterator of [`Module::kernels`].
#[derive(Debug)]
pub struct Kernels<'a> {
    object: CodeObject<'a>,
    origin: Origin<'a>,
    described: amdgpu_metadata::Kernels<'a>,
    symbols: Vec<KernelSymbol<'a>>,
    paired: Vec<bool>,
    /// Compilers write both lists in one order, so the symbol after the last is tried first.
    expected: usize,
    by_name: Option<HashMap<&'a [u8], usize>>,
    functions: Option<HashMap<&'a [u8], Code<'a>>>,
    /// The stages that have been given the object's only function.
    guessed_stages: Vec<HardwareStage>,
    next_unpaired: usize,
    fault: Option<Error>,
}

impl<'a> Kernels<'a> {
    pub(super) fn new(module: &Module<'a>) -> Self {
        let (object, origin) = (*module.code_object(), module.origin);
        let (symbols, fault) = match object.kernel_symbols() {
            Ok(symbols) => (symbols, None),
            Err(error) => (Vec::new(), Some(origin.error(error))),
        };
        Self {
            object,
            origin,
            described: module.metadata().kernels(),
            paired: vec![false; symbols.len()],
            symbols,
            expected: 0,
            by_name: None,
            functions: None,
            guessed_stages: Vec::new(),
            next_unpaired: 0,
            fault,
        }
    }

    fn pair(&mut self, symbol: &[u8]) -> Option<KernelSymbol<'a>> {
        let mut index = self.expected;
        if self.symbols.get(index).is_none_or(|expected| expected.symbol != symbol) {
            let all = self.symbols.iter().enumerate().map(|(index, it)| (it.symbol, index));
            index = *self.by_name.get_or_insert_with(|| all.collect()).get(symbol)?;
        }
        self.paired[index] = true;
        self.expected = index + 1;
        Some(self.symbols[index])
    }

    /// The code of a PAL shader, which has a plain function symbol and no descriptor. The oldest
    /// metadata names no entry point, so the shader then takes its function's name.
    fn shader_code(&mut self, shader: &mut amdgpu_metadata::Kernel<'a>) -> Option<Code<'a>> {
        let stage = shader.stage?;
        let functions = self.functions.get_or_insert_with(|| match self.object.functions() {
            Ok(functions) => functions.into_iter().map(|it| (it.name, it.code)).collect(),
            Err(error) => {
                self.fault = Some(self.origin.error(error));
                HashMap::new()
            }
        });
        if shader.symbol.is_empty() {
            let by_convention = functions.get_key_value(format!("_amdgpu_{stage}_main").as_bytes());
            // Once a stage, or a long name would be repeated for any number of empty shaders.
            let only = || {
                if functions.len() != 1 || self.guessed_stages.contains(&stage) {
                    return None;
                }
                self.guessed_stages.push(stage);
                functions.iter().next()
            };
            shader.symbol = String::from_utf8_lossy(by_convention.or_else(only)?.0);
        }
        if shader.name.is_empty() {
            shader.name = shader.symbol.clone();
        }
        functions.get(shader.symbol.as_bytes()).copied()
    }
}

impl<'a> Iterator for Kernels<'a> {
    type Item = Result<Kernel<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let origin = self.origin;
        if let Some(fault) = self.fault.take() {
            return Some(Err(fault));
        }
        match self.described.next() {
            Some(Ok(mut metadata)) => {
                let symbol = self.pair(metadata.symbol.as_bytes());
                let code = match symbol {
                    Some(symbol) => symbol.code,
                    None => self.shader_code(&mut metadata),
                };
                Some(Ok(Kernel {
                    description: Description::Metadata(metadata),
                    symbol,
                    code,
                    origin,
                }))
            }
            Some(Err(error)) => Some(Err(origin.error(error))),
            None => {
                let skipped =
                    self.paired[self.next_unpaired..].iter().position(|paired| !paired)?;
                let symbol = self.symbols[self.next_unpaired + skipped];
                self.next_unpaired += skipped + 1;
                let description = Description::Symbol(String::from_utf8_lossy(symbol.symbol));
                Some(Ok(Kernel { description, symbol: Some(symbol), code: symbol.code, origin }))
            }
        }
    }
}

impl FusedIterator for Kernels<'_> {}
