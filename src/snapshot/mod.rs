//! What hosts store, in each format that was released.

mod frozen;
