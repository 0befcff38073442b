//! How long any version of the rules keeps quiet after a reminder.

use super::{Counters, Settings};

/// The first request from now that may get a reminder: 1 is the next. `None` until the next write.
pub fn earliest(counters: &Counters, settings: &Settings) -> Option<u32> {
    let cooling =
        counters.since_reminder.map_or(0, |since| wait(counters, settings).saturating_sub(since));
    (counters.unheeded < settings.limit).then_some(cooling.max(1))
}

fn wait(counters: &Counters, settings: &Settings) -> u32 {
    // Plain multiplication gives the same result on every platform; `powi` need not.
    let (mut factor, mut power, mut exponent) =
        (1.0, settings.backoff, counters.unheeded.saturating_sub(1));
    while exponent > 0 {
        factor *= if exponent % 2 == 1 { power } else { 1.0 };
        (power, exponent) = (power * power, exponent / 2);
    }
    (f64::from(settings.cooldown) * factor).ceil() as u32
}
