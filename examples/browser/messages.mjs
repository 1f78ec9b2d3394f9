// Lists what `validate` says. Every text is set as text, since a message can quote the user's files.
const SEVERITIES = { error: 'error', warning: 'warning', info: 'note' };

/** A sentence such as "Invalid: 1 error, 2 notes". */
export function verdictOf({ ok, diagnostics }) {
  const counts = Object.entries(SEVERITIES).flatMap(([severity, word]) => {
    const { length } = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
    return length > 0 ? `${length} ${word}${length > 1 ? 's' : ''}` : [];
  });
  return `${ok ? 'Valid' : 'Invalid'}: ${counts.join(', ') || 'nothing to report'}`;
}

/** A list item. With `open`, the diagnostic's place is a link that calls it. */
export function messageItem({ severity, code, message, fix, file, line }, open) {
  const item = document.getElementById('message').content.firstElementChild.cloneNode(true);
  const place = [file, line].filter(Boolean).join(':');
  for (const [part, text] of Object.entries({ severity: SEVERITIES[severity], code, message, fix, place }))
    item.querySelector(`.${part}`).textContent = text ?? '';
  item.className = severity;
  Object.assign(item.querySelector('.place'), { disabled: !open, onclick: open });
  return item;
}
