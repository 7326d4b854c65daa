// Small parts that know nothing of the project.
import { useSignal } from "@preact/signals";
import { ChevronRight, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";

interface ButtonProps {
    icon: LucideIcon;
    label: string;
    onClick: () => unknown;
    disabled?: boolean;
    /** The second click of a double click would land on whatever took the removed thing's place. */
    removes?: boolean;
    class?: string;
}

export function IconButton({ icon: Icon, label, onClick, disabled, removes, class: extra = "" }: ButtonProps) {
    return (
        <button class={`icon ${extra}`} aria-label={label} title={label} disabled={disabled} onClick={({ detail }) => (!removes || detail < 2) && onClick()}>
            <Icon size={16} />
        </button>
    );
}

export function Segments<T extends string | number>({ label, choices, value, onChange, wordFor = String }: {
    label: string; choices: readonly T[]; value: T; onChange: (value: T) => unknown; wordFor?: (value: T) => ComponentChildren;
}) {
    const name = useId();
    return (
        <div class="segments" role="radiogroup" aria-label={label}>
            {choices.map((choice) => (
                <label key={choice}>
                    <input
                        type="radio"
                        name={name}
                        checked={choice === value}
                        onChange={(event) => {
                            // It shows the project, which may refuse the change.
                            if (onChange(choice) === false) event.currentTarget.closest("div")!.querySelectorAll("input").forEach((input, i) => input.checked = choices[i] === value);
                        }}
                    />
                    <span>{wordFor(choice)}</span>
                </label>
            ))}
        </div>
    );
}

/** It shows `value`, except while it is being typed in. */
export function TextInput({ label, value, onCommit, placeholder, class: extra }: {
    label: string; value: string; onCommit: (text: string) => unknown; placeholder?: string; class?: string;
}) {
    // With where it was meant for, since the press that ends the typing may choose another step first.
    const draft = useSignal<{ text: string; onCommit: typeof onCommit }>();
    function commit(): void {
        const typed = draft.value;
        draft.value = undefined;
        typed?.onCommit(typed.text.trim());
    }
    return (
        <input
            type="text"
            class={extra}
            aria-label={label}
            placeholder={placeholder}
            spellcheck={false}
            autocomplete="off"
            value={draft.value?.text ?? value}
            onFocus={({ currentTarget }) => currentTarget.select()}
            onInput={({ currentTarget }) => draft.value = { text: currentTarget.value, onCommit }}
            onBlur={commit}
            onKeyDown={({ key, currentTarget }) => {
                if (key === "Escape") draft.value = undefined;
                if (key === "Enter") commit();
                if (key === "Escape") currentTarget.blur();
            }}
        />
    );
}

export function Group({ title, isFolded, children }: { title: string; isFolded?: boolean; children: ComponentChildren }) {
    const isOpen = useSignal(!isFolded);
    return (
        <details class="group" open={isOpen.value} onToggle={({ currentTarget }) => isOpen.value = currentTarget.open}>
            <summary>
                {title}
                <ChevronRight size={14} />
            </summary>
            {isOpen.value && children}
        </details>
    );
}

export interface MenuItem {
    label: string;
    icon?: LucideIcon;
    help?: string;
    run: () => unknown;
}

const MARGIN = 8;

/** Nothing in it happens until an item is pressed. */
export function Menu({ label, items, children, class: extra }: { label: string; items: MenuItem[]; children: ComponentChildren; class?: string }) {
    const id = useId();
    const [button, list] = [useRef<HTMLButtonElement>(null), useRef<HTMLDivElement>(null)];
    function place(): void {
        const [from, own] = [button.current!.getBoundingClientRect(), list.current!.getBoundingClientRect()];
        const top = from.bottom + own.height + MARGIN < innerHeight ? from.bottom + 4 : Math.max(from.top - own.height - 4, MARGIN);
        Object.assign(list.current!.style, { left: `${Math.min(from.left, innerWidth - own.width - MARGIN)}px`, top: `${top}px`, opacity: 1 });
        list.current!.querySelector("button")!.focus();
    }
    function walk(event: KeyboardEvent): void {
        if (!event.key.startsWith("Arrow")) return;
        event.preventDefault();
        const { nextElementSibling, previousElementSibling } = event.target as Element;
        ((/Down|Right/.test(event.key) ? nextElementSibling : previousElementSibling) as HTMLElement | null)?.focus();
    }
    return (
        <>
            <button ref={button} class={extra} aria-label={label} aria-haspopup="menu" popovertarget={id}>{children}</button>
            <div ref={list} id={id} class="menu" role="menu" popover="auto" onKeyDown={walk} onToggle={({ newState }) => newState === "open" ? place() : list.current?.removeAttribute("style")}>
                {items.map(({ label: text, icon: Icon, help, run }) => (
                    <button key={text} role="menuitem" title={help} popovertarget={id} popovertargetaction="hide" onClick={run}>
                        {Icon && <Icon size={15} />}
                        {text}
                    </button>
                ))}
            </div>
        </>
    );
}

export type Picking = Partial<Pick<HTMLInputElement, "accept" | "multiple" | "webkitdirectory">>;

/** A new input each time, so that picking the same file again counts. */
export function pickFiles(take: (files: File[]) => unknown, settings: Picking = {}): void {
    document.querySelector("body > [type=file]")?.remove();
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true, ...settings });
    input.onchange = () => take([...input.files!]);
    document.body.append(input);
    input.click();
}
