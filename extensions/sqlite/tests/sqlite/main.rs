//! The store on real files, shared by real processes.

mod file;
mod layout;
mod locks;
mod processes;
mod program;
mod records;
