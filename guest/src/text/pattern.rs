//! Regular expressions with look-around, for short names, in bounded time and memory.
//!
//! fancy-regex parses. Its own matcher backtracks, and is as large as the rest of the component, so this one carries
//! the set of positions that a match can have reached. regex-lite tests single characters.

use fancy_regex::{Assertion, Expr, LookAround};
use regex_lite::{Regex, RegexBuilder};
use std::cell::Cell;

const LONGEST_PATTERN: usize = 4096;
const LONGEST_NAME: usize = 127;
const MOST_STEPS: u32 = 100_000;

/// Bit `n` is the position before the name's `n`th character.
type Positions = u128;

pub struct Pattern {
    pub source: String,
    root: Node,
}

enum Node {
    Letter(char),
    Class(Regex),
    Edge(Assertion),
    All(Vec<Node>),
    Any(Vec<Node>),
    Repeat(Box<Node>, usize, usize),
    Look(Box<Node>, LookAround),
}

impl Pattern {
    /// Unanchored, and blind to case.
    pub fn new(source: &str) -> Result<Self, String> {
        if source.len() > LONGEST_PATTERN {
            return Err(format!("the pattern is longer than {LONGEST_PATTERN} bytes"));
        }
        let tree = Expr::parse_tree(source).map_err(|error| error.to_string())?;
        Ok(Self { source: source.into(), root: node(&tree.expr)? })
    }

    /// None if that cannot be settled within the limits.
    pub fn matches(&self, name: &str) -> Option<bool> {
        let name: Vec<_> = name.chars().take(LONGEST_NAME + 1).collect();
        let everywhere = Positions::MAX >> LONGEST_NAME.checked_sub(name.len())?;
        Some(Search { name, everywhere, steps_left: Cell::new(MOST_STEPS) }.ends(&self.root, everywhere)? != 0)
    }
}

fn node(expr: &Expr) -> Result<Node, String> {
    let each = |parts: &[Expr]| parts.iter().map(node).collect::<Result<_, _>>();
    let class = |source: &str| {
        RegexBuilder::new(source).case_insensitive(true).build().map(Node::Class).map_err(|error| error.to_string())
    };
    Ok(match expr {
        Expr::Empty => Node::All(Vec::new()),
        Expr::Any { .. } => class(".")?,
        Expr::Delegate { inner, .. } => class(inner)?,
        Expr::Literal { val, .. } => Node::All(val.chars().map(Node::Letter).collect()),
        Expr::Assertion(edge) => Node::Edge(*edge),
        Expr::Concat(parts) => Node::All(each(parts)?),
        Expr::Alt(parts) => Node::Any(each(parts)?),
        Expr::Group(inner) => node(inner)?,
        Expr::Repeat { child, lo, hi, .. } => Node::Repeat(node(child)?.into(), *lo, *hi),
        Expr::LookAround(inner, side) => Node::Look(node(inner)?.into(), *side),
        _ => return Err("back-references, atomic groups and conditions are not supported".into()),
    })
}

struct Search {
    name: Vec<char>,
    everywhere: Positions,
    steps_left: Cell<u32>,
}

impl Search {
    /// Where a match of `node` can end, if it starts at one of `starts`.
    fn ends(&self, node: &Node, starts: Positions) -> Option<Positions> {
        self.steps_left.set(self.steps_left.get().checked_sub(1 + starts.count_ones() / 4)?);
        let each = || (0..=self.name.len()).filter(move |at| starts >> at & 1 == 1);
        let those = |holds: &dyn Fn(usize) -> bool| each().filter(|at| holds(*at)).map(|at| 1 << at).sum::<Positions>();
        let step = |fits: &dyn Fn(char) -> bool| those(&|at| self.name.get(at).is_some_and(|c| fits(*c))) << 1;
        Some(match node {
            _ if starts == 0 => 0,
            Node::Letter(letter) => step(&|c| c.to_lowercase().eq(letter.to_lowercase())),
            Node::Class(class) => step(&|c| class.is_match(c.encode_utf8(&mut [0; 4]))),
            Node::Edge(edge) => those(&|at| self.is_edge(*edge, at)),
            Node::All(parts) => parts.iter().try_fold(starts, |reached, part| self.ends(part, reached))?,
            Node::Any(parts) => parts.iter().try_fold(0, |reached, part| Some(reached | self.ends(part, starts)?))?,
            Node::Repeat(part, least, most) => {
                let mut reached = (0..*least).try_fold(starts, |reached, _| self.ends(part, reached))?;
                let mut new = reached;
                for _ in *least..*most {
                    new = self.ends(part, new)? & !reached;
                    reached |= new;
                    if new == 0 {
                        break;
                    }
                }
                reached
            }
            Node::Look(part, side) => {
                let found = match side {
                    LookAround::LookBehind | LookAround::LookBehindNeg => self.ends(part, self.everywhere)?,
                    _ => each()
                        .map(|at| Some(Positions::from(self.ends(part, 1 << at)? != 0) << at))
                        .sum::<Option<_>>()?,
                };
                starts & if matches!(side, LookAround::LookAhead | LookAround::LookBehind) { found } else { !found }
            }
        })
    }

    fn is_edge(&self, edge: Assertion, at: usize) -> bool {
        let is_word = |at: usize| self.name.get(at).is_some_and(|c| c.is_ascii_alphanumeric() || *c == '_');
        let (before, after) = (is_word(at.wrapping_sub(1)), is_word(at));
        match edge {
            Assertion::StartText | Assertion::StartLine { .. } | Assertion::StartLineOniguruma { .. } => at == 0,
            Assertion::WordBoundary => before != after,
            Assertion::NotWordBoundary => before == after,
            Assertion::LeftWordBoundary => !before && after,
            Assertion::RightWordBoundary => before && !after,
            Assertion::LeftWordHalfBoundary => !before,
            Assertion::RightWordHalfBoundary => !after,
            _ => at == self.name.len(),
        }
    }
}
