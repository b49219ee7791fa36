//! A value network, as agents and users hold it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use tafl_data::NETWORKS;
use tafl_engine::{Error, Position, Rules, RulesBuilder};
use tafl_evaluation::Weights;
use tafl_prover::Guide;

use crate::Score;

/// A quantised network, and the rules that it was trained for. Clones share one copy.
#[derive(Clone)]
pub struct Network(pub(crate) Arc<Weights>);

impl Network {
    /// Reads a network file. Errors name it.
    pub fn load(path: &Path) -> Result<Network, Error> {
        Network::player(Weights::load(path)?).map_err(|error| error.at(format_args!("network {}", path.display())))
    }

    /// Reads the contents of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Network, Error> {
        Network::player(Weights::from_bytes(bytes)?)
    }

    fn player(weights: Weights) -> Result<Network, Error> {
        if weights.origin().starts_with(Guide::ORIGIN) {
            return Err(Error::new("it is a guide to proofs, and cannot play; it is for `tafl solve --guide`"));
        }
        Ok(Network::from(weights))
    }

    /// The built-in network for these rules, if there is one. Near relatives share their weights.
    pub fn built_in(rules: &Rules) -> Option<Network> {
        // Unfolding a file takes longer than a short search, and a script may ask for thousands of those.
        static UNFOLDED: [OnceLock<Option<Network>>; NETWORKS.len()] = [const { OnceLock::new() }; NETWORKS.len()];
        let mut networks: Vec<_> = (NETWORKS.iter().zip(&UNFOLDED))
            .flat_map(|(&(variants, file), unfolded)| variants.iter().map(move |&variant| (variant, file, unfolded)))
            .collect();
        networks.sort_by_key(|(variant, ..)| *variant != rules.name());
        networks.into_iter().find_map(|(variant, file, unfolded)| {
            let variant = RulesBuilder::preset(variant)
                .or_else(|_| RulesBuilder::opentafl(variant))
                .and_then(RulesBuilder::build);
            let variant = variant.ok().filter(|variant| variant.same_board_game(rules))?;
            let network = unfolded.get_or_init(|| Network::from_bytes(file).ok()).clone()?;
            let is_its_own = network.check_rules(rules).is_ok();
            Some(if is_its_own { network } else { Network::from(network.0.carried_to(&variant).ok()?) })
        })
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// A hash of its weights and thrift, by which a run records the network that played it.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint()
    }

    /// The rules that it was trained for.
    pub fn rules(&self) -> &Rules {
        self.0.rules()
    }

    /// The [thrift](crate::Request::thrift) that it plays with. Under a quiet limit it has none.
    pub fn thrift_under(&self, rules: &Rules) -> f64 {
        self.0.thrift_under(rules)
    }

    /// Whether it was trained for these rules. If not, the error says which it was trained for.
    pub fn check_rules(&self, rules: &Rules) -> Result<(), Error> {
        self.0.check_rules(rules)
    }

    /// Its opinion of a position on a board of its size, with no search.
    pub fn evaluate(self: &Arc<Self>, position: &Position) -> Score {
        Score(self.0.evaluate(position))
    }
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a network for {}", self.rules().name())
    }
}

impl From<Network> for Arc<Weights> {
    fn from(network: Network) -> Arc<Weights> {
        network.0
    }
}

impl From<Weights> for Network {
    fn from(weights: Weights) -> Network {
        Network(Arc::new(weights))
    }
}

impl AsRef<Weights> for Network {
    fn as_ref(&self) -> &Weights {
        &self.0
    }
}
