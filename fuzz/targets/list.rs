//! Lists of pointers, of points and of rays.

#![no_main]

use raypick_fuzz::exercise::list;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop((list::<2>(bytes), list::<3>(bytes), list::<6>(bytes))));
