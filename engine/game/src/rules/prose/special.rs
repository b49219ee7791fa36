//! Special men, jumps and berserk moves, in words for a player.

use super::Prose;
use crate::Kind;
use crate::kind::Taflman;
use crate::rules::spec::{Berserk, Jump};

impl Prose<'_> {
    fn jump(&self, kind: Kind) -> Option<String> {
        let over = "can also jump straight over an enemy man next to him, onto the empty square behind";
        Some(match self.spec.jump[kind as usize] {
            Jump::No => return None,
            Jump::Restricted => format!("{over}, but only from or onto a special square"),
            Jump::Yes => over.to_owned(),
            Jump::Capture => format!("{over}, and that captures the man"),
        })
    }

    fn special_kind(&self, kind: Kind) -> Option<String> {
        let nature = match kind {
            Kind::Mercenary => Some("changes sides when he is captured, and stays where he is"),
            Kind::Guard => Some("cannot be caught between two pieces, and is never one of the two"),
            _ => None,
        };
        let facts: Vec<String> = nature.map(str::to_owned).into_iter().chain(self.jump(kind)).collect();
        match kind {
            Kind::King if facts.is_empty() => None,
            Kind::King => Some(format!("The {} {}.", self.king, facts[0])),
            _ if facts.is_empty() => Some(format!("A {kind} moves and captures as a man does.")),
            _ => Some(format!("A {kind} {}.", facts.join(". He "))),
        }
    }

    fn special_range(&self, man: Taflman) -> Option<String> {
        let range = self.spec.range_of(man);
        (range != self.spec.range[man.piece() as usize]).then(|| match range {
            0 => format!("The {} slide any distance.", man.title()),
            1 => format!("The {} slide one square.", man.title()),
            _ => format!("The {} slide {range} squares at most.", man.title()),
        })
    }

    pub(super) fn special_pieces(&self) -> Vec<Option<String>> {
        let taflmen = self.spec.taflmen();
        let kinds =
            || Kind::ALL.iter().filter(|&&kind| kind != Kind::Man && taflmen.iter().any(|man| man.kind == kind));
        let has_jumps = kinds().any(|&kind| self.jump(kind).is_some());
        let unjumped = kinds().filter(|kind| kind.is_officer()).map(|kind| format!("a {kind}, ")).collect::<String>();
        let hurdles = match unjumped.strip_suffix(", ") {
            Some(officers) => format!("Nobody jumps over {officers} or the {}.", self.king),
            None => format!("Nobody jumps over the {}.", self.king),
        };
        let ranges = self.spec.special_men().into_iter().map(|man| self.special_range(man));
        kinds().map(|&kind| self.special_kind(kind)).chain([has_jumps.then_some(hurdles)]).chain(ranges).collect()
    }

    pub(super) fn berserk(&self) -> Vec<Option<String>> {
        let finish = format!("The {} may end such a run by escaping.", self.king);
        let sentences = match self.spec.berserk {
            Berserk::No => vec![],
            Berserk::MayCapture => vec![
                "A piece that captures may move again at once, if that captures too, and so on. It may stop when it likes: to stop is a move to its own square.",
                &finish,
            ],
            Berserk::MustCapture => {
                vec!["A piece that captures must capture again at once if it can, and so on.", &finish]
            }
            Berserk::MustMoveIfItCanCapture => vec![
                "A piece that captures, and could capture again, must move again at once. That move need not capture.",
            ],
            Berserk::MustMove => {
                vec!["A piece that captures must move again at once, if it can slide. That move need not capture."]
            }
        };
        sentences.into_iter().map(|sentence| Some(sentence.to_owned())).collect()
    }
}
