/** A seeded source of choices, so that a failure can be run again. */
export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  return {
    below,
    chance: (percent) => below(100) < percent,
    pick: (items) => items[below(items.length)],
  };
}
