//! Every kernel of an AMD GPU binary: will it run, did it get worse, why is it so big.

#![no_std]
#![forbid(unsafe_code)]
