// Starts workers. Their script is part of this one, so it also runs from another origin or from disk.
import { type Ask, connect } from "./channel.js";
import { moduleNamed } from "./modules.js";
import type { Files } from "./files.js";
import type { WorkerCalls } from "./worker/main.js";

export type PageCalls = Files & { module: typeof moduleNamed };

export interface Helper {
    ask: Ask<WorkerCalls>;
    end: () => void;
}

let script: string | undefined;

export function startWorker(files?: Files): Helper {
    script ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    const worker = new Worker(script, { name: "motefx" });
    return {
        ask: connect(worker, { ...files, module: moduleNamed }),
        end: () => {
            worker.terminate();
        },
    };
}
