// Serves the playground on localhost: at PORT, or else at 8080 or any free port.
import { playground } from "./routes.mjs";
import { serve } from "./server.mjs";

const { origin } = await (process.env.PORT ? serve(playground, Number(process.env.PORT)) : serve(playground, 8080).catch(() => serve(playground)));
console.log(`The playground is at ${origin}/ (Ctrl-C stops it)`);
