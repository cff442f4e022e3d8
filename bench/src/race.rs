//! Timing several ways to do one job: in turns, so that the machine's moods fall on all alike.

use std::time::Instant;

use crate::ARGUMENTS;
use crate::report::Case;

/// One timed go at a job.
pub struct Lap {
    pub seconds: f64,
    /// What it found, such as the distance of each ray's hit. They must agree with raypick's in the same round.
    pub answers: Vec<Option<f64>>,
}

impl Lap {
    /// Times `work`, which gives the answers.
    pub fn of(work: impl FnOnce() -> Vec<Option<f64>>) -> Self {
        let (seconds, answers) = time(work);
        Self { seconds, answers }
    }
}

/// The rounds of a race in which each has queries of its own.
pub const ROUNDS: usize = 7;

/// One round's share of the queries.
pub fn share<Q>(queries: &[Q], round: usize) -> &[Q] {
    queries.chunks(queries.len() / ROUNDS).nth(round).unwrap()
}

/// An entrant that answers its round's share of the queries, one at a time.
pub fn answering<Q>(queries: &[Q], answer: impl Fn(&Q) -> Option<f64>) -> impl FnMut(usize) -> Lap {
    move |round| Lap::of(|| share(queries, round).iter().map(&answer).collect())
}

/// How long `work` takes, and its result, which is dropped off the clock.
pub fn time<T>(work: impl FnOnce() -> T) -> (f64, T) {
    if ARGUMENTS.cpu_time {
        let (start, result) = (thread_seconds(), std::hint::black_box(work()));
        (thread_seconds() - start, result)
    } else {
        let (start, result) = (Instant::now(), std::hint::black_box(work()));
        (start.elapsed().as_secs_f64(), result)
    }
}

fn thread_seconds() -> f64 {
    seconds_on(libc::CLOCK_THREAD_CPUTIME_ID)
}

/// The processor time of all threads.
pub fn process_seconds() -> f64 {
    seconds_on(libc::CLOCK_PROCESS_CPUTIME_ID)
}

fn seconds_on(clock: libc::clockid_t) -> f64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`.
    unsafe { libc::clock_gettime(clock, &mut now) };
    now.tv_sec as f64 + now.tv_nsec as f64 * 1e-9
}

/// Runs `work` in a pool of this many threads. Rows start in a pool of one.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

struct Entrant<'a> {
    name: String,
    /// Takes the number of the round.
    run: Box<dyn FnMut(usize) -> Lap + 'a>,
    seconds: Vec<f64>,
    wrong: usize,
}

/// raypick against some peers. Each entrant is a function from the number of the round to a [`Lap`].
pub struct Race<'a> {
    /// raypick comes first.
    entrants: Vec<Entrant<'a>>,
    tolerated: f64,
}

impl<'a> Race<'a> {
    pub fn new(ours: impl FnMut(usize) -> Lap + 'a) -> Self {
        // The peers let a few rays slip between triangles.
        Self { entrants: Vec::new(), tolerated: 0.002 }.against("raypick", ours)
    }

    /// Lets this share of the answers differ.
    pub fn tolerating(self, tolerated: f64) -> Self {
        Self { tolerated, ..self }
    }

    pub fn against(mut self, name: impl Into<String>, run: impl FnMut(usize) -> Lap + 'a) -> Self {
        self.entrants.push(Entrant { name: name.into(), run: Box::new(run), seconds: Vec::new(), wrong: 0 });
        self
    }

    /// Each entrant's median time, against the fastest peer's. Panics if the answers disagree.
    pub fn run(mut self, name: impl Into<String>, rounds: usize) -> Case {
        let (name, mut asked, mut found) = (name.into(), 0, 0);
        for round in 0..rounds {
            let (ours, peers) = self.entrants.split_first_mut().unwrap();
            let expected = ours.lap(round);
            (asked, found) = (asked + expected.len(), found + expected.iter().flatten().count());
            let best = peers.iter().map(Entrant::best).fold(f64::INFINITY, f64::min);
            // A peer that takes seconds, and is far behind another, has had its turn.
            for peer in peers.iter_mut().filter(|peer| round == 0 || peer.best() < (1.7 * best).max(1.0)) {
                let answers = peer.lap(round);
                assert_eq!(answers.len(), expected.len(), "{name}: {} gave another number of answers", peer.name);
                peer.wrong += answers.iter().zip(&expected).filter(|(a, b)| !agree(**a, **b)).count();
            }
        }
        assert!(found > 0, "{name}: nothing was found");
        for Entrant { name: peer, wrong, .. } in &self.entrants {
            assert!(*wrong as f64 <= self.tolerated * asked as f64, "{name}: {peer} differs on {wrong} of {asked}");
        }
        let mut medians = self.entrants.into_iter().map(|entrant| (entrant.name, median(entrant.seconds)));
        Case::new(name, "s", medians.next().unwrap().1, medians.collect())
    }
}

impl Entrant<'_> {
    fn lap(&mut self, round: usize) -> Vec<Option<f64>> {
        let Lap { seconds, answers } = (self.run)(round);
        self.seconds.push(seconds);
        answers
    }

    fn best(&self) -> f64 {
        self.seconds.iter().copied().fold(f64::INFINITY, f64::min)
    }
}

/// The peers work in `f32`.
fn agree(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() <= 1e-4 * b.abs() + 1e-6)
}
