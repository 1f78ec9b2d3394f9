// Seeded requirements and edits of them. Each sentence, title and step has an id, so the right merge is known.

const WORDS =
  `account archive basket branch budget clerk copy desk fee folder invoice journal label ledger letter locker
member notice order parcel permit queue receipt refund report shelf signal ticket token visitor voucher window`.split(
    /\s+/,
  );

/** A requirement maps ids to texts, in order: `s…` is a sentence, `c…` a title, and `c….…` a step of that scenario. */
export function textOf(units) {
  const ids = [...units.keys()];
  const steps = (title) => ids.filter((id) => id.startsWith(`${title}.`)).map((id) => `\n- ${units.get(id)}`);
  const scenarios = ids.filter(isTitle).map((id) => `#### Scenario: ${units.get(id)}${steps(id).join('')}`);
  return [ids.flatMap((id) => (id[0] === 's' ? units.get(id) : [])).join(' '), ...scenarios].join('\n\n');
}

const isTitle = (id) => /^c[^.]*$/.test(id);
const scenarioOf = (id) => id.split('.')[0];

/** An edit maps ids to new texts, and to null for those that it deletes. */
export const applied = (units, ...edits) =>
  new Map([...new Map([units, ...edits].flatMap((one) => [...one]))].filter(([, text]) => text !== null));

/** Whether the two edits cannot both stand. */
export const contradict = (a, b) =>
  [a, b].some((own, i) =>
    [...own].some(([id, text]) => {
      const other = i ? a : b;
      return (other.has(id) && other.get(id) !== text) || (text !== null && other.get(scenarioOf(id)) === null);
    }),
  );

/** Whether a merge has no way to order them, or to tell an addition from a rewording of what the other deleted. */
export function collide(base, a, b) {
  const placeOf = (id) => (id[0] === 's' ? 's' : isTitle(id) ? id : scenarioOf(id));
  const places = (own, other) =>
    [...own].flatMap(([id, text]) => ((text === null || !base.has(id)) && other.get(id) !== text ? placeOf(id) : []));
  return places(a, b).some((place) => places(b, a).includes(place));
}

export function generator(seed) {
  const random = () => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return (seed >>> 8) / 2 ** 24;
  };
  const pick = (list) => list[Math.floor(random() * list.length)];
  let made = 0;
  const fresh = () => `${pick(WORDS)}${String(++made).replace(/\d/g, (digit) => 'abcdefghij'[digit])}`;
  const phrase = () => `the ${fresh()} ${pick(['keeps', 'shows', 'sends', 'holds'])} a ${fresh()} for each ${fresh()}`;
  const sentence = () => `The ${fresh()} SHALL check that ${phrase()}.`;
  const scenario = (id) => [
    [id, `Case of the ${fresh()} ${fresh()}`],
    ...['WHEN', 'THEN', 'AND'].map((word, i) => [`${id}.${i}`, `**${word}** ${phrase()}`]),
  ];
  const withWord = (text, replaces) => {
    const words = text.split(' ');
    const places = [...words.keys()].filter((i) => i > 0 && /^[a-z]+$/.test(words[i]));
    return words.toSpliced(pick(places), replaces, fresh()).join(' ');
  };
  const one = (ids, edit) => (ids.length > 0 ? edit(pick(ids)) : []);
  const KINDS = [
    (units, ids) => one(ids, (id) => [[id, withWord(units.get(id), 0)]]),
    (units, ids) => one(ids, (id) => [[id, withWord(units.get(id), 1)]]),
    () => [[`s${fresh()}`, sentence()]],
    (_, ids) => one(ids.filter(isTitle), (id) => [[`${id}.${fresh()}`, `**AND** ${phrase()}`]]),
    () => scenario(`c${fresh()}`),
    (units, ids) =>
      one(
        ids.filter((id) => units.get(id).startsWith('**AND**')),
        (id) => [[id, null]],
      ),
    (units, ids) =>
      [...units.keys()].filter(isTitle).length < 3
        ? []
        : one(ids.filter(isTitle), (id) =>
            [...units.keys()].filter((own) => scenarioOf(own) === id).map((own) => [own, null]),
          ),
  ];
  return {
    requirement: () => new Map([['s0', sentence()], ['s1', sentence()], ...['c0', 'c1', 'c2', 'c3'].flatMap(scenario)]),
    /** One or two steps, which leave the scenarios and sentences of `apart` alone. The first of a visible edit writes something. */
    edit(units, { apart = new Map(), isVisible = false } = {}) {
      const edit = new Map();
      for (let steps = random() < 0.5 ? 1 : 2; steps > 0; ) {
        const taken = new Set([...apart.keys(), ...edit.keys()].map(scenarioOf));
        const now = applied(units, edit);
        const step = pick(isVisible && edit.size === 0 ? KINDS.slice(0, 5) : KINDS)(
          now,
          [...now.keys()].filter((id) => !taken.has(scenarioOf(id))),
        );
        for (const [id, text] of step) edit.set(id, text);
        if (step.length > 0) steps--;
      }
      return edit;
    },
  };
}
