//! The latest positions, to learn from and to restart from.

use tafl_engine::Dice;

/// The latest of something, up to a fixed number.
pub struct ReplayBuffer<T> {
    items: Vec<T>,
    capacity: usize,
    oldest: usize,
}

impl<T> ReplayBuffer<T> {
    pub fn new(capacity: usize) -> ReplayBuffer<T> {
        ReplayBuffer { items: Vec::new(), capacity, oldest: 0 }
    }

    /// The oldest of `items` comes first.
    pub fn holding(items: Vec<T>, capacity: usize) -> ReplayBuffer<T> {
        let mut buffer = ReplayBuffer::new(capacity);
        items.into_iter().for_each(|item| buffer.push(item));
        buffer
    }

    pub fn push(&mut self, item: T) {
        if self.items.len() < self.capacity {
            return self.items.push(item);
        }
        self.items[self.oldest] = item;
        self.oldest = (self.oldest + 1) % self.capacity;
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = &T> {
        self.items[self.oldest..].iter().chain(&self.items[..self.oldest])
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// One of the newest `count`, at random.
    pub fn pick_recent(&self, count: usize, dice: &mut Dice) -> Option<&T> {
        let count = count.min(self.items.len());
        let age = (count > 0).then(|| 1 + dice.below(count))?;
        self.items.get((self.oldest + self.items.len() - age) % self.items.len())
    }
}
