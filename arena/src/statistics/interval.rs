//! Confidence intervals for win rates.

/// The standard normal's 97.5th percentile, which makes a two-sided interval of 95%.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// A value with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The best estimate.
    pub value: f64,
    /// The interval's lower bound.
    pub low: f64,
    /// The interval's upper bound.
    pub high: f64,
}

/// The share of wins with Wilson's interval, which stays honest near 0 and 1. `None` without matches.
pub(crate) fn win_rate(wins: u32, losses: u32) -> Option<Estimate> {
    let (wins, losses) = (f64::from(wins), f64::from(losses));
    let played = wins + losses;
    let centre = (wins + Z * Z / 2.0) / (played + Z * Z);
    let radius = Z * (wins * losses / played + Z * Z / 4.0).sqrt() / (played + Z * Z);
    let value = wins / played;
    (played > 0.0).then(|| Estimate {
        value,
        low: (centre - radius).clamp(0.0, value),
        high: (centre + radius).clamp(value, 1.0),
    })
}

/// How far one win rate is above another, independent one, by Newcombe's hybrid score method.
pub(crate) fn difference(a: Estimate, b: Estimate) -> Estimate {
    let value = a.value - b.value;
    Estimate {
        value,
        low: value - (a.value - a.low).hypot(b.high - b.value),
        high: value + (a.high - a.value).hypot(b.value - b.low),
    }
}

#[cfg(test)]
impl Estimate {
    #[track_caller]
    pub(crate) fn assert_near(self, [value, low, high]: [f64; 3]) {
        let errors = [self.value - value, self.low - low, self.high - high];
        assert!(errors.iter().all(|error| error.abs() < 1e-5), "{self:?}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn win_rates_agree_with_statsmodels() {
        // proportion_confint(wins, played, method="wilson")
        win_rate(505, 495).unwrap().assert_near([0.505000, 0.474052, 0.535910]);
        win_rate(3, 7).unwrap().assert_near([0.300000, 0.107791, 0.603222]);
        win_rate(1000, 0).unwrap().assert_near([1.000000, 0.996173, 1.000000]);
        win_rate(0, 1).unwrap().assert_near([0.000000, 0.000000, 0.793451]);
        assert_eq!(win_rate(0, 0), None);
    }

    #[test]
    fn differences_agree_with_statsmodels() {
        // confint_proportions_2indep(740, 1000, 683, 1000, method="newcomb")
        difference(win_rate(740, 260).unwrap(), win_rate(683, 317).unwrap())
            .assert_near([0.057000, 0.017288, 0.096471]);
    }
}
