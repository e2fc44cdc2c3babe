//! Garden by trying each placement, with one fault switched on.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    /// Two arrivals of one colour bloom.
    SameColourBlooms,
    /// Sows only the first G+R sites.
    FirstSitesOnly,
    /// Takes the colours for symmetric even where G and R differ.
    FirstFluidIsGreen,
    /// Fluid spreads over corners too.
    SpreadsDiagonally,
    /// Compares two distance maps, so flowers block nothing.
    DistanceMaps,
    /// Has room for four green fluids.
    FourGreens,
    /// Has room for 4,096 placements.
    PlacementsIn12Bits,
    /// Loses every 256th placement. It takes more cases than the others get, and guided ones.
    #[allow(dead_code, reason = "only a full test hunts it")]
    EachByteLosesOne,
    /// Stops after N+M seconds.
    SecondsUpToSides,
    /// Keeps the second in a signed byte.
    SecondInSignedByte,
    /// Counts the flowers in a byte.
    FlowersInByte,
    /// Keeps a row of land in 32 bits.
    RowIn32Bits,
    /// An array is one column short.
    Column50Missing,
    /// A queue holds 2,048 cells.
    QueueOf2048,
}

const DRY: u8 = 0;
const FLOWER: u8 = 3;
const LAKE: u8 = 4;
const STRIDE: usize = 52;

struct Garden {
    ground: Vec<u8>,
    sites: Vec<usize>,
    seconds: usize,
    placements: usize,
    fault: Fault,
}

impl Garden {
    /// Each cell's colour and second, and the flowers.
    fn spread(&self, sown: &[(usize, u8)]) -> (Vec<u16>, u32) {
        let (mut colour, mut second, mut flowers) = (self.ground.clone(), vec![0u16; self.ground.len()], 0);
        let mut queue: Vec<usize> = sown.iter().map(|&(at, _)| at).collect();
        sown.iter().for_each(|&(at, own)| (colour[at], second[at]) = (own, 1));
        let mut next = 0;
        while let Some(&at) = queue.get(next) {
            next += 1;
            let stopped = match self.fault {
                Fault::SecondsUpToSides => usize::from(second[at]) > self.seconds,
                Fault::SecondInSignedByte => second[at] >= 127,
                Fault::QueueOf2048 => next > 2048,
                _ => false,
            };
            if colour[at] == FLOWER || stopped {
                continue;
            }
            let around = [
                at + 1,
                at - 1,
                at + STRIDE,
                at - STRIDE,
                at + STRIDE + 1,
                at + STRIDE - 1,
                at - STRIDE + 1,
                at - STRIDE - 1,
            ];
            for &to in &around[..if self.fault == Fault::SpreadsDiagonally { 8 } else { 4 }] {
                let meets = colour[to] < FLOWER
                    && (colour[to] != colour[at] || self.fault == Fault::SameColourBlooms);
                if colour[to] == DRY {
                    (colour[to], second[to]) = (colour[at], second[at] + 1);
                    queue.push(to);
                } else if meets && second[to] == second[at] + 1 {
                    (colour[to], flowers) = (FLOWER, flowers + 1);
                }
            }
        }
        (second, flowers)
    }

    fn flowers(&self, sown: &[(usize, u8)]) -> u32 {
        match self.fault {
            Fault::DistanceMaps => {
                let [green, red] = [1, 2].map(|own| {
                    self.spread(
                        &sown.iter().copied().filter(|&(_, colour)| colour == own).collect::<Vec<_>>(),
                    )
                    .0
                });
                green.iter().zip(&red).filter(|(green, red)| green == red && **green > 0).count() as u32
            }
            Fault::FlowersInByte => self.spread(sown).1 % 256,
            _ => self.spread(sown).1,
        }
    }

    fn best(&mut self, site: usize, left: [usize; 2], sown: &mut Vec<(usize, u8)>) -> u32 {
        if left == [0, 0] {
            self.placements += 1;
            let is_lost = match self.fault {
                Fault::PlacementsIn12Bits => self.placements > 4096,
                Fault::EachByteLosesOne => self.placements.is_multiple_of(256),
                _ => false,
            };
            return if is_lost { 0 } else { self.flowers(sown) };
        }
        if self.sites.len() - site < left[0] + left[1] {
            return 0;
        }
        let mut best = 0;
        for own in [0, 1] {
            if left[own] > 0 && !(self.fault == Fault::FirstFluidIsGreen && sown.is_empty() && own == 1) {
                sown.push((self.sites[site], own as u8 + 1));
                best = best.max(self.best(site + 1, [left[0] + own - 1, left[1] - own], sown));
                sown.pop();
            }
        }
        if self.fault == Fault::FirstSitesOnly { best } else { best.max(self.best(site + 1, left, sown)) }
    }
}

pub fn solve(input: &str, fault: Fault) -> u32 {
    let mut numbers = input.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let [rows, cols, greens, reds] = [(); 4].map(|()| numbers.next().unwrap());
    let mut garden = Garden {
        ground: vec![LAKE; (rows + 2) * STRIDE],
        sites: Vec::new(),
        seconds: rows + cols,
        placements: 0,
        fault,
    };
    for (index, cell) in numbers.enumerate() {
        let (col, at) = (index % cols, (index / cols + 1) * STRIDE + index % cols + 1);
        let lost = cell == 1
            && (fault == Fault::RowIn32Bits && col >= 32 || fault == Fault::Column50Missing && col == 49);
        garden.ground[at] = if cell == 0 || lost { LAKE } else { DRY };
        garden.sites.extend((cell == 2).then_some(at));
    }
    garden.best(0, [if fault == Fault::FourGreens { greens.min(4) } else { greens }, reds], &mut Vec::new())
}
