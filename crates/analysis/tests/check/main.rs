//! Will it run?

mod libraries;
mod loose;
mod registrations;
mod support;
