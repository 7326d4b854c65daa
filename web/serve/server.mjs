// A small file server for localhost, shared by the studio, the tests and the benchmark.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml", ".jpg": "image/jpeg", ".txt": "text/plain" };

async function find(routes, path) {
    if (path in routes && !path.endsWith("/")) return routes[path];
    const folder = Object.keys(routes).filter((prefix) => prefix.endsWith("/") && path.startsWith(prefix)).sort().pop();
    return readFile(join(routes[folder], path.slice(folder.length)));
}

/** `routes` maps a path that ends in a slash to a folder, and any other to its content or the promise of it. */
export async function serve(routes, port = 0, headers = {}) {
    const server = createServer(async (request, response) => {
        try {
            const path = normalize(decodeURIComponent(request.url.split("?")[0])).replace(/\/$/, "/index.html");
            const content = await find(routes, path);
            response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream", "content-length": Buffer.byteLength(content), ...headers }).end(content);
        } catch {
            response.writeHead(404, headers).end();
        }
    });
    await new Promise((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve));
    const close = () => {
        server.close();
        server.closeAllConnections();
    };
    return { origin: `http://localhost:${server.address().port}`, close };
}
