//! The variants on offer, each with what the computer plays it with.

use std::sync::Arc;

use serde_json::{Value, json};
use tafl_agents::{Book, Network, Searcher};
use tafl_engine::{Rules, Square};

use crate::view::piece_name;

pub(crate) struct Variant {
    /// It differs with the rules, so that an edited rules file does not inherit a game or a record.
    pub id: String,
    pub rules: Rules,
    pub network: Option<Arc<Network>>,
    pub book: Option<Book>,
}

impl Variant {
    pub fn searcher(&self) -> Searcher {
        self.network.clone().map_or_else(|| Searcher::heuristic(&self.rules), Searcher::neural)
    }

    pub fn describe(&self) -> Value {
        let rules = &self.rules;
        let kind = |square| match () {
            () if rules.is_throne(square) => Some("throne"),
            () if rules.is_goal(square) && !rules.escapes_by_edge() => Some("corner"),
            () if rules.is_special(square) => Some("marked"),
            () => rules.is_goal(square).then_some("exit"),
        };
        let squares = Square::all(rules.size()).filter_map(|square| Some((square.to_string(), json!(kind(square)?))));
        json!({
            "id": self.id,
            "name": rules.name(),
            "size": rules.size(),
            "king": rules.king_title(),
            "goal": if rules.escapes_by_edge() { "exit" } else { "corner" },
            "squares": squares.collect::<serde_json::Map<_, _>>(),
            "special_men": rules.special_men().into_iter().map(|(side, kind)| piece_name(side.man(), kind)).collect::<Vec<_>>(),
            "has_berserk_moves": rules.has_berserk_moves(),
            "how_to_play": rules.how_to_play(),
        })
    }
}

pub(crate) struct Variants(pub Vec<Arc<Variant>>);

impl Variants {
    pub fn presets() -> Variants {
        let mut variants = Variants(Vec::new());
        for rules in Rules::presets() {
            variants.add(&rules);
        }
        variants
    }

    pub fn index_of(&self, rules: &Rules) -> Option<usize> {
        self.0.iter().position(|known| known.rules == *rules && known.rules.name() == rules.name())
    }

    /// The variant of these rules, which is added if they are new.
    pub fn add(&mut self, rules: &Rules) -> &mut Arc<Variant> {
        let index = self.index_of(rules).unwrap_or_else(|| {
            let id = match Rules::preset(rules.name()) {
                Ok(preset) if preset == *rules => rules.name().to_owned(),
                _ => format!("{:016x}", xxhash_rust::xxh3::xxh3_64(rules.to_toml().as_bytes())),
            };
            let network = Network::built_in(rules).map(Arc::new);
            let book = Book::built_in(rules);
            self.0.push(Arc::new(Variant { id, rules: rules.clone(), network, book }));
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    /// The same, with a network or a book in place of the built-in one. It gives the variant's id.
    pub fn equip(&mut self, rules: &Rules, network: Option<Network>, book: Option<Book>) -> String {
        let variant = Arc::get_mut(self.add(rules)).expect("the server has not started");
        variant.network = network.map(Arc::new).or(variant.network.take());
        variant.book = book.or(variant.book.take());
        variant.id.clone()
    }
}
