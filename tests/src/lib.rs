//! Tool sets that several test programs share.
