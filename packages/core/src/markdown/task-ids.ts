// The forms that the id of a task takes, in a checklist and in a heading.

export const TASK_WORDS = ['Task', '任务', '任務'];

/** The `一` of `任务一：登录`, but not that of `任务一览`. */
export const NUMERAL = String.raw`[零〇一二三四五六七八九十百]{1,5}(?!\p{L})`;

// Parts and an early letter, as in `T1.2b`. A later letter makes a word, such as `K8s`.
const TAIL = String.raw`(?:[.-]\d{1,9}){0,5}[a-h]?(?![\w]|[.-]\w)`;

/** `T001`, `A-1` or `CHK005`. Several letters need several digits, or `EC2` and `UTF-8` would be ids. */
export const CODE = String.raw`(?:[A-Z][.-]?\d{1,9}|[A-Z]{2,5}-?\d{2,9})${TAIL}`;

/** After the word "Task", less is needed to make an id: `US1`, `B`, `IV`, `Final`. */
export const NAME = String.raw`[a-z]{1,5}[.-]?\d{1,9}${TAIL}|(?:[a-z]|[ivx]{2,5}|final)(?=[*_]{0,3}\s{0,3}(?:$|[:.()、–—]|-\s))`;

const WORD = `(?:${TASK_WORDS.join('|')}) ?`;

/** The only form that release 0.1 read. */
export const NUMBER = /^\**(\d+(?:\.\d+){1,20}[a-z]*|\d+(?=[.)]\s))(?![\w]|\.\d)/i;

const FORMS = [
  NUMBER,
  new RegExp(String.raw`^[*_\x60[]{0,3}(${CODE}|\d{1,9}[a-z]\.\d{1,9}${TAIL})`, 'u'),
  new RegExp(String.raw`^[*_]{0,3}${WORD}(\d{1,9}${TAIL}|${NUMERAL}|${NAME})`, 'iu'),
];

/** The id that a checkbox's text starts with, and the text after it. */
export function leadingId(label: string): { id?: string; rest: string } {
  for (const form of FORMS) {
    const [opening, id] = form.exec(label) ?? [];
    if (opening) return { id, rest: label.slice(opening.length).replace(/^[\s*_`\].:：)]+/, '') };
  }
  return { rest: label };
}

const LEADING_WORD = new RegExp(`^${WORD}(?=.)`, 'i');

/**
 * The form in which task ids are compared, so that `06B` is `6b` and `任务一` is `一`. An id that starts with a letter
 * is in capitals, which keeps `Task Final` apart from a loop's final review.
 */
export function taskKey(id: string): string {
  const plain = id.normalize('NFKC').trim().replace(LEADING_WORD, '');
  return /^\p{L}/u.test(plain) ? plain.toUpperCase() : plain.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, '');
}
