// Notices a block that puts units back in an older order, or at an older depth. No word changes, and the meaning can.

interface Placed {
  text: string;
  /** Tells equal texts of two scenarios apart. */
  placed: string;
  depth: number;
}

/** By their keys, the units that stand only once, each with its place. */
function placesIn(units: readonly Placed[]): Map<string, Placed & { at: number }> {
  const places = new Map(units.map((unit, at) => [unit.placed, { ...unit, at }]));
  for (const [at, { placed }] of units.entries()) if (places.get(placed)?.at !== at) places.delete(placed);
  return places;
}

/** The units that `block` has where `older` had them and `present` does not, as the lines of a diff. */
export function rearranged(block: readonly Placed[], present: readonly Placed[], older: readonly Placed[]): string[] {
  const [own, now, then] = [placesIn(block), placesIn(present), placesIn(older)];
  const shared = [...own.values()].flatMap((unit) => {
    const [current, old] = [now.get(unit.placed), then.get(unit.placed)];
    return current && old ? { unit, current, old } : [];
  });
  return shared.flatMap(({ unit, current, old }, i) => {
    const last = shared[i - 1];
    if (last && last.old.at < old.at && last.current.at > current.at) return `~ ${unit.text} (moved back)`;
    return unit.depth === old.depth && unit.depth !== current.depth ? `~ ${unit.text} (nested as before)` : [];
  });
}
