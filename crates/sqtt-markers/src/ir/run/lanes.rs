//! A value in every lane.

use alloc::rc::Rc;

pub(super) const MAX_LANES: usize = 64;

#[derive(Clone, Debug)]
pub(super) enum Lanes {
    Same(u128),
    Each(Rc<[u128; MAX_LANES]>),
}

impl Lanes {
    pub(super) const ZERO: Self = Self::Same(0);

    /// Calls `value` for each lane of `exec`, from the lowest up. The others get 0.
    pub(super) fn each(exec: u64, mut value: impl FnMut(usize) -> u128) -> Self {
        let mut lanes = [0; MAX_LANES];
        active(exec).for_each(|lane| lanes[lane] = value(lane));
        Self::Each(Rc::new(lanes))
    }

    /// Applies a pure function of the lane's `inputs`, only once if those are all the same.
    pub(super) fn derive(exec: u64, inputs: &[Self], value: impl Fn(usize) -> u128) -> Self {
        match inputs.iter().all(|input| matches!(input, Self::Same(_))) {
            true => Self::Same(value(0)),
            false => Self::each(exec, value),
        }
    }

    pub(super) fn get(&self, lane: usize) -> u128 {
        match self {
            Self::Same(value) => *value,
            Self::Each(values) => values[lane % MAX_LANES],
        }
    }

    pub(super) fn first(&self, exec: u64) -> u128 {
        self.get(exec.trailing_zeros() as usize)
    }
}

/// A register: lanes that are not active keep what they had.
#[derive(Clone, Debug)]
pub(super) struct Register {
    pub(super) lanes: Lanes,
    written: u64,
}

impl Register {
    pub(super) const EMPTY: Self = Self { lanes: Lanes::ZERO, written: 0 };

    pub(super) fn write(&mut self, exec: u64, new: Lanes) {
        let kept = self.written & !exec;
        self.written |= exec;
        let pick = |lane: usize| if kept >> lane & 1 == 1 { &self.lanes } else { &new }.get(lane);
        self.lanes = if kept == 0 { new } else { Lanes::each(self.written, pick) };
    }
}

pub(super) fn active(mut exec: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (exec != 0).then(|| exec.trailing_zeros() as usize)?;
        exec &= exec - 1;
        Some(lane)
    })
}
