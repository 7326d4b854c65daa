// What the user is told. Each notice is about one subject, and goes when that subject next succeeds.
import { signal } from "@preact/signals";
import { asFailure } from "../../src/error.js";
import { OPTIONS, wordFor } from "./options.js";

export interface Notice {
    subject: string;
    text: string;
    isError: boolean;
}

const NEWS_MS = 6000;

export const notices = signal<Notice[]>([]);

export function dismiss(subject: string): void {
    if (notices.peek().some((notice) => notice.subject === subject)) notices.value = notices.peek().filter((notice) => notice.subject !== subject);
}

function show(notice: Notice): void {
    notices.value = [...notices.peek().filter(({ subject }) => subject !== notice.subject), notice];
}

function asControl(setting: string, key: string, value: string): string {
    const option = OPTIONS.find((known) => known.key === key);
    return option ? `“${option.label}: ${wordFor(option, value)}”` : setting;
}

/** The core's message, without its paths into the scene file or its advice for the command line. */
export function causeOf(thrown: unknown, subject = ""): string {
    const { message } = asFailure(thrown);
    const cause = (message.startsWith(`${subject}: `) ? message.slice(subject.length + 2) : message)
        .replace(/^((bodies|timeline|shapes|keys|react)(\[\d+\]|\.\d+)\S*: )+/, "")
        .replace(/, or bake it with -o \S+/, "")
        .replace(/\b(\w+)=([\w-]+)/g, asControl)
        .replace("a page cannot", "the studio cannot");
    return /^[a-z]+ /.test(cause) ? cause[0].toUpperCase() + cause.slice(1) : cause;
}

export function refuse(subject: string, thrown: unknown): void {
    show({ subject, text: causeOf(thrown, subject), isError: true });
}

export function tell(subject: string, text: string): void {
    const notice = { subject, text, isError: false };
    show(notice);
    setTimeout(() => notices.value = notices.peek().filter((other) => other !== notice), NEWS_MS);
}
