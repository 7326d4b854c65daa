// The part of Playwright's page that the tests use, on WebDriver's commands. There is one tab, so opening a
// page closes the last. A page from the test server stands in a frame, since no window can be made so small.
import { until } from "../cli/desktop.mjs";

/** Runs in the page. Typed arrays travel as base 64. */
function evaluateHere(source, done) {
    const packed = (_, value) => ArrayBuffer.isView(value)
        ? { type: value.constructor.name, base64: btoa(Array.from(new Uint8Array(value.buffer, value.byteOffset, value.byteLength), (byte) => String.fromCharCode(byte)).join("")) }
        : value;
    // In a task of the page's own, since under its driver WebKit runs microtasks in the middle of a script.
    new Promise((resolve) => setTimeout(resolve)).then(() => window.eval(source)).then(
        (value) => done(JSON.stringify({ value }, packed)),
        (error) => done(JSON.stringify({ error: String(error) })),
    );
}

const unpacked = (_, value) => value?.base64 === undefined ? value : new globalThis[value.type](Uint8Array.from(Buffer.from(value.base64, "base64")).buffer);

/** Put first in a page, it gathers what Playwright would be told of. */
export const PROBLEM_WATCHER = `window.problems = [];
addEventListener("error", (event) => event.target === window && problems.push(event.message));
addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));`;

export async function pagesIn(command, close) {
    await command("SetTimeouts", { script: 60_000 });
    await command("SetWindowRect", { x: 0, y: 0, width: 1200, height: 1000 });
    let current;

    async function evaluate(code, argument) {
        const source = typeof code === "string" ? code : `(${code})(${JSON.stringify(argument)})`;
        const { value, error } = JSON.parse(await command("ExecuteAsyncScript", { script: `(${evaluateHere})(...arguments)`, args: [source] }), unpacked);
        if (error) throw new Error(error);
        return value;
    }

    const point = (...actions) => command("PerformActions", { actions: [{ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions }] });
    const moveTo = (x, y) => ({ type: "pointerMove", x, y, duration: 0 });

    async function open(address, { viewport: { width, height } }) {
        await current?.close();
        const isFile = address.startsWith("file:");
        await command("Navigate", { url: isFile ? address : new URL("/blank.html", address).href });
        if (!isFile) {
            await point(moveTo(1100, 800));
            await evaluate(([src, style]) => new Promise((resolve) => {
                document.body.append(Object.assign(document.createElement("iframe"), { src, style, onload: () => resolve() }));
            }), [address, `position:fixed;left:0;top:0;border:0;width:${width}px;height:${height}px`]);
            await command("SwitchToFrame", { id: 0 });
        }
        const page = current = {
            problems: [],
            evaluate,
            waitForFunction: (code, argument) => until(String(code), () => evaluate(code, argument)),
            screenshot: async () => Buffer.from(await command("TakeScreenshot", { full: false }), "base64"),
            mouse: {
                move: (x, y) => point(moveTo(x, y)),
                click: (x, y) => point(moveTo(x, y), { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }),
            },
            async close() {
                if (current !== page) return;
                current = undefined;
                page.problems = await evaluate("window.problems ?? []");
            },
        };
        return page;
    }
    return { open, close };
}
