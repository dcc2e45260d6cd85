//! Vector instructions, chosen at run time.

/// Compiles a function once for each instruction set, and calls the best that the processor has.
/// Only what is inlined into the function gains, so its helpers are `#[inline(always)]`.
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx512vbmi2+avx512vpopcntdq+bmi1+bmi2+popcnt+lzcnt",
            "x86_64+avx2+bmi1+bmi2+popcnt+lzcnt",
        ))]
        $function
    };
}
pub(crate) use vectorised;
