//! Fitting a guide to its latest lessons, by Adam. It is small enough to need no libtorch, and runs between searches.

use tafl_engine::{Dice, Error, Rules, Side};
use tafl_evaluation::{Inputs, InstructionSet, Isa, PARAMETER_LIMIT, Parameters, Shape, Weights, WithIsa};
use tafl_prover::{CostScale, Lesson};

const BATCH: usize = 512;
/// How many lessons are kept, and how often each is drawn on average.
const WINDOW: usize = 300_000;
const REPLAYS: usize = 3;
/// A lesson that took this much work counts twice.
const WEIGHTY_NODES: u64 = 4000;
const WARM_UP_STEPS: f64 = 50.0;
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;
/// A position that cannot be won is taken to cost this much.
const MOST_NODES: f32 = 3e16;
/// Between costs beyond this, the difference matters little.
const HOPELESS_NODES: f32 = 4e12;
const HOPELESS_WEIGHT: f32 = 0.2;
/// An error counts for no more than this, in the logarithm of a cost.
const WORST_ERROR: f32 = 2.0;

struct Example {
    inputs: Box<[u16]>,
    mover: Side,
    /// For the winner.
    odds: f32,
}

pub(super) struct Fit {
    rules: Rules,
    shape: Shape,
    winner: Side,
    inputs: Inputs,
    /// For each symmetry, what becomes of each input.
    images: Vec<Vec<usize>>,
    values: Parameters,
    gradients: Parameters,
    means: Parameters,
    squares: Parameters,
    window: Vec<Example>,
    seen: usize,
    steps: usize,
    dice: Dice,
}

impl Fit {
    /// From a network with neither policy nor views.
    pub fn new(first: &Weights, winner: Side, dice: Dice) -> Fit {
        let (rules, shape, values) = (first.rules().clone(), first.shape(), first.parameters());
        let inputs = Inputs::new(shape.inputs, &rules);
        let [gradients, means, squares] = [(); 3].map(|()| values.each_ref().map(|values| vec![0.0; values.len()]));
        Fit {
            images: rules.symmetries().iter().map(|&symmetry| inputs.permutation(symmetry)).collect(),
            rules,
            shape,
            winner,
            inputs,
            values,
            gradients,
            means,
            squares,
            window: Vec::new(),
            seen: 0,
            steps: 0,
            dice,
        }
    }

    pub fn weights(&self) -> Result<Weights, Error> {
        Weights::quantise(&self.rules, self.shape, &self.values)
    }

    /// Says whether the weights have changed.
    pub fn learn(&mut self, lessons: &[Lesson], rate: f64) -> bool {
        for lesson in lessons {
            (0..=usize::from(lesson.work > WEIGHTY_NODES)).for_each(|_| self.keep(lesson));
        }
        let owed = REPLAYS * self.seen / BATCH - self.steps;
        (0..owed).for_each(|_| InstructionSet::best().dispatch(Step(self, rate)));
        owed > 0
    }

    fn keep(&mut self, lesson: &Lesson) {
        let mut inputs = Vec::new();
        self.inputs.for_each_active(&lesson.position, |input| inputs.push(input as u16));
        let odds = CostScale::odds(lesson.nodes.min(MOST_NODES));
        let example = Example { inputs: inputs.into(), mover: lesson.position.side_to_move(), odds };
        match self.window.get_mut(self.seen % WINDOW) {
            Some(oldest) => *oldest = example,
            None => self.window.push(example),
        }
        self.seen += 1;
    }

    /// Adds the gradient of a random example, turned at random. `units` is room for the hidden layer.
    #[inline(always)]
    fn add_gradient(&mut self, units: &mut [f32]) {
        let Fit { values, gradients, dice, .. } = self;
        let example = &self.window[dice.below(self.window.len())];
        let image = &self.images[dice.below(self.images.len())];
        let (width, head) = (units.len(), example.mover as usize);
        let rows = example.inputs.iter().map(|&input| image[usize::from(input)] * width);

        units.copy_from_slice(&values.hidden_bias);
        for row in rows.clone() {
            add(units, &values.hidden_weights[row..]);
        }
        units.iter_mut().for_each(|unit| *unit = unit.clamp(0.0, 1.0));
        let weights = &values.output_weights[head * width..][..width];
        let sum: f32 = units.iter().zip(weights).map(|(unit, weight)| unit * unit * weight).sum();
        let sign = if example.mover == self.winner { 1.0 } else { -1.0 };
        let odds = sign * (sum + values.output_bias[head]);

        let is_hopeless = odds.max(example.odds) < CostScale::odds(HOPELESS_NODES);
        let error = (CostScale::SLOPE * (odds - example.odds)).clamp(-WORST_ERROR, WORST_ERROR);
        let slope = sign * error * if is_hopeless { HOPELESS_WEIGHT } else { 1.0 };
        gradients.output_bias[head] += slope;
        for ((unit, weight), gradient) in
            units.iter_mut().zip(weights).zip(&mut gradients.output_weights[head * width..])
        {
            *gradient += slope * *unit * *unit;
            *unit = if *unit < 1.0 { 2.0 * slope * *unit * weight } else { 0.0 };
        }
        add(&mut gradients.hidden_bias, units);
        for row in rows {
            add(&mut gradients.hidden_weights[row..], units);
        }
    }

    #[inline(always)]
    fn descend(&mut self, rate: f64) {
        self.steps += 1;
        let steps = self.steps as f64;
        let rate = (rate * (1.0 - f64::from(MEMORY).powf(steps)).sqrt() * (steps / WARM_UP_STEPS).min(1.0)) as f32;
        let [values, gradients, means, squares] =
            [&mut self.values, &mut self.gradients, &mut self.means, &mut self.squares]
                .map(|each| each.each_mut().into_array());
        for (((values, gradients), means), squares) in values.into_iter().zip(gradients).zip(means).zip(squares) {
            for (((value, gradient), mean), square) in values.iter_mut().zip(gradients).zip(means).zip(squares) {
                // An input that is never on would decay to denormal numbers, which are slow.
                let gradient = std::mem::take(gradient) + 1e-12;
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * gradient;
                *square = MEMORY * *square + (1.0 - MEMORY) * gradient * gradient;
                *value = (*value - rate * *mean / (square.sqrt() + 1e-3)).clamp(-PARAMETER_LIMIT, PARAMETER_LIMIT);
            }
        }
    }
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// One batch at this rate, with the processor's widest vectors.
struct Step<'a>(&'a mut Fit, f64);

impl WithIsa for Step<'_> {
    type Output = ();

    fn run<I: Isa>(self, isa: I) {
        let Step(fit, rate) = self;
        let mut units = vec![0.0; fit.shape.width];
        isa.enter(
            #[inline(always)]
            || {
                for _ in 0..BATCH {
                    fit.add_gradient(&mut units);
                }
                fit.descend(rate);
            },
        );
    }
}

#[test]
fn it_learns_the_costs_that_it_is_shown_for_either_winner_and_mover() {
    use tafl_engine::Position;

    let rules = Rules::preset("brandubh").unwrap();
    let mut position = Position::start(&rules);
    let lessons = [1e9, 1e3, 1e5, 1e12].map(|nodes| {
        position.make(position.legal_moves()[0]);
        Lesson { position: position.clone(), nodes, work: 0 }
    });
    for &winner in Side::ALL {
        let first = Weights::untrained(&rules, Shape { width: 64, ..Shape::default() }, 0).unwrap();
        let mut fit = Fit::new(&first, winner, Dice::new(0));
        for round in 0..20_000 {
            fit.learn(&lessons, 0.002 * f64::from(20_000 - round) / 20_000.0);
        }
        let weights = std::sync::Arc::new(fit.weights().unwrap());
        for Lesson { position, nodes, .. } in &lessons {
            let score = weights.evaluate(position) as f32 / tafl_evaluation::PER_LOGIT as f32;
            let foreseen = CostScale::nodes(if position.side_to_move() == winner { score } else { -score });
            assert!((0.5..2.0).contains(&(foreseen / nodes)), "{foreseen} for {nodes}");
        }
    }
}
