import { copyFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
mkdirSync(dirname(process.argv[3]), { recursive: true });
copyFileSync(process.argv[2], process.argv[3]);
