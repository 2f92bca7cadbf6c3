//! From points on examples that were held out, to odds and thresholds that mean what they say.

use super::Job;
use crate::engine::confidence::{Level, Score};
use crate::engine::weigh::rounded;
use crate::pack::Thresholds;
use crate::pack::fitted::share;

/// The factors that are tried on the points. Examples that are never confused would take any.
const SCALES: [f64; 9] = [1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0];
/// How often `medium` must be right.
const MEDIUM_RIGHT: f64 = 0.7;
/// The least thresholds in hundredths, whatever a few examples say.
const LEAST_HIGH: u8 = 80;
const LEAST_MEDIUM: u8 = 40;

/// An example, with the points that it had from weights which were fitted without it.
pub(super) struct HeldOut {
    pub points: Vec<f64>,
    pub outcome: Option<usize>,
    pub also: Vec<usize>,
}

pub(super) struct Calibration {
    /// Turns fitted points into the logarithms of odds.
    pub scale: f64,
    pub bar: f64,
    pub thresholds: Thresholds,
}

/// How an example would be read.
pub(super) struct Guess {
    pub outcome: Option<usize>,
    pub is_right: bool,
    is_stray: bool,
    share: f64,
}

impl Calibration {
    pub fn of(examples: &[HeldOut], job: Job) -> (Self, Vec<Guess>) {
        let bar = job.bar;
        let tried = SCALES.map(|scale| {
            let guesses = examples.iter().map(|example| example.guess(scale, bar));
            (scale, guesses.map(|guess| guess.error()).sum::<f64>())
        });
        let best = tried.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
        let scale = best.map_or(1.0, |(scale, _)| scale);
        let guesses = Vec::from_iter(examples.iter().map(|example| example.guess(scale, bar)));
        let outside = examples.iter().filter(|it| it.outcome.is_none()).count() as f64;

        let between = |least: f64, limit: f64| {
            let made = guesses.iter().filter(|guess| guess.outcome.is_some());
            made.filter(move |guess| (least..limit).contains(&guess.share))
        };
        let is_right_enough = |least, limit, wanted: f64| {
            let right = between(least, limit).filter(|guess| guess.is_right).count();
            right as f64 >= wanted * between(least, limit).count() as f64
        };
        let high = lowest(LEAST_HIGH, |least| {
            let strays = between(least, f64::INFINITY)
                .filter(|it| it.is_stray)
                .count() as f64;
            strays <= job.strays * outside && is_right_enough(least, f64::INFINITY, job.high_right)
        });
        let medium = lowest(LEAST_MEDIUM, |least| {
            is_right_enough(least, high, MEDIUM_RIGHT)
        });
        let thresholds = Thresholds {
            high,
            medium: medium.min(high).min(1.0),
        };
        (
            Self {
                scale,
                bar: bar * scale,
                thresholds,
            },
            guesses,
        )
    }

    pub fn level(&self, guess: &Guess) -> Level {
        match guess.outcome {
            Some(_) => Score::new(guess.share, self.thresholds).level,
            None => Level::Low,
        }
    }
}

/// The lowest threshold that is good enough, or one that nothing reaches.
fn lowest(hundredths: u8, is_good: impl Fn(f64) -> bool) -> f64 {
    let mut tried = (hundredths..=100).map(|hundredths| f64::from(hundredths) / 100.0);
    tried.find(|&least| is_good(least)).unwrap_or(f64::INFINITY)
}

impl HeldOut {
    fn guess(&self, scale: f64, bar: f64) -> Guess {
        let points = Vec::from_iter(self.points.iter().map(|points| points * scale));
        let best = (0..points.len())
            .rev()
            .max_by(|&a, &b| points[a].total_cmp(&points[b]));
        let outcome = best.filter(|&best| points[best] > bar * scale);
        let share = outcome.map_or(0.0, |best| share(&points, bar * scale, best));
        Guess {
            is_right: outcome == self.outcome || outcome.is_some_and(|it| self.also.contains(&it)),
            is_stray: outcome.is_some() && self.outcome.is_none(),
            share: rounded(share),
            outcome,
        }
    }
}

impl Guess {
    /// The square of how far its share was from the truth.
    fn error(&self) -> f64 {
        let truth = f64::from(self.is_right && self.outcome.is_some());
        (truth - self.share).powi(2)
    }
}
