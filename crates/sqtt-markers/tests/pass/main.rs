//! Tests of the marker pass and of the in-memory IR that hosts it.

mod addresses;
mod automatic;
mod checker;
mod exits;
mod functions;
mod generator;
mod guards;
mod ids;
mod ir;
mod lowering;
mod named;
mod properties;
mod support;
