// CodeMirror, set up for an effect. This file is fetched only when one is opened.
import { StreamLanguage } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { basicSetup, EditorView } from "codemirror";

export interface Mistake {
    line: number;
    message: string;
}

export interface CodeEditor {
    show: (text: string, mistake?: Mistake) => void;
    destroy: () => void;
}

const fromProject = Annotation.define<boolean>();

export function startCodeEditor(parent: HTMLElement, onChange: (text: string) => void): CodeEditor {
    const view = new EditorView({
        parent,
        extensions: [
            basicSetup, oneDark, StreamLanguage.define(shader), lintGutter(), EditorView.lineWrapping, EditorView.contentAttributes.of({ "aria-label": "Effect code" }),
            EditorView.updateListener.of(({ docChanged, transactions, state }) => {
                if (docChanged && !transactions.some((change) => change.annotation(fromProject))) onChange(state.doc.toString());
            }),
        ],
    });
    return {
        show(text, mistake) {
            if (text !== view.state.doc.toString()) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: fromProject.of(true) });
            const { doc } = view.state;
            const { from, to } = doc.line(Math.min(mistake?.line ?? 1, doc.lines) || 1);
            view.dispatch(setDiagnostics(view.state, mistake ? [{ from, to, severity: "error", message: mistake.message }] : []));
        },
        destroy: () => view.destroy(),
    };
}
