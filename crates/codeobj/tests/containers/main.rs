//! Every kind of container, through the front door.

mod bundles;
mod code_objects;
mod damage;
mod extent;
mod files;
mod limits;
mod samples;
mod support;
