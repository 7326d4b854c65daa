// Debian's Firefox and WebKit, which Playwright cannot drive. Both take WebDriver's commands: WebKit over
// HTTP, and Firefox over its own socket, since Debian has no geckodriver. Each gets an X server for WebGL.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "../cli/desktop.mjs";
import { pagesIn } from "./webdriver-page.mjs";

/** Starts a program on a display and in a home of its own. */
async function onDesktop(program, argumentsIn) {
    const home = mkdtempSync(join(tmpdir(), "motefx-"));
    const server = spawn("Xvfb", ["-displayfd", "3", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"], { stdio: ["ignore", "ignore", "ignore", "pipe"] });
    const [number] = await once(server.stdio[3], "data");
    const env = { ...process.env, HOME: home, DISPLAY: `:${parseInt(number)}`, WAYLAND_DISPLAY: "", NO_AT_BRIDGE: "1" };
    const child = spawn(program, argumentsIn(home), { env, stdio: "ignore" });
    const kill = () => [child, server].forEach((started) => started.kill());
    process.once("exit", kill);
    await once(child, "spawn");
    return {
        home,
        async stop() {
            kill();
            if (child.exitCode === null) await once(child, "exit");
            rmSync(home, { recursive: true, force: true, maxRetries: 5 });
        },
    };
}

async function freePort() {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const { port } = server.address();
    await new Promise((resolve) => server.close(resolve));
    return port;
}

/** Marionette's name for each command, and its method and path over HTTP. */
const HTTP_COMMANDS = {
    Navigate: "POST url",
    ExecuteAsyncScript: "POST execute/async",
    PerformActions: "POST actions",
    SwitchToFrame: "POST frame",
    SetTimeouts: "POST timeouts",
    SetWindowRect: "POST window/rect",
    TakeScreenshot: "GET screenshot",
};

export async function launchWebKit() {
    const port = await freePort();
    const desktop = await onDesktop("WebKitWebDriver", () => [`--port=${port}`]);
    async function request(method, path, body) {
        const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: method === "POST" ? JSON.stringify(body) : undefined });
        const { value } = await response.json();
        if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
        return value;
    }
    await until("WebKitWebDriver listening", () => request("GET", "status").catch(() => false));
    const { sessionId } = await request("POST", "session", { capabilities: {} });
    const command = (name, body) => {
        const [method, path] = HTTP_COMMANDS[name].split(" ");
        return request(method, `session/${sessionId}/${path}`, body);
    };
    return pagesIn(command, () => request("DELETE", `session/${sessionId}`).finally(desktop.stop));
}

const FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "webgl.force-enabled": true,
    // It has nothing to say to any other machine.
    "network.dns.disabled": true,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
};

export async function launchFirefox() {
    const desktop = await onDesktop(process.env.FIREFOX ?? "firefox-esr", (home) => {
        writeFileSync(join(home, "user.js"), Object.entries(FIREFOX_PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`).join(""));
        return ["--marionette", "--no-remote", "--profile", home];
    });
    const portFile = join(desktop.home, "MarionetteActivePort");
    const socket = connect(await until("Firefox listening", () => existsSync(portFile) && Number(readFileSync(portFile, "utf8"))), "127.0.0.1");

    // Each message is its length, a colon and JSON. The first is a greeting, which stands as reply 0.
    const waiting = [];
    let unread = Buffer.alloc(0);
    socket.on("data", (data) => {
        unread = Buffer.concat([unread, data]);
        for (let start, end; (start = unread.indexOf(":") + 1) && (end = start + parseInt(unread.subarray(0, start))) <= unread.length;) {
            const message = JSON.parse(unread.subarray(start, end));
            unread = unread.subarray(end);
            waiting[message[1] ?? 0](message);
        }
    });
    socket.on("error", () => "it is closing");
    const reply = () => new Promise((resolve) => waiting.push(resolve));
    await reply();
    async function command(name, body) {
        const text = JSON.stringify([0, waiting.length, name.includes(":") ? name : `WebDriver:${name}`, body]);
        socket.write(`${Buffer.byteLength(text)}:${text}`);
        const [, , error, result] = await reply();
        if (error) throw new Error(`${error.error}: ${error.message}`);
        return result?.value;
    }
    await command("NewSession", {});
    return pagesIn(command, () => command("Marionette:Quit", {}).finally(desktop.stop));
}
