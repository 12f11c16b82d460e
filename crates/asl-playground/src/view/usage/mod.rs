//! What a run uses: how near it comes to AWS's limits, and what AWS would charge for it.

mod cost;
mod meters;

use asl_engine::Trace;
use asl_syntax::Outline;
use serde::{Deserialize, Serialize};

pub use cost::Bill;
pub use meters::Meter;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UsageView {
    pub meters: Vec<Meter>,
    /// For a thousand runs like this one: as Standard, then as Express.
    pub bills: Vec<Bill>,
    /// The prices' date and region, and what they leave out.
    pub small_print: String,
}

/// `outlines` are those of the trace's machines.
pub fn usage(trace: &Trace, outlines: &[Outline]) -> UsageView {
    UsageView {
        meters: meters::meters(trace),
        bills: cost::bills(trace, outlines),
        small_print: cost::SMALL_PRINT.to_owned(),
    }
}

/// In the binary units that AWS's quotas use.
fn bytes(bytes: usize) -> String {
    let (amount, unit) = match bytes {
        ..1024 => return format!("{bytes} B"),
        1024..0x10_0000 => (bytes as f64 / 1024.0, "KiB"),
        _ => (bytes as f64 / 1024.0 / 1024.0, "MiB"),
    };
    // Rounding up keeps a size that is over a limit from reading as the limit.
    format!("{} {unit}", (amount * 10.0).ceil() / 10.0)
}
