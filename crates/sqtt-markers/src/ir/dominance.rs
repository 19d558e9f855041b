//! Which blocks lie on every path to which, by the algorithm of Cooper, Harvey and Kennedy.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// The dominator tree of a graph whose entry is node 0.
pub(super) struct Dominance {
    /// Each reachable node's subtree, as a range of preorder numbers.
    subtrees: Vec<Option<Range<usize>>>,
}

impl Dominance {
    pub(super) fn new(successors: &[Vec<usize>], predecessors: &[Vec<usize>]) -> Self {
        let order = postorder(successors);
        let mut rank = vec![0; successors.len()];
        order.iter().enumerate().for_each(|(place, &node)| rank[node] = place);
        let mut parents = vec![None; successors.len()];
        parents[0] = Some(0);
        let mut changed = true;
        while core::mem::take(&mut changed) {
            for &node in order.iter().rev().skip(1) {
                let known = predecessors[node].iter().copied().filter(|&p| parents[p].is_some());
                let parent = known.reduce(|mut a, mut b| {
                    while a != b {
                        let deeper = if rank[a] < rank[b] { &mut a } else { &mut b };
                        *deeper = parents[*deeper].unwrap_or(0);
                    }
                    a
                });
                changed |= core::mem::replace(&mut parents[node], parent) != parent;
            }
        }

        let mut sizes = vec![1; successors.len()];
        for &node in &order[..order.len() - 1] {
            sizes[parents[node].unwrap_or(0)] += sizes[node];
        }
        let mut subtrees = vec![None; successors.len()];
        let mut next_child = vec![0; successors.len()];
        for &node in order.iter().rev() {
            let parent = parents[node].unwrap_or(0);
            let start = next_child[parent];
            next_child[parent] += sizes[node];
            next_child[node] = start + 1;
            subtrees[node] = Some(start..start + sizes[node]);
        }
        Self { subtrees }
    }

    /// Anything dominates a node that cannot be reached.
    pub(super) fn dominates(&self, a: usize, b: usize) -> bool {
        match (&self.subtrees[a], &self.subtrees[b]) {
            (Some(a), Some(b)) => a.contains(&b.start),
            (_, b) => b.is_none(),
        }
    }
}

fn postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut seen = vec![false; successors.len()];
    seen[0] = true;
    let mut stack = vec![(0, successors[0].iter())];
    while let Some((node, rest)) = stack.last_mut() {
        if let Some(&next) = rest.find(|&&next| !seen[next]) {
            seen[next] = true;
            stack.push((next, successors[next].iter()));
        } else {
            order.push(*node);
            stack.pop();
        }
    }
    order
}
