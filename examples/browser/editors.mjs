// The editors and the view of the merge, made with CodeMirror.
import { markdown } from '@codemirror/lang-markdown';
import { yaml } from '@codemirror/lang-yaml';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { MergeView } from '@codemirror/merge';
import { lineNumbers } from '@codemirror/view';
import { basicSetup, EditorView } from 'codemirror';

const named = (label) => EditorView.contentAttributes.of({ 'aria-label': label });

/** Replaces what `parent` holds with an editor for one file. */
export function createEditor(parent, { path, text, onEdit }) {
  EditorView.findFromDOM(parent)?.destroy();
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      lintGutter(),
      basicSetup,
      named(path),
      path.endsWith('.yaml') ? yaml() : [markdown(), EditorView.lineWrapping],
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onEdit(state.doc.toString())),
    ],
  });
  const lineAt = (number) => view.state.doc.line(Math.min(number, view.state.doc.lines));
  return {
    path,
    mark(diagnostics) {
      const marks = diagnostics
        .filter(({ file, line }) => file === path && line)
        .map(({ line, severity, message }) => ({ from: lineAt(line).from, to: lineAt(line).to, severity, message }));
      view.dispatch(setDiagnostics(view.state, marks));
    },
    goTo(line = 1) {
      const anchor = lineAt(line).from;
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
      view.focus();
    },
  };
}

/** Gives a function that shows two texts side by side in `parent`, with their differences marked. */
export function createComparison(parent) {
  const side = (doc, label) => ({
    doc,
    extensions: [lineNumbers(), EditorView.lineWrapping, EditorView.editable.of(false), named(label)],
  });
  let view;
  return (before, after) => {
    const { scrollTop = 0 } = view?.dom ?? {};
    view?.destroy();
    view = new MergeView({ parent, a: side(before, 'The spec before'), b: side(after, 'The spec after') });
    view.dom.scrollTop = scrollTop;
  };
}
