//! What is on the screen, and which cube each pixel shows.

/// A pixel's column and row.
pub type Spot = [usize; 2];

/// A screenshot.
pub struct Picture {
    width: usize,
    height: usize,
    /// Red, green and blue, row by row.
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// Reads the X window dump that Xvfb keeps of a 24-bit screen.
    pub fn from_dump(dump: &[u8]) -> Self {
        let field = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]) as usize;
        let (header_size, width, height, palette_size) = (field(0), field(4), field(5), 12 * field(19));
        let pixels = dump[header_size + palette_size..].as_chunks().0;
        Self { width, height, pixels: pixels.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect() }
    }

    /// The red, green and blue of a pixel.
    pub fn color(&self, [x, y]: Spot) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// How many pixels have a colour.
    pub fn count(&self, color: [u8; 3]) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == color).count()
    }

    /// The cube at a pixel, by its strongest channel: lighting and hovering leave that alone.
    pub fn cube(&self, spot: Spot) -> &'static str {
        let [red, green, blue] = self.color(spot);
        match (red as i32 - green as i32, green as i32 - blue as i32, blue as i32 - red as i32) {
            (16.., _, ..=-16) => "red",
            (..=-16, 16.., _) => "green",
            (_, ..=-16, 16..) => "blue",
            _ => "nothing",
        }
    }

    /// The mean of the pixels that show a cube.
    pub fn center(&self, cube: &str) -> Option<Spot> {
        let spots: Vec<Spot> = self.spots_of(cube).collect();
        let mean = |axis: usize| spots.iter().map(|spot| spot[axis]).sum::<usize>().checked_div(spots.len());
        Some([mean(0)?, mean(1)?])
    }

    /// The lowest pixel of a cube's top, which is its brightest face: a landmark that a drag must keep under the mouse.
    pub fn front_corner(&self, cube: &str) -> Option<Spot> {
        self.spots_of(cube).max_by_key(|&spot| (self.color(spot), spot[1]))
    }

    /// The two places closest to a cube's outline, one on each side, in each of four directions from its centre.
    pub fn astride_outline(&self, cube: &str) -> Vec<Spot> {
        let [x, y] = self.center(cube).unwrap_or_else(|| panic!("the {cube} cube is not drawn"));
        let mut spots = Vec::new();
        for [right, down] in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
            let walk = (0..).map(|step| [x.strict_add_signed(right * step), y.strict_add_signed(down * step)]);
            let mut clear = walk.filter(|&spot| self.is_clear(spot));
            spots.extend(clear.clone().take_while(|&spot| self.cube(spot) == cube).last());
            spots.extend(clear.find(|&spot| self.cube(spot) != cube));
        }
        assert_eq!(spots.len(), 8, "the {cube} cube does not cover its own centre");
        spots
    }

    /// Every pixel that shows a cube.
    fn spots_of(&self, cube: &str) -> impl Iterator<Item = Spot> {
        let spots = (0..self.height).flat_map(|y| (0..self.width).map(move |x| [x, y]));
        spots.filter(move |&spot| self.cube(spot) == cube)
    }

    /// Whether the four pixels agree that meet at this one's top left corner, which is where X puts the mouse.
    fn is_clear(&self, [x, y]: Spot) -> bool {
        [[x - 1, y], [x, y - 1], [x - 1, y - 1]].iter().all(|&other| self.cube(other) == self.cube([x, y]))
    }
}
