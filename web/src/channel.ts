// Calls between a page and a worker, in both directions.
import { asFailure, failure, type MoteError } from "./error.js";

type Calls = Record<string, (...args: never[]) => unknown>;
export type Ask<Theirs extends Calls> = <Name extends keyof Theirs>(
    name: Name, ...args: Parameters<Theirs[Name]>
) => Promise<Awaited<ReturnType<Theirs[Name]>>>;

type Message = [id: number, name: string, value: unknown, kind?: MoteError["kind"]];

const buffersIn = (list: unknown) => [list].flat().filter((item) => item instanceof ArrayBuffer);

/** Buffers that are arguments, or in a list that a call returns, are moved, not copied. */
export function connect<Theirs extends Calls>(port: Worker, ours: Calls): Ask<Theirs> {
    const waiting = new Map<number, [(value: never) => void, (error: MoteError) => void]>();
    let asked = 0;
    port.onmessage = async ({ data: [id, name, value, kind] }: MessageEvent<Message>) => {
        if (!name) {
            const [resolve, reject] = waiting.get(id)!;
            waiting.delete(id);
            if (kind) reject(failure(kind, value as string));
            else resolve(value as never);
            return;
        }
        try {
            const result = await ours[name](...value as never[]);
            port.postMessage([id, "", result], buffersIn(result));
        } catch (thrown) {
            const error = asFailure(thrown);
            port.postMessage([id, "", error.message, error.kind]);
        }
    };
    port.onerror = () => {
        for (const [, reject] of waiting.values()) reject(failure("io", "the worker failed; a content security policy must allow blob: workers"));
    };
    return (name, ...args) => new Promise((resolve, reject) => {
        waiting.set(++asked, [resolve, reject]);
        port.postMessage([asked, name, args], buffersIn(args));
    });
}
