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

/** From docs/own-effects.md, in place of the mode's own, which are OpenGL's. */
const NAMES = `position progress blend flight order pace random color size opacity time longest center height floor_y origin wind reach swirl bounce
    random_direction noise curl carried rotate direction hsv saturate ease arch uniform float normalize length smoothstep clamp`.split(/\s+/);

const language = StreamLanguage.define({ ...shader, languageData: { ...shader.languageData, autocomplete: NAMES } });
const fromProject = Annotation.define<boolean>();

export function startCodeEditor(parent: HTMLElement, onChange: (text: string) => void): CodeEditor {
    const view = new EditorView({
        parent,
        extensions: [
            basicSetup, oneDark, language, lintGutter(), EditorView.lineWrapping, EditorView.contentAttributes.of({ "aria-label": "Effect code" }),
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
