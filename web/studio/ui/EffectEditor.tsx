// A user's effect. Each change that compiles plays at once.
import { useSignal } from "@preact/signals";
import { Trash2, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { mistakeIn, removeEffect, rewriteEffect } from "../model/effects.js";
import { refuse } from "../model/notices.js";
import { editedEffect } from "../model/selection.js";
import { project } from "../model/store.js";
import type { CodeEditor, Mistake } from "./code-editor.js";
import { IconButton } from "./widgets.js";

function mistakeOf(name: string, text: string): Mistake | undefined {
    const [found, line = "1", message] = /^(?::(\d+))?:? (.*)/s.exec(mistakeIn(name, text)?.slice(name.length) ?? "") ?? [];
    return found ? { line: Number(line), message } : undefined;
}

export function EffectEditor({ name }: { name: string }) {
    const parent = useRef<HTMLDivElement>(null);
    const editor = useSignal<CodeEditor>();
    const { text = "", draft } = project.value.assets[name];
    const mistake = draft === undefined ? undefined : mistakeOf(name, draft);
    useEffect(() => {
        import("./code-editor.js").then(
            ({ startCodeEditor }) => editor.value = parent.current ? startCodeEditor(parent.current, (next) => rewriteEffect(name, next)) : undefined,
            (error: unknown) => refuse("The editor", error),
        );
        return () => editor.value?.destroy();
    }, []);
    useLayoutEffect(() => editor.value?.show(draft ?? text, mistake), [editor.value, text, draft]);
    return (
        <aside class="editor" aria-label="Effect editor">
            <h2>
                {name}
                <IconButton icon={Trash2} label="Remove this effect" removes onClick={() => removeEffect(name)} />
                <IconButton icon={X} label="Close the editor" onClick={() => editedEffect.value = undefined} />
            </h2>
            <div ref={parent} class="code" />
            <p role="status" class={mistake ? "mistake" : ""}>{mistake ? `Line ${mistake.line}: ${mistake.message}` : "No mistakes. It plays as you type."}</p>
        </aside>
    );
}
